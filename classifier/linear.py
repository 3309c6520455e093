"""A fitted weight for each named feature: the model for questions with few examples."""

import json
from dataclasses import asdict, dataclass
from functools import cache

import numpy as np

from classifier.trees import SHIPPED, Floats, Rows, Table


@dataclass(frozen=True, eq=False)
class Linear:
    weights: dict[str, float]
    intercept: float = 0.0

    def log_odds(self, rows: Rows) -> Floats:
        values = Table.of(rows, list(self.weights)).values
        return np.asarray(values @ np.array([*self.weights.values()]) + self.intercept, np.float32)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1)


@cache
def shipped_linear(name: str) -> Linear:
    return Linear(**json.loads((SHIPPED / f"{name}.json").read_bytes()))
