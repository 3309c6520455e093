"""What a random sample says of the whole. The intervals are exact (Clopper and Pearson)."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, log

RISK = 0.05
THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


@dataclass(frozen=True)
class Share:
    right: int
    total: int
    low: float
    high: float

    @property
    def wrong(self) -> int:
        return self.total - self.right

    @property
    def value(self) -> float:
        return self.right / self.total if self.total else 0


@dataclass(frozen=True)
class Check:
    confidence: float
    floor: float  # the least confidence that its audit could draw
    is_right: bool


def share(outcomes: Iterable[bool | None], risk_each_side: float = RISK / 2) -> Share:
    from scipy.special import betaincinv

    judged = [outcome for outcome in outcomes if outcome is not None]
    right, wrong = sum(judged), len(judged) - sum(judged)
    low = betaincinv(right, wrong + 1, risk_each_side) if right else 0
    high = betaincinv(right + 1, wrong, 1 - risk_each_side) if wrong else 1
    return Share(right, len(judged), float(low), float(high))


def precision_by_threshold(checks: list[Check]) -> dict[float, Share]:
    """The risk is divided among the thresholds, so that all lower bounds hold together.

    An audit says nothing of a threshold below its floor: it never saw the sites in between.
    """
    return {
        threshold: share(
            (x.is_right for x in checks if x.floor <= threshold <= x.confidence),
            RISK / len(THRESHOLDS),
        )
        for threshold in THRESHOLDS
    }


def lowest_threshold(precisions: dict[float, Share], wanted: float) -> float | None:
    return min((x for x, found in precisions.items() if found.low >= wanted), default=None)


def checks_needed(wanted: float) -> int:
    """The fewest checks that can vouch for a precision, if none of them finds an error."""
    return ceil(log(RISK / len(THRESHOLDS)) / log(wanted))
