"""A small neural network that corrects the scores on each shortlist.

It has one hidden layer, fed by a cluster's features, by which cluster it is and by the profile of
the search. Unlike trees, it can learn what each single cluster goes with from few bookings.
"""

import numpy as np

from recommender.methods.events import Array, Arrays
from recommender.methods.learners import HEAD, Opinions

_HIDDEN = 48
_EPOCHS = 6
_MOST_BOOKINGS_SEEN = 150_000
_BOOKINGS_A_STEP = 2_000
_PENALTY = 0.15
_RIVALS = 8  # at most about so many unchosen clusters are drawn for each booking
_CLUSTER_INPUT, _STORED_CLUSTER_GAIN = 3, 2


def standardise(features: Array, mean: Array, scale: Array) -> Array:
    standard: Array = (features - mean) / scale
    return standard.clip(-6, 6, out=standard)


def corrections(network: Arrays, features: Array, slots: Array, profile: Array) -> Array:
    hidden = (features.reshape(slots.size, -1) @ network["features"]).reshape(*slots.shape, -1)
    hidden += (_STORED_CLUSTER_GAIN * network["clusters"])[slots]
    hidden += (profile @ network["profile"] + network["bias"])[:, None]
    result: Array = hidden.clip(0, out=hidden) @ network["output"]
    return result


def fit_network(
    features: Array, opinions: Opinions, margins: Array, chosen: Array, say: Array, seed: int
) -> Arrays:
    """Tell the booked cluster from its rivals.

    Each example weighs as much as `margins` were wrong about it (Fithian and Hastie's local
    case-control sampling), so the classifier's log-odds are what `margins` lack.
    """
    from sklearn.neural_network import MLPClassifier

    random = np.random.default_rng(seed)
    model = MLPClassifier(
        (_HIDDEN,), alpha=_PENALTY, batch_size=512, learning_rate_init=0.003, random_state=seed
    )
    known = int(opinions.slots.max()) + 1
    one_hot = _CLUSTER_INPUT * np.eye(known, dtype=np.float32)
    order = np.concatenate([random.permutation(len(say)) for _ in range(_EPOCHS)])
    order = order[:_MOST_BOOKINGS_SEEN]
    for rows in np.array_split(order, 1 + len(order) // _BOOKINGS_A_STEP):
        shares = np.exp(margins[rows])
        drawn = np.where(chosen[rows], 1, np.minimum(1, _RIVALS * shares))
        at = np.nonzero(random.random(shares.shape) < drawn)
        pairs = rows[at[0]], at[1]
        weights = say[pairs[0]] * np.abs(chosen[pairs] - shares[at]) / drawn[at] + 1e-9
        inputs = [features[pairs], one_hot[opinions.slots[pairs]], opinions.profile[pairs[0]]]
        model.partial_fit(np.hstack(inputs), chosen[pairs], weights / weights.mean(), [False, True])
    own, clusters, profile = np.split(model.coefs_[0], np.cumsum([features.shape[2], known]))
    clusters = np.pad(clusters, ((0, HEAD + 1 - known), (0, 0)))
    return {
        "features": own,
        "clusters": clusters * (_CLUSTER_INPUT / _STORED_CLUSTER_GAIN),
        "profile": profile,
        "bias": model.intercepts_[0],
        "output": model.coefs_[1][:, 0],
    }
