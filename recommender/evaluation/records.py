"""What a comparison of methods stores."""

from typing import NotRequired, TypedDict


class MethodResult(TypedDict):
    method: str
    precision: list[float]  # each measure as its value, and the ends of its 95% interval
    recall: list[float]
    f1: list[float]
    map5: list[float]
    map_by_k: list[float]
    parameters: dict[str, float]
    training_seconds: float
    searches_per_second: int


class Correlations(TypedDict):
    names: list[str]
    matrix: list[list[float]]


class LogFigures(TypedDict):
    distribution: list[tuple[str, int]]  # each cluster's name and count
    correlation: Correlations
    pca: list[tuple[str, list[list[float]]]]  # each cluster's name and points
    are_clicks: NotRequired[bool]  # the log has no bookings
