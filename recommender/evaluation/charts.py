"""Lay out the paper's figures as marks, which a template writes as SVG."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from recommender.evaluation.records import LogFigures, MethodResult
from recommender.ingest.fields import LOG_FIELDS

# Okabe and Ito's colours, which most colour-blind people can tell apart, and two more.
_COLOURS = "#0072b2 #d55e00 #009e73 #e69f00 #56b4e9 #cc79a7 #999999 #8c6d31 #7c3aed".split()
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 580, 15, 300
_LETTER_WIDTH = 7.2  # a little above the mean, at the template's font size
_LONGEST_NAME = 50
_BAR_LENGTH = 240
_MOST_NAMED_BARS = 30


class Mark(NamedTuple):
    tag: str
    text: str
    tip: str
    attributes: dict[str, str]


@dataclass
class LogChart:
    title: str
    caption: str
    width: int = 600
    height: int = 345
    marks: list[Mark] = field(default_factory=list)

    def add(self, tag: str, text: object = "", tip: str = "", **attributes: object) -> None:
        named = {
            name.replace("_", "-"): f"{value:.2f}" if isinstance(value, float) else str(value)
            for name, value in attributes.items()
        }
        self.marks.append(Mark(tag, str(text), tip, named))

    def label(
        self, text: object, x: float, y: float, anchor: str = "middle", turn: int = 0
    ) -> None:
        place = f"translate({x:.1f} {y:.1f}) rotate({turn})"
        self.add("text", text, transform=place, text_anchor=anchor, dy="0.35em")

    def line(self, points: Sequence[tuple[float, float]], **style: Any) -> None:
        self.add(
            "polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points), fill="none", **style
        )

    def legend(self, names: Sequence[str], x: float, top: float) -> None:
        for number, (name, colour) in enumerate(zip(names, _COLOURS, strict=False)):
            self.add("circle", cx=x, cy=top + 20 * number, r=5, fill=colour)
            self.label(_shortened(name), x + 12, top + 20 * number, "start")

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


def all_charts(results: list[MethodResult], figures: LogFigures) -> list[LogChart]:
    return [
        _map_against_k(results),
        _distribution(
            figures["distribution"], "Clicks" if figures.get("are_clicks") else "Bookings"
        ),
        _correlation(**figures["correlation"]),
        _principal_components(figures["pca"]),
    ]


def _map_against_k(results: list[MethodResult]) -> LogChart:
    chart = LogChart("MAP against k", "Mean average precision when k clusters are suggested.")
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
    chart.legend([result["method"] for result in results], 20, chart.height + 10)
    chart.height += 20 * len(results)
    return chart


def _distribution(counts: list[tuple[str, int]], counted: str) -> LogChart:
    chart = LogChart(
        "Distribution of clusters", f"{counted} of the {len(counts)} commonest clusters."
    )
    names = [_shortened(name) for name, _ in counts]
    if len(counts) <= _MOST_NAMED_BARS:  # lying bars leave room for names
        chart.height = 40 * len(counts)
        for number, (name, count) in enumerate(counts):
            y, length = 40.0 * number + 10, _BAR_LENGTH * count / (counts[0][1] or 1)
            chart.label(names[number], 0, y, "start")
            chart.add("rect", tip=name, x=0, y=y + 10, width=length, height=12, fill=_COLOURS[0])
            chart.label(f"{count:,}", length + 5, y + 16, "start")
        chart.width = max(_room_for(names), _BAR_LENGTH + 70)
        return chart
    right, chart.height = chart.width - 10, _BOTTOM + _room_for(names)
    scale, step = chart.y_axis(counted, counts[0][1], right), (right - _LEFT) / len(counts)
    for number, (name, count) in enumerate(counts):
        x, y, tip = _LEFT + step * number, scale(count), f"{name}: {count:,}"
        chart.add("rect", tip=tip, x=x, y=y, width=step * 0.8, height=_BOTTOM - y, fill=_COLOURS[0])
        if number % math.ceil(16 / step) == 0:
            chart.label(names[number], x + step * 0.4, _BOTTOM + 5, "end", -90)
    return chart


def _correlation(names: list[str], matrix: list[list[float]]) -> LogChart:
    names = [
        re.split(r" \(|,", LOG_FIELDS[x].label)[0] if x in LOG_FIELDS else x.capitalize()
        for x in names
    ]
    margin, top = _room_for(names), 55
    chart = LogChart("Correlation matrix", "Pearson correlation. Names and ids count as numbers.")
    side = min(28, (chart.width - margin) // max(len(names), 1))
    chart.height = top + side * len(names) + margin

    def cell(value: float, x: float, y: float, tip: str = "") -> None:
        style = {"fill": _COLOURS[value < 0], "opacity": max(0.03, abs(value))}
        chart.add("rect", "", tip, x=x, y=y, width=side - 1, height=side - 1, **style)

    for number in range(9):  # the scale
        value, x = number / 4 - 1, 15 + side * number
        cell(value, x, 0)
        if number % 2 == 0:
            chart.label(f"{value:g}".replace("-", "−"), x + side / 2, side + 10)
    for row, name in enumerate(names):
        chart.label(name, margin - 5, top + side * (row + 0.5), "end")
        chart.label(name, margin + side * (row + 0.5), top + side * len(names) + 5, "end", -90)
        for column, value in enumerate(matrix[row]):
            tip = f"{name} and {names[column]}: {value:.2f}"
            cell(value, margin + side * column, top + side * row, tip)
    return chart


def _principal_components(clusters: list[tuple[str, list[list[float]]]]) -> LogChart:
    caption = "A sample of their bookings on three principal components; outliers are at the edge."
    chart = LogChart("PCA of the three most popular clusters", caption, height=465)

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
    chart.legend([name for name, _ in clusters], 20, 410)
    return chart


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def _room_for(names: Sequence[str]) -> int:
    return round(_LETTER_WIDTH * max(map(len, names), default=0)) + 10
