"""Find and load stored recommenders."""

import threading
from functools import lru_cache
from typing import TYPE_CHECKING

from recommender.methods import DEFAULT_METHOD
from travelsite.core.models import StoredModel
from travelsite.core.versions import active_version, load_arrays

if TYPE_CHECKING:
    from recommender.methods.engine import Recommender

SERVED = "recommender"
_loading = threading.Lock()


def kind_of(method: str) -> str:
    """Each method has an active version of its own, so training one never replaces another."""
    return SERVED if method == DEFAULT_METHOD else f"{SERVED}:{method}"


def served_version() -> StoredModel | None:
    return active_version(SERVED)


def load_recommender(version: StoredModel) -> "Recommender":
    """The latest one asked for stays in memory."""
    with _loading:  # or each thread of a web server would load its own copy
        return _load(version.pk, version.method, version.created_at)


@lru_cache(1)
def _load(key: int, method: str, created_at: object) -> "Recommender":
    from recommender.methods.engine import Recommender

    return Recommender.from_arrays(method, load_arrays(key))
