"""Boosted trees to and from arrays, in XGBoost's own stable format."""

import numpy as np
import xgboost

from recommender.methods.events import Array


def pack_trees(trees: xgboost.Booster) -> Array:
    return np.frombuffer(trees.save_raw("ubj"), np.uint8)


def unpack_trees(packed: Array) -> xgboost.Booster:
    return xgboost.Booster(model_file=bytearray(packed))
