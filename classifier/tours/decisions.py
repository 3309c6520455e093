"""What curators have decided about a site's tours."""

from collections.abc import Sequence
from dataclasses import dataclass

from classifier.documents import Document


@dataclass(frozen=True)
class TourDecision:
    name: str
    url: str
    is_tour: bool  # accepted, added, renamed or merged; False if it was hidden as no tour
    other_names: tuple[str, ...] = ()  # that it was found under, or that were merged into it


@dataclass(frozen=True)
class Lesson:
    document: Document
    country: str | None
    decisions: Sequence[TourDecision]
