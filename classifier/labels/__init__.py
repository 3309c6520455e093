"""What people say of sites and texts, and how it combines with predictions."""

from classifier.labels.resolve import Decided, decide
from classifier.labels.store import (
    FIELDS,
    MOST_PLACES,
    SAYS_NOTHING,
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
    "decide",
    "restore_label",
    "set_site_label",
    "set_text_label",
]
