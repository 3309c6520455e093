"""A tour's booking link, and the booking system that it leads to."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple
from urllib.parse import urlsplit

from classifier.layout import Element
from classifier.tours.fields.cues import KNOWLEDGE, cues_in
from classifier.tours.fields.markup import address
from classifier.tours.fields.surroundings import Surroundings
from classifier.tours.lexicon import entries

# A chat link would publish a telephone number, and a policy or a voucher books no tour.
_NO_BOOKING = re.compile(
    r"wa\.me|wa\.link|whatsapp|t\.me/|line\.me|lin\.ee|m\.me/|kakao|facebook|instagram|booking\.com"
    r"|terms|conditions|policy|privacy|gift|voucher|faq|\.pdf|\.jpe?g|\.png",
    re.IGNORECASE,
)
# Operators also link to these for their reviews.
_MARKETPLACES = ("Airbnb", "FishingBooker", "GetYourGuide", "GuruWalk", "Viator")
_LONGEST_LABEL = 50


class Booking(NamedTuple):
    url: str
    provider: str  # empty for the operator's own form
    label: str


@cache
def _providers() -> dict[str, str]:
    table = tomllib.loads((KNOWLEDGE / "providers.toml").read_text("utf-8"))
    return {domain: name for name, domains in table.items() for domain in entries(domains)}


def provider_of(url: str) -> str:
    parts = (urlsplit(url).hostname or "").split(".")
    return next(filter(None, (_providers().get(".".join(parts[-n:])) for n in (2, 3))), "")


def is_link(element: Element) -> bool:
    """A booking system's widget has its address in `data-src`."""
    return element.tag in ("a", "iframe") or (
        element.tag != "img" and "data-src" in element.attributes
    )


def bookings_among(elements: Iterable[Element], around: Surroundings, base: str) -> list[Booking]:
    """Links that say "book", and booking systems' links and frames."""
    found = []
    for element in elements:
        attributes = element.attributes
        href = attributes.get("href") or attributes.get("src") or attributes.get("data-src") or "#"
        label = around.title(element)
        cues = cues_in(label)
        says_book = element.tag == "a" and len(label) < _LONGEST_LABEL and "book" in cues
        if href.startswith("#") or not (says_book or "//" in href) or "aside" in cues:
            continue
        url = address(base, href)
        is_booking = (
            url
            and (says_book or provider_of(url) not in ("", *_MARKETPLACES))
            and not around.is_in_frame(element)
        )
        if is_booking and not _NO_BOOKING.search(f"{url} {label}"):
            found.append(Booking(url, provider_of(url), label))
    return found
