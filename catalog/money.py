"""Compare prices across currencies, by rough exchange rates."""

import math
import tomllib
from functools import cache
from pathlib import Path

from django.conf import settings


@cache
def rates() -> dict[str, float]:
    """Units to the euro. A file in the home folder replaces or adds rates."""
    found: dict[str, float] = {}
    for path in (Path(__file__).parent / "knowledge/rates.toml", settings.HOME / "rates.toml"):
        if path.exists():
            found |= tomllib.loads(path.read_text("utf-8"))
    return {code: float(rate) for code, rate in found.items() if rate > 0}


def exchange(source: str, target: str) -> float:
    """What one unit of `source` is worth in `target`; NaN where they cannot be compared."""
    if source == target:
        return 1.0
    return rates().get(target, math.nan) / rates().get(source, math.nan)


def price_steps(currency: str) -> list[float]:
    """Round amounts that divide tours from cheap to dear."""
    if currency not in rates():
        return []
    return sorted({_round(euros * rates()[currency]) for euros in (50, 100, 250, 1000)})


def _round(amount: float) -> float:
    size = 10 ** math.floor(math.log10(amount))
    return float(size * min((1, 2, 2.5, 5, 10), key=lambda x: abs(math.log(x * size / amount))))
