"""A small neural network that corrects the scores on each shortlist.

It has one hidden layer, fed by a cluster's features, by which cluster it is and by the profile of
the search. Unlike trees, it can learn what each single cluster goes with from few bookings.
"""

import numpy as np

from recommender.methods.base import softmax
from recommender.methods.events import Array, Arrays
from recommender.methods.learners import HEAD, Opinions

_HIDDEN = 48
_BATCH = 128
_EPOCHS = 8
_MOST_STEPS = 2_000
_RATE = 0.006
_DECAY_BOOKINGS = 15_000  # with more bookings than this, the weights need less restraint
_CLUSTER_GAIN = 2


def standardise(features: Array, mean: Array, scale: Array) -> Array:
    standard: Array = (features - mean) / scale
    return standard.clip(-6, 6, out=standard)


def corrections(network: Arrays, features: Array, slots: Array, profile: Array) -> Array:
    result: Array = _hidden(network, features, slots, profile) @ network["output"]
    return result


def fit_network(
    features: Array, opinions: Opinions, margins: Array, chosen: Array, say: Array, seed: int
) -> Arrays:
    """Minimise the softmax loss of `margins` plus the corrections, with AdamW."""
    random, inputs = np.random.default_rng(seed), features.shape[2]
    network = {
        "features": random.standard_normal((inputs, _HIDDEN), np.float32) * 0.7 / inputs**0.5,
        "clusters": np.zeros((HEAD + 1, _HIDDEN), np.float32),
        "profile": np.zeros((opinions.profile.shape[1], _HIDDEN), np.float32),
        "bias": np.zeros(_HIDDEN, np.float32),
        "output": np.zeros(_HIDDEN, np.float32),
    }
    moments = {name: np.zeros((2, *x.shape), np.float32) for name, x in network.items()}
    order = np.concatenate([random.permutation(len(say)) for _ in range(_EPOCHS)])
    steps = min(_MOST_STEPS, len(order) // _BATCH)
    decay = min(1, _DECAY_BOOKINGS / len(say))
    for step in range(1, steps + 1):
        rows = order[(step - 1) * _BATCH : step * _BATCH]
        batch = features[rows], opinions.slots[rows], opinions.profile[rows]
        hidden = _hidden(network, *batch)
        errors = softmax(margins[rows] + hidden @ network["output"]) - chosen[rows]
        for name, gradient in _gradients(network, hidden, errors * say[rows, None], *batch).items():
            mean, square = moments[name]
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
            network[name] -= _RATE * (1 - step / steps) * (move + decay * network[name])
    return network


def _hidden(network: Arrays, features: Array, slots: Array, profile: Array) -> Array:
    flat = features.reshape(slots.size, -1) @ network["features"]
    hidden: Array = flat.reshape(*slots.shape, -1)
    hidden += (_CLUSTER_GAIN * network["clusters"])[slots]
    hidden += (profile @ network["profile"] + network["bias"])[:, None]
    return hidden.clip(0, out=hidden)


def _gradients(
    network: Arrays, hidden: Array, errors: Array, features: Array, slots: Array, profile: Array
) -> Arrays:
    from scipy.sparse import csc_array

    inner = (hidden > 0) * errors[:, :, None]
    by_search, flat = inner.sum(axis=1), inner.reshape(slots.size, -1)
    ones = np.ones(slots.size, np.float32)
    by_cluster = csc_array((ones, slots.ravel(), np.arange(slots.size + 1)), (HEAD + 1, slots.size))
    inward = {
        "features": features.reshape(slots.size, -1).T @ flat,
        "clusters": _CLUSTER_GAIN * (by_cluster @ flat),
        "profile": profile.T @ by_search,
        "bias": by_search.sum(axis=0),
    }
    gradients = {name: x * network["output"] for name, x in inward.items()}
    return gradients | {"output": errors.ravel() @ hidden.reshape(slots.size, -1)}
