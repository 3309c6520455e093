"""Where a tour stands on a site's pages. Offsets, not nodes, so that no page need stay parsed."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from classifier.documents import DocumentPage


class Span(NamedTuple):
    """A stretch of a page's `layout.text`."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Sighting:
    """One appearance of a tour's name."""

    page: DocumentPage
    name: str  # as it stands here
    source: Literal["text", "option", "title", "markup"]
    name_span: Span  # empty, at 0, for a title or markup
    card: Span  # what speaks of it alone: a box, a table's row, a heading's section, its own page
    element: int | None  # the name's, in `layout.elements`; None for a title or markup
    link: str  # where its name or card leads on this site, or nothing
    is_own_page: bool  # the whole page is about this tour
    score: float  # the chance that this text names a tour
