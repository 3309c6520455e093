"""Make the rows that sites should have in the directory."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from catalog.models import EntryTags, TourCorrection, TourNumber
from catalog.money import exchange
from catalog.publishing.numbers import match
from catalog.publishing.places import Places
from catalog.search.vocabulary import TYPE_WORDS
from classifier.labels import Decided
from classifier.records import (
    Attribution,
    PlaceRecord,
    TourRecord,
    TypeRecord,
)
from classifier.tour_types import TourTypes
from crawler.models import Site
from crawler.urls.normalize import host_of
from travelsite.core.geo import country_name

_MOST_TYPES = 10
_LONGEST_DURATION = 1000 * 24 * 60


class NumberedTour(TourRecord):
    number: int
    corrected: list[str]


Tag = TypeVar("Tag", Attribution, TypeRecord, PlaceRecord)
Row = dict[str, Any]  # SQL values by column; the first is the primary key


@dataclass
class Draft:
    key: int
    row: Row
    places: list[str]  # paths
    text: str  # what it is found by, besides its name


def draft_sites(listed: Sequence[tuple[Site, Decided]], types: TourTypes) -> list[Draft]:
    """Also stores the numbers of new tours, and new places."""
    tours, hidden = _corrected_tours(listed)
    listed = [(site, _without_quotes(decided, hidden[site.pk])) for site, decided in listed]
    tags = [tag for _, decided in listed for tag in decided.places]
    tags += [place for own in tours.values() for x in own if (place := x.get("place"))]
    places = Places(tags)
    drafts = [
        draft
        for site, decided in listed
        for draft in _draft_site(site, decided, tours[site.pk], types, places)
    ]
    places.save()
    return drafts


def _corrected_tours(
    listed: Sequence[tuple[Site, Decided]],
) -> tuple[dict[int, list[NumberedTour]], dict[int, list[str]]]:
    """By site: the tours, with their `number` and what is `corrected`, and the hidden names."""
    before: dict[int, list[TourNumber]] = {site.pk: [] for site, _ in listed}
    for number in TourNumber.objects.filter(site__in=before).order_by("pk"):
        before[number.site_id].append(number)
    numbered, altered = [], []
    for site, decided in listed:
        known, now = before[site.pk], [(x["name"][:200], x["url"]) for x in decided.tours]
        positions = match([(x.name, x.url) for x in known], now, site.home)
        for tour, (name, url), position in zip(decided.tours, now, positions, strict=True):
            number = (
                TourNumber(site_id=site.pk, name=name, url=url)
                if position is None
                else known[position]
            )
            if (number.name, number.url) != (name, url):
                number.name, number.url = name, url
                altered.append(number)
            numbered.append((number, tour))
    TourNumber.objects.bulk_create([number for number, _ in numbered if number.pk is None])
    TourNumber.objects.bulk_update(altered, ["name", "url"], batch_size=200)

    corrections = {x.pk: x for x in TourCorrection.objects.filter(number__site__in=before)}
    tours: dict[int, list[NumberedTour]] = {pk: [] for pk in before}
    hidden: dict[int, list[str]] = {pk: [] for pk in before}
    for number, tour in sorted(numbered, key=lambda pair: pair[0].pk):
        correction = corrections.get(number.pk)
        if correction and correction.is_hidden:
            hidden[number.site_id].append(number.name.casefold())
        else:
            changes: TourRecord = correction.changes if correction else {}
            corrected: TourRecord = tour | changes
            tours[number.site_id].append(
                {**corrected, "number": number.pk, "corrected": sorted(changes)}
            )
    return tours, hidden


def _without_quotes(decided: Decided, hidden_names: list[str]) -> Decided:
    """A hidden tour must not come back as the evidence for a tag."""
    if not hidden_names:
        return decided

    def cleared(tag: Tag) -> Tag:
        sentence = evidence["sentence"].casefold() if (evidence := tag.get("evidence")) else ""
        return tag | {"evidence": None} if any(x in sentence for x in hidden_names) else tag

    return replace(
        decided,
        verdict=cleared(decided.verdict),
        types=[*map(cleared, decided.types)],
        places=[*map(cleared, decided.places)],
    )


def _draft_site(
    site: Site, decided: Decided, found: list[NumberedTour], types: TourTypes, places: Places
) -> Iterator[Draft]:
    home, prediction = site.home or site.url, site.prediction
    name = prediction.name or host_of(home)[:200]
    place_tags = [tag | {"path": places.path_of(tag)} for tag in decided.places]
    tours = []
    for tour in found:
        price, currency = _price(tour)
        minutes, picture = tour.get("duration_minutes") or 0, _link(tour.get("picture"))
        tags: EntryTags = {
            "types": _tour_types(tour, decided, types),
            "places": _tour_places(tour, place_tags, places),
            "corrected": tour["corrected"],
        }
        fields: Row = {
            "number_id": tour["number"],
            "listing_id": site.pk,
            "name": tour["name"][:200],
            "url": _link(tour["url"]) or home,
            "summary": tour.get("summary") or "",
            "language": prediction.language,
            "picture": picture,
            "thumbnail_id": _digest(picture) if picture else None,
            "price": price,
            "currency": currency,
            "duration_minutes": minutes if 0 < minutes <= _LONGEST_DURATION else None,
        }
        tours.append(fields)
        yield _draft(tour["number"], fields, tags, types, depends_on=name)

    cheapest = min((x for x in tours if x["price"]), key=_in_euros, default={})
    fields = {
        "site_id": site.pk,
        "name": name,
        "url": home,
        "summary": prediction.summary,
        "language": prediction.language,
        "thumbnail_id": next(filter(None, (x["thumbnail_id"] for x in tours)), None),
        "price": cheapest.get("price"),
        "currency": cheapest.get("currency", ""),
        "duration_minutes": None,
        "tour_count": len(tours),
    }
    tags = {"types": decided.types, "places": place_tags, "verdict": decided.verdict}
    yield _draft(-site.pk, fields, tags, types, *(x["name"] for x in tours))


def _draft(
    key: int,
    fields: Row,
    tags: EntryTags,
    types: TourTypes,
    *more_text: str,
    depends_on: str = "",
) -> Draft:
    slugs = [tag["slug"] for tag in tags["types"][:_MOST_TYPES]]
    text = [fields["summary"], *more_text]
    text += [f"{x} {kind.name} {TYPE_WORDS.get(x, '')}" for x in slugs if (kind := types.find(x))]
    text += [f"{x['name']} {country_name(x.get('country'))}" for x in tags["places"]]
    paths = [tag["path"] for tag in tags["places"]]
    row = fields | {
        "tags": json.dumps(tags, sort_keys=True),
        "types": " ".join(slugs),
        "place_id": paths[0] if paths else None,
    }
    row["digest"] = _digest(repr([*row.values(), text, depends_on]))
    return Draft(key, row, paths, "\n".join(text))


def _tour_types(tour: NumberedTour, decided: Decided, types: TourTypes) -> list[TypeRecord]:
    """Its own, or else its operator's main one."""
    is_corrected, slugs = "types" in tour["corrected"], types.current(tour["types"])
    own = [TypeRecord(slug=slug, by="curator" if is_corrected else "model") for slug in slugs]
    return own or _inherited(decided.types)


