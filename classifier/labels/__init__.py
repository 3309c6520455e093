"""What people say of sites and texts, and how it combines with predictions."""

from classifier.labels.resolve import (
    SAYS_NOTHING,
    Decided,
    changed_hands,
    decide,
    has_changed_hands,
)
from classifier.labels.store import (
    FIELDS,
    MOST_PLACES,
    StaleLabelError,
    restore_label,
    set_site_label,
    set_text_label,
)

__all__ = [
    "FIELDS",
    "MOST_PLACES",
    "SAYS_NOTHING",
    "Decided",
    "StaleLabelError",
    "changed_hands",
    "decide",
    "has_changed_hands",
    "restore_label",
    "set_site_label",
    "set_text_label",
]
