"""Scores as text for a terminal or a job's log."""

from collections.abc import Iterator, Sequence

from classifier.methods.corpus import FIELDS, PLACES, TYPES, VERDICT
from classifier.training.metrics import NEAR_KM
from classifier.training.scores import (
    Comparison,
    Confusion,
    MethodScores,
    TourScores,
    VersionScores,
)
from travelsite.core.models import StoredModel

TITLES = {VERDICT: "Operator or not", TYPES: "First type", PLACES: f"Place within {NEAR_KM} km"}
_COLUMNS = {"f1": "F1", "country_right": "country right", "median_km": "median km"}


def comparison_text(report: Comparison) -> str:
    sampled = report["labels"] < report["stored_labels"]
    sample = f" (a sample of the {report['stored_labels']:,})" if sampled else ""
    head = (
        f"{report['labels']:,} labels{sample}; {report['split']}, grouped by site; "
        f"{report['held_out']:,} scored.\nIn brackets: the 95% interval."
    )
    methods = report["methods"]
    parts = [head, *_summaries(methods)]
    if idle := [x["method"] for x in methods if not x["fields"]]:
        parts.append(f"Too few labels of their kind to score: {', '.join(idle)}.")
    parts += [part for scores in methods for part in _details(scores)]
    for axis, title in ("classes", "number of classes"), ("threshold", "lower frequency threshold"):
        if points := (report["curves"] or {}).get(axis):
            keys = [axis, "terms", "naive-bayes", "decision-tree"]
            rows = [[point[key] for key in keys] for point in points]
            parts.append(table(f"First type, by the {title}", keys, rows))
    return "\n\n".join(parts)


def version_text(scores: VersionScores) -> str:
    tours = [tours_line(scores["tours"])] if "tours" in scores else []
    return "\n\n".join([*_summaries([scores]), *_details(scores), *tours])


def tours_line(scores: TourScores) -> str:
    return (
        f"Tour finder, taught with {scores['decisions']:,} decisions: on {scores['held_out']:,} "
        f"held-out sites it gets {scores['gained']:,} tours right that the one before it got "
        f"wrong, and {scores['lost']:,} the other way round."
    )


def versions_text(versions: Sequence[StoredModel]) -> str:
    is_built_in = not any(version.is_active for version in versions)
    rows: list[list[object]] = [[f"{'*' if is_built_in else ' '} 0", "built-in", *[None] * 5]]
    for x in versions:
        name, made = f"{'*' if x.is_active else ' '} {x.pk}", f"{x.created_at:%F %R}"
        figures = (x.scores["fields"].get(field, {}).get("accuracy") for field in FIELDS)
        rows.append([name, x.method, made, x.scores["labels"], *figures])
    header = ["version", "method", "made (UTC)", "labels", *map(str.lower, TITLES.values())]
    return table("Each scored on the held-out labels of its day. * is active.", header, rows)


def rivalry_lines(scores: VersionScores) -> Iterator[str]:
    rival = scores["rival"]
    name = f"version {rival['version']}" if rival["version"] else "the built-in knowledge"
    for field in FIELDS:
        own, other = scores["fields"].get(field), rival["fields"].get(field, {}).get("accuracy")
        if own and other:
            yield (
                f"{TITLES[field]}: {shown(own['accuracy'])} of {own['labels']:,} held-out labels, "
                f"against {other['value']:.1%} for {name}."
            )


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [list(header), *([shown(cell) for cell in row] for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    padded = (
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines
    )
    return "\n".join([title, *(f"  {line}".rstrip() for line in padded)])


def shown(value: object) -> str:
    if isinstance(value, dict):
        return f"{value['value']:.1%} ({value['low'] * 100:.0f}-{value['high'] * 100:.0f})"
    return "-" if value is None else str(value)


def _summaries(methods: Sequence[MethodScores]) -> Iterator[str]:
    for field, title in TITLES.items():
        if scored := {x["method"]: x["fields"][field] for x in methods if field in x["fields"]}:
            extra = [key for key in _COLUMNS if all(key in x for x in scored.values())]
            keys = ["labels", "accuracy", *extra]
            rows = [[name, *map(scores.get, keys)] for name, scores in scored.items()]
            yield table(title, ["method", *(_COLUMNS.get(key, key) for key in keys)], rows)


def _details(scores: MethodScores) -> Iterator[str]:
    for field in VERDICT, TYPES:
        if found := scores["fields"].get(field):
            title = f"{scores['method']}: {'types' if field == TYPES else 'operator or not'}"
            rows = [
                [x["name"], x["labels"], x["precision"], x["recall"], f"{x['f1']:.1%}"]
                for x in found["classes"]
            ]
            yield table(title, ["class", "labels", "precision", "recall", "F1"], rows)
            yield _confusion(title, found["confusion"])
    if len(curve := scores["learning_curve"]) > 1:
        fields = [field for field in FIELDS if any(point[field] for point in curve)]
        rows = [[point[key] for key in ("labels", *fields)] for point in curve]
        header = ["labels", *(TITLES[field].lower() for field in fields)]
        yield table(f"{scores['method']}: learning curve", header, rows)


def _confusion(title: str, matrix: Confusion) -> str:
    """Columns go by number, or many classes would not fit a terminal."""
    names = enumerate(zip(matrix["classes"], matrix["rows"], strict=True), 1)
    rows = [[f"{n:>2} {name}", *(count or "." for count in row)] for n, (name, row) in names]
    header = ["", *(str(n + 1) for n in range(len(rows)))]
    return table(f"{title}, labelled (rows) against given (columns)", header, rows)
