"""Fit boosted trees, cross-validate them by site, and calibrate them on the held-out answers."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import xgboost
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from classifier.trees import Floats, Rows, Table, Tree, Trees, chances

FOLDS = 5
_BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01)


@dataclass(frozen=True)
class Settings:
    rounds: int = 150
    depth: int = 4
    rate: float = 0.1
    least_weight: float = 1.0  # of a leaf
    column_share: float = 0.5  # of the features, that each tree sees
    rising: tuple[str, ...] = ()  # features that may only raise the chance
    falling: tuple[str, ...] = ()


@dataclass(frozen=True)
class Fit:
    trees: Trees  # fitted on every row
    held_out: Floats  # each row's chance, by trees that never saw its site
    folds: list[Trees]  # those trees, by `fold_of` the site


def fold_of(site: str) -> int:
    """By its name alone, so that every model holds a site out in the same fold."""
    return zlib.crc32(site.encode()) % FOLDS


def fit_trees(
    rows: Rows,
    answers: Sequence[bool] | NDArray[np.bool_],
    sites: Sequence[str],
    weights: Sequence[float] | Floats | None = None,
    settings: Settings = Settings(),
) -> Fit:
    """`answers`, `sites` and `weights` have an entry for each row."""
    table, truth = Table.of(rows), np.asarray(answers, bool)
    says = np.ones(len(truth), np.float32) if weights is None else np.asarray(weights, np.float32)
    folds = np.array([fold_of(site) for site in sites])
    log_odds, parts = np.zeros(len(truth), np.float32), []
    for fold in range(FOLDS):
        seen, unseen = (Table(table.names, table.values[x]) for x in (folds != fold, folds == fold))
        parts.append(grow(seen, truth[folds != fold], says[folds != fold], settings))
        log_odds[folds == fold] = parts[-1].log_odds(unseen)
    line = LogisticRegression().fit(log_odds[:, None], truth, says)
    slope, intercept = round(float(line.coef_[0, 0]), 4), round(float(line.intercept_[0]), 4)
    whole, *parts = (
        replace(trees, slope=slope, intercept=intercept)
        for trees in (grow(table, truth, says, settings), *parts)
    )
    return Fit(whole, chances(slope * log_odds + intercept), parts)


def grow(
    table: Table,
    answers: NDArray[np.bool_],
    weights: Floats,
    settings: Settings,
    base: Trees | None = None,
) -> Trees:
    """New trees, not calibrated. They are added to those of `base`, whose calibration stays."""
    base = base or Trees([], [])
    directions = dict.fromkeys(settings.rising, 1) | dict.fromkeys(settings.falling, -1)
    parameters = {
        "objective": "binary:logistic",
        "eta": settings.rate,
        "max_depth": settings.depth,
        "min_child_weight": settings.least_weight,
        "colsample_bytree": settings.column_share,
        "subsample": 0.8,
        "max_bin": 64,
        "monotone_constraints": tuple(directions.get(name, 0) for name in table.names),
        "nthread": 1,
    }
    data = xgboost.QuantileDMatrix(
        table.values,
        answers,
        weight=weights,
        base_margin=base.log_odds(table),
        max_bin=64,
        nthread=1,
    )
    stored = json.loads(xgboost.train(parameters, data, settings.rounds).save_raw("json"))
    columns = {name: n for n, name in enumerate(base.names)}
    trees = list(base.trees)
    for tree in stored["learner"]["gradient_booster"]["model"]["trees"]:
        nodes = zip(
            tree["left_children"], tree["split_indices"], tree["split_conditions"], strict=True
        )
        splits = [
            (0, round(number / base.slope, 4))
            if left < 0
            else (columns.setdefault(table.names[column], len(columns)), number)
            for left, column, number in nodes
        ]
        trees.append(
            Tree(
                left_children=tree["left_children"],
                right_children=tree["right_children"],
                split_indices=[column for column, _ in splits],
                split_conditions=[number for _, number in splits],
            )
        )
    return replace(base, names=list(columns), trees=trees)


def calibration(
    given: Sequence[float] | Floats, answers: Sequence[bool] | NDArray[np.bool_]
) -> str:
    """For each band of chances: their mean, the share that came true, and their number."""
    chance, truth = np.asarray(given), np.asarray(answers)
    bands = (np.digitize(chance, _BANDS) == n for n in range(1, len(_BANDS)))
    return ", ".join(
        f"{chance[x].mean():.2f} -> {truth[x].mean():.2f} ({x.sum():,})" for x in bands if x.any()
    )
