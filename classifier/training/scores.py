"""A tagger's scores, as its stored version and a comparison's job keep them."""

from typing import NotRequired, TypedDict


class Figure(TypedDict):
    """A share with its 95% interval."""

    value: float
    low: float
    high: float


class ClassScores(TypedDict):
    name: str
    labels: int
    precision: Figure | None
    recall: Figure | None
    f1: float


class Confusion(TypedDict):
    """A row for each labelled class, and a column for each given one."""

    classes: list[str]
    rows: list[list[int]]


class FieldScores(TypedDict, total=False):
    labels: int
    accuracy: Figure | None
    # Of the verdict and the types
    f1: Figure
    classes: list[ClassScores]
    confusion: Confusion
    mean_confidence: float
    # Of the places
    country_right: Figure | None
    median_km: float


class Change(TypedDict):
    """How many labels only the later model gets right, and how many only the earlier."""

    gained: int
    lost: int


# A curve's point: its counts ("labels", "terms"), and an accuracy for each field or method.
Point = dict[str, int | Figure | None]


class MethodScores(TypedDict):
    method: str
    fields: dict[str, FieldScores]
    learning_curve: list[Point]


class Rival(TypedDict):
    version: int | None  # None is the built-in knowledge
    fields: dict[str, FieldScores]
    changes: dict[str, Change]


class TourScores(Change):
    """Of a taught tour finder, against its rival's on the held-out sites."""

    decisions: int
    held_out: int  # sites


class VersionScores(MethodScores):
    labels: int
    trained_on: int
    held_out: int
    rival: Rival
    tours: NotRequired[TourScores]


class Comparison(TypedDict):
    labels: int
    stored_labels: int
    held_out: int
    split: str
    methods: list[MethodScores]
    curves: dict[str, list[Point]] | None  # the paper's, by their axis