def _tour_places(
    tour: NumberedTour, operators: list[PlaceRecord], places: Places
) -> list[PlaceRecord]:
    if not (own := tour.get("place")):
        return _inherited(operators)
    if "place" in tour["corrected"]:
        return [own | {"by": "curator", "path": places.path_of(own)}]
    # The model chose among its own places for the site, which a curator may have overruled.
    overruled = operators and operators[0]["by"] == "curator"
    if overruled and all(x.get("country") != own.get("country") for x in operators):
        return _inherited(operators)
    return [own | {"by": "model", "path": places.path_of(own)}]


def _inherited(tags: list[Tag]) -> list[Tag]:
    return [tag | {"inherited": True} for tag in tags[:1]]


def _price(tour: TourRecord) -> tuple[float | None, str]:
    """An amount without its currency would mislead."""
    price, currency = tour.get("price"), tour.get("currency")
    return (float(price), currency) if price and currency and price > 0 else (None, "")


def _in_euros(tour: Row) -> tuple[float, str, float]:
    euros = tour["price"] * exchange(tour["currency"], "EUR")
    return math.inf if math.isnan(euros) else euros, tour["currency"], tour["price"]


def _link(url: Any) -> str:
    return url if isinstance(url, str) and url.startswith(("http://", "https://")) else ""


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()
