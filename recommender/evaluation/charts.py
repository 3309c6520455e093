"""Lay out the paper's figures as marks, which a template writes as SVG."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

# Okabe and Ito's colours, which most colour-blind people can tell apart, and two more.
_COLOURS = "#0072b2 #d55e00 #009e73 #e69f00 #56b4e9 #cc79a7 #999999 #8c6d31 #7c3aed".split()
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 500, 15, 300


@dataclass
class Chart:
    title: str
    caption: str
    width: int = 640
    height: int = 345
    marks: list[dict[str, Any]] = field(default_factory=list)

    def add(self, tag: str, text: object = "", tip: str = "", **attributes: object) -> None:
        named = {
            name.replace("_", "-"): f"{value:.2f}" if isinstance(value, float) else str(value)
            for name, value in attributes.items()
        }
        self.marks.append({"tag": tag, "text": str(text), "tip": tip, "attributes": named})

    def label(
        self, text: object, x: float, y: float, anchor: str = "middle", turn: int = 0
    ) -> None:
        place = f"translate({x:.1f} {y:.1f}) rotate({turn})"
        self.add("text", text, transform=place, text_anchor=anchor, dy="0.35em")

    def line(self, points: Sequence[tuple[float, float]], **style: Any) -> None:
        self.add(
            "polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points), fill="none", **style
        )

    def legend(self, names: Sequence[str]) -> None:
        for number, (name, colour) in enumerate(zip(names, _COLOURS, strict=False)):
            y = _TOP + 10 + 20 * number
            self.add("circle", cx=_RIGHT + 20, cy=y, r=5, fill=colour)
            self.label(name if len(name) < 19 else f"{name[:17]}…", _RIGHT + 32, y, "start")

    def y_axis(self, name: str, highest: float, right: int = _RIGHT) -> Callable[[float], float]:
        """Draw grid lines at round values, and return the scale."""
        highest = highest or 1
        unit = 10.0 ** math.floor(math.log10(highest / 5))
        step = next(unit * x for x in (1, 2, 5, 10) if highest <= 6 * unit * x)
        ticks = math.ceil(highest / step)

        def scale(value: float) -> float:
            return _BOTTOM - (_BOTTOM - _TOP) * value / (ticks * step)

        for value in (step * tick for tick in range(ticks + 1)):
            y = scale(value)
            self.line([(_LEFT, y), (right, y)], stroke="currentColor", opacity=0.2)
            self.label(f"{value:,.10g}", _LEFT - 6, y, "end")
        self.label(name, 8, (_TOP + _BOTTOM) / 2, turn=-90)
        return scale


def all_charts(results: list[dict[str, Any]], figures: dict[str, Any]) -> list[Chart]:
    return [
        _map_against_k(results),
        _distribution(figures["distribution"]),
        _correlation(**figures["correlation"]),
        _principal_components(figures["pca"]),
    ]


def _map_against_k(results: list[dict[str, Any]]) -> Chart:
    chart = Chart("MAP against k", "Mean average precision when k clusters are suggested.")
    results = sorted(results, key=lambda result: -result["map_by_k"][-1])
    scale = chart.y_axis("MAP@k", results[0]["map_by_k"][-1])
    count = len(results[0]["map_by_k"])
    xs = [_LEFT + (_RIGHT - _LEFT) * k / (count - 1) for k in range(count)]
    for k, x in enumerate(xs, 1):
        chart.label(k, x, _BOTTOM + 14)
    chart.label("k", (_LEFT + _RIGHT) / 2, _BOTTOM + 34)
    for result, colour in zip(results, _COLOURS, strict=False):
        points = list(zip(xs, map(scale, result["map_by_k"]), strict=True))
        chart.line(points, stroke=colour, stroke_width=2, tip=result["method"])
    chart.legend([result["method"] for result in results])
    return chart


def _distribution(counts: list[tuple[str, int]]) -> Chart:
    chart = Chart(
        "Distribution of clusters", f"The {len(counts)} most booked clusters.", height=385
    )
    right = chart.width - 10
    scale, step = chart.y_axis("Bookings", counts[0][1], right), (right - _LEFT) / len(counts)
    for number, (name, count) in enumerate(counts):
        x, y, tip = _LEFT + step * number, scale(count), f"{name}: {count:,}"
        chart.add("rect", tip=tip, x=x, y=y, width=step * 0.8, height=_BOTTOM - y, fill=_COLOURS[0])
        if number % math.ceil(16 / step) == 0:
            chart.label(
                name if len(name) < 13 else f"{name[:11]}…", x + step * 0.4, _BOTTOM + 5, "end", -90
            )
    return chart


def _correlation(names: list[str], matrix: list[list[float]]) -> Chart:
    side, margin = 20, 165
    caption = "Pearson correlation among bookings: blue is positive, orange negative."
    chart = Chart("Correlation matrix", caption, height=margin + side * len(names))
    for row, name in enumerate(names):
        chart.label(name, margin - 5, side * (row + 0.5), "end")
        chart.label(name, margin + side * (row + 0.5), side * len(names) + 5, "end", -90)
        for column, value in enumerate(matrix[row]):
            place = {"x": margin + side * column, "y": side * row}
            style = {"fill": _COLOURS[value < 0], "opacity": max(0.03, abs(value))}
            tip = f"{name} and {names[column]}: {value:.2f}"
            chart.add("rect", "", tip, width=side - 1, height=side - 1, **place, **style)
    return chart


def _principal_components(clusters: list[tuple[str, list[list[float]]]]) -> Chart:
    caption = "A sample of their bookings on three principal components; outliers are at the edge."
    chart = Chart("PCA of the three most popular clusters", caption, height=400)

    def project(*point: float) -> tuple[float, float]:
        x, y, z = point
        return 270 + 150 * x + 65 * z, 190 - 125 * y - 50 * z

    for axis, (a, b) in product(range(3), product((-1, 1), repeat=2)):
        ends = [project(*(a, b)[:axis], end, *(a, b)[axis:]) for end in (-1, 1)]
        chart.line(ends, stroke="currentColor", opacity=0.25)
    for name, corner in {"PC1": (0, -1.12, -1), "PC2": (-1.15, 0, -1), "PC3": (1.2, -1, 0)}.items():
        chart.label(name, *project(*corner))
    sizes = sorted(abs(value) for _, points in clusters for point in points for value in point)
    reach = (sizes[len(sizes) * 99 // 100] if sizes else 0) or 1
    for (_, points), colour in zip(clusters, _COLOURS, strict=False):
        for point in points:
            x, y = project(*(max(-1, min(1, value / reach)) for value in point))
            chart.add("circle", cx=x, cy=y, r=2.5, fill=colour, opacity=0.6)
    chart.legend([name for name, _ in clusters])
    return chart
