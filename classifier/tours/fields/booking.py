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


def bookings_among(elements: Iterable[Element], around: Surroundings, base: str) -> list[Booking]:
    """Links that say "book", and booking systems' links and frames."""
    found = []
    for element in elements:
        if element.tag not in ("a", "iframe"):
            continue
        href = element.node.attrs.get("href" if element.tag == "a" else "src") or "#"
        label = around.title(element)
        says_book = len(label) < _LONGEST_LABEL and "book" in cues_in(label)
        if href.startswith("#") or not (says_book or "//" in href) or around.is_in_frame(element):
            continue
        url = address(base, href)
        if url and not _NO_BOOKING.search(f"{url} {label}"):
            provider = provider_of(url)
            if says_book or (provider and element.tag == "iframe"):
                found.append(Booking(url, provider, label))
    return found
