"""What counts as a change of a published operator or tour."""

from collections.abc import Mapping
from typing import Any

from catalog.curated import PRICE_FIELDS

Differences = dict[str, list[Any]]  # by field, the old value and the new


_OF_A_PLACE = ("name", "country", "lat", "lon")
# Scores, confidences and quotes shift with any change of a page, so they are not among these.
_STATED = (
    *(
        "name",
        "url",
        "summary",
        "language",
        "picture",
        *PRICE_FIELDS,
        "duration_minutes",
        "tour_count",
    ),
    *("booking_url", "booking_provider", "meeting_point", "group_size"),
)


def differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Differences:
    """Between two rows, by column. A price's parts are given together."""
    before, after = _facts(old), _facts(new)
    changed = {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}
    if not changed.isdisjoint(PRICE_FIELDS):
        changed.update(PRICE_FIELDS)
    return {name: [before.get(name), after.get(name)] for name in sorted(changed)}


def has_other_sources(old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    """Whether another party now stands behind the same values."""
    return _sources(old["tags"]) != _sources(new["tags"])


def _facts(row: Mapping[str, Any]) -> dict[str, Any]:
    return {
        **{name: row[name] or None for name in _STATED if name in row},
        **row.get("texts", {}),
        "types": row["types"].split(),
        "places": [{key: tag[key] for key in _OF_A_PLACE} for tag in row["tags"]["places"]],
        "contacts": row.get("contacts") or None,
    }


def _sources(tags: Mapping[str, Any]) -> list[object]:
    stated = [*tags["types"], *tags["places"], tags.get("verdict", {})]
    return [tags.get("corrected", []), *((x.get("by"), x.get("less_trusted")) for x in stated)]
