"""Turn a tagger's scores into what the templates plot."""

import json
from collections.abc import Sequence
from typing import TypedDict

from classifier.training import (
    TITLES,
    Figure,
    MethodScores,
    Point,
)


class Matrix(TypedDict):
    title: str
    classes: list[str]
    rows: list[tuple[str, list[tuple[str, int, int]]]]


class Chart(TypedDict):
    title: str
    axis: str
    lines: str  # JSON, for the script that draws it


Line = list[dict[str, object]]


def accuracies(scores: MethodScores) -> list[Figure | None]:
    return [scores["fields"].get(field, {}).get("accuracy") for field in TITLES]


def confusions(scores: MethodScores) -> list[Matrix]:
    """Each cell with its share of its row, which sets its shade."""
    return [
        {
            "title": title,
            "classes": matrix["classes"],
            "rows": [
                (
                    name,
                    [
                        (x, n, round(100 * n / sum(row)))
                        for x, n in zip(matrix["classes"], row, strict=True)
                    ],
                )
                for name, row in zip(matrix["classes"], matrix["rows"], strict=True)
                if sum(row)
            ],
        }
        for field, title in TITLES.items()
        if (matrix := scores["fields"].get(field, {}).get("confusion"))
    ]


def learning_curves(methods: Sequence[MethodScores]) -> list[Chart]:
    if len(methods) > 1:  # "paper" joins three of the others, and would only redraw their lines
        methods = [x for x in methods if x["method"] != "paper"]
    return [
        chart
        for field, title in TITLES.items()
        for chart in _chart(
            f"Learning curve: {title.lower()}",
            "Labels trained on",
            {x["method"]: _line(x["learning_curve"], "labels", field) for x in methods},
        )
    ]


def paper_curves(curves: dict[str, list[Point]]) -> list[Chart]:
    axes = {"classes": "Number of classes", "threshold": "Lower frequency threshold"}
    return [
        chart
        for axis, name in axes.items()
        for chart in _chart(
            f"First type, by {name.lower()}",
            name,
            {x: _line(curves.get(axis, []), axis, x) for x in ("naive-bayes", "decision-tree")},
        )
    ]


def _line(points: list[Point], x: str, y: str) -> Line:
    return [
        {"x": point[x], "y": round(100 * figure["value"], 1)}
        for point in points
        if isinstance(figure := point.get(y), dict)
    ]


def _chart(title: str, axis: str, lines: dict[str, Line]) -> list[Chart]:
    """A list of one chart, or of none when there is nothing to draw."""
    drawn = [{"label": name, "data": points} for name, points in lines.items() if len(points) > 1]
    return [{"title": title, "axis": axis, "lines": json.dumps(drawn)}] if drawn else []
