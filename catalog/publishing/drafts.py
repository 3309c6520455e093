"""Make the rows that sites should have in the directory."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from catalog.curated import TEXT_FIELDS, CuratedTour, State, operator_corrections, tours_of
from catalog.models import EntryTags, OperatorCorrection, Reason
from catalog.money import exchange
from catalog.publishing.places import Places
from catalog.publishing.tags import Context, tour_places, tour_types, without_quotes
from catalog.search.entry_terms import Wording
from classifier.labels import Decided
from classifier.tour_types import TourTypes
from crawler.models import Site
from crawler.urls.normalize import host_of
from travelsite.core.geo import country_name

_MOST_TYPES = 10
_LONGEST_DURATION = 1000 * 24 * 60
_LARGEST_GROUP = 100_000
_EXCERPT = 300
_REASON_BY_STATE = {
    State.HELD: Reason.DOUBTFUL,
    State.HIDDEN: Reason.HIDDEN,
    State.MERGED: Reason.MERGED,
    State.ORPHANED: Reason.GONE,
}

Row = dict[str, Any]  # values by column; the first is the primary key


@dataclass
class Draft:
    key: int
    operator: int
    row: Row
    wording: Wording


@dataclass
class Drafts:
    entries: list[Draft] = field(default_factory=list)
    # By key: why it is left out, and the tour that takes its place.
    absences: dict[int, tuple[Reason, int | None]] = field(default_factory=dict)


def draft_sites(listed: Sequence[tuple[Site, Decided]], types: TourTypes) -> Drafts:
    """Also stores new places."""
    tours = tours_of([site.pk for site, _ in listed])
    profiles = operator_corrections({site.pk: site.prediction.portrait for site, _ in listed})
    everyone = [tour for own in tours.values() for tour in own]
    tags = [tag for _, decided in listed for tag in decided.places]
    places = Places(tags + [place for x in everyone if (place := x.values.get("place"))])
    drafts = Drafts()
    for site, decided in listed:
        drafter = _Drafter(site, decided, profiles.get(site.pk), types, places)
        drafts.entries += drafter.drafts(tours[site.pk])
    drafts.absences = {
        x.number: (_REASON_BY_STATE[x.state], x.successor)
        for x in everyone
        if x.state is not State.PUBLISHED
    }
    places.save()
    return drafts


class _Drafter:
    """For one site."""

    def __init__(
        self,
        site: Site,
        decided: Decided,
        profile: OperatorCorrection | None,
        types: TourTypes,
        places: Places,
    ) -> None:
        self._site, self._decided, self._types, self._places = site, decided, types, places
        self._home, self._profile = site.home or site.url, profile or OperatorCorrection()
        self._name = self._profile.name or site.prediction.name or host_of(self._home)[:200]
        self._hidden: list[str] = []
        guess, label = site.prediction, getattr(site, "label", None)
        is_pending = bool(label and label.revision != guess.label_revision)
        self._context = Context(decided, guess.types, guess.places, is_pending)

    def drafts(self, tours: list[CuratedTour]) -> Iterator[Draft]:
        hidden = (x for x in tours if x.state is State.HIDDEN)
        self._hidden = [(x.found.facts if x.found else x.values)["name"].casefold() for x in hidden]
        published = [self._tour(x) for x in tours if x.state is State.PUBLISHED]
        yield from published
        yield self._operator([draft.row for draft in published])

    def _tour(self, tour: CuratedTour) -> Draft:
        values = tour.values
        price, currency = values.get("price"), values.get("currency")
        # An amount without its currency would mislead.
        price = float(price) if price and currency and price > 0 else None
        picture = _link(values.get("picture"))
        score = tour.found and tour.found.score
        row: Row = {
            "number_id": tour.number,
            "listing_id": self._site.pk,
            "name": values["name"][:200],
            "url": _link(values["url"]) or self._home,
            "summary": values.get("summary") or "",
            "picture": picture,
            "thumbnail_id": digest_of(picture) if picture else None,
            "price": price,
            "currency": currency if price else "",
            "price_per": (price and values.get("price_per")) or "",
            "duration_minutes": _within(values.get("duration_minutes"), _LONGEST_DURATION),
            "score": 1.0 if tour.correction else score and round(score, 2),
            "booking_url": _link(values.get("booking_url")),
            "booking_provider": (values.get("booking_provider") or "")[:60],
            "meeting_point": values.get("meeting_point") or "",
            "group_size": _within(values.get("group_size"), _LARGEST_GROUP),
            "excerpt": _excerpt(values.get("description") or ""),
            "texts": {name: text for name in TEXT_FIELDS if (text := values.get(name))},
        }
        tags: EntryTags = {
            "types": tour_types(tour, self._context, self._types),
            "places": tour_places(tour, self._context),
            "corrected": tour.corrected,
        }
        return self._draft(tour.number, row, tags)

    def _operator(self, tours: list[Row]) -> Draft:
        decided, prediction, cheapest = self._decided, self._site.prediction, _cheapest(tours)
        row: Row = {
            "site_id": self._site.pk,
            "name": self._name,
            "url": self._home,
            "summary": self._profile.summary or prediction.summary,
            "thumbnail_id": next(filter(None, (x["thumbnail_id"] for x in tours)), None),
            "price": cheapest.get("price"),
            "currency": cheapest.get("currency", ""),
            "price_per": cheapest.get("price_per", ""),
            "duration_minutes": None,
            "tour_count": len(tours),
            "contacts": prediction.contacts,
        }
        tags: EntryTags = {
            "types": decided.types,
            "places": decided.places,
            "verdict": without_quotes([decided.verdict], self._hidden)[0],
            "corrected": [name for name in ("name", "summary") if getattr(self._profile, name)],
        }
        return self._draft(-self._site.pk, row, tags, *(x["name"] for x in tours))

    def _draft(self, key: int, row: Row, tags: EntryTags, *more_text: str) -> Draft:
        tags["types"] = without_quotes(tags["types"], self._hidden)
        tags["places"] = [
            tag | {"path": self._places.path_of(tag)}
            for tag in without_quotes(tags["places"], self._hidden)
        ]
        slugs = [tag["slug"] for tag in tags["types"][:_MOST_TYPES]]
        text = [*more_text, *(f"{slug} {self._types.name(slug)}" for slug in slugs)]
        text += [f"{x['name']} {country_name(x.get('country'))}" for x in tags["places"]]
        paths = [tag["path"] for tag in tags["places"]]
        row |= {
            "language": self._site.prediction.language,
            "tags": tags,
            "types": " ".join(slugs),
            "place_id": paths[0] if paths else None,
        }
        prose = f"{row['summary']}\n{row.get('excerpt', '')}"
        wording = Wording(key, row["name"], prose, "\n".join(text), row["language"], paths)
        digest = digest_of(repr([*row.values(), text, self._name]))
        return Draft(key, self._site.pk, row | {"digest": digest}, wording)


def digest_of(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()


def _cheapest(tours: list[Row]) -> Row:
    """Of those priced for one person, or else of those in the operator's usual unit."""
    priced = [(x["price_per"] or "person", x) for x in tours if x["price"]]
    units = Counter(unit for unit, _ in priced)
    usual = max(units, key=lambda unit: (unit == "person", units[unit]), default="")
    return min((tour for unit, tour in priced if unit == usual), key=_in_euros, default={})


def _in_euros(tour: Row) -> tuple[float, str, float]:
    euros = tour["price"] * exchange(tour["currency"], "EUR")
    return math.inf if math.isnan(euros) else euros, tour["currency"], tour["price"]


def _excerpt(description: str) -> str:
    text = " ".join(description[: 2 * _EXCERPT].split())
    if len(text) <= _EXCERPT:
        return text
    cut = text[: _EXCERPT - 1]
    return (cut.rpartition(" ")[0] if " " in cut[_EXCERPT // 2 :] else cut).rstrip(" ,;:") + "…"


def _within(number: int | None, most: int) -> int | None:
    return number if number and 0 < number <= most else None


def _link(url: Any) -> str:
    return url if isinstance(url, str) and url.startswith(("http://", "https://")) else ""
