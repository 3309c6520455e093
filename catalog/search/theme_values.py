"""What a theme's value stands for: an activity ("diving") or a phrase ("Golden-Triangle")."""

from catalog.search.columns import Mask
from catalog.search.snapshot import Snapshot
from catalog.search.terms import activity_term, words_of
from classifier.activities import activities

_MOST_WORDS = 5


def theme_rows(value: str, snapshot: Snapshot) -> Mask:
    """The tours that have it in their name, and their operators. Loose words match anywhere."""
    words = words_of(value)[:_MOST_WORDS]
    if value in activities():
        named = snapshot.having([activity_term(value)], names=True)
    elif "-" in value:
        named = snapshot.saying_all(words, names=True)
    else:
        return snapshot.saying(words)
    return snapshot.columns.with_operators(named)


def theme_label(value: str) -> str:
    if activity := activities().get(value):
        return activity.name
    label = ", ".join(value.split()).replace("-", " ")
    return label[:1].upper() + label[1:]
