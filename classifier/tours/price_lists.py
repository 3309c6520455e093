"""Whether the entries of a price list, in a table or in running text, are tours."""

from classifier.tours.headings import Heading
from classifier.tours.sightings import Sighting
from classifier.tours.words import read_kinds

_OTHER_WARES = frozenset({"aside", "goods", "not_price", "fee"})
_TITLES = frozenset({"tour", "activity", "destination", "price_label"})


def tours_among(
    entries: list[Sighting], title: Heading | None, text: str, may_be_fares: bool
) -> list[Sighting]:
    """One sign of tours vouches for a whole list, unless its title tells of something else."""
    kinds = title.name.kinds if title else frozenset()
    for entry in entries:
        entry.section = title.name if title else None
    named = [entry for entry in entries if entry.name.is_fit and entry.name.strength]
    if "tours" in kinds:
        return entries
    if not kinds.isdisjoint(_OTHER_WARES):
        return [entry for entry in named if "tour" in entry.name.kinds]
    if len({entry.name.key for entry in entries}) < max(2, len(entries) / 2):
        return [entry for entry in named if not entry.name.is_only_duration]
    timed = [entry for entry in entries if entry.minutes or entry.link]
    if may_be_fares or (title and title.name.is_fit and "tour" in kinds):
        return entries if 2 * max(len(named), len(timed)) > len(entries) else named
    is_vouched = named or timed or kinds & _TITLES or "price_each" in read_kinds(text)
    return entries if is_vouched else []
