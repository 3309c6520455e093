"""What a site says of each tour, in the parts that its type and place are chosen from."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from classifier.documents import Document
from classifier.tags import FoundTour
from crawler.urls.normalize import path_within, route_as_path
from travelsite.core.text import title_parts

# "title" holds its other names, and its own page's title and address.
PARTS = NAME, TITLE, LIST, SUMMARY, TEXT = ("name", "title", "list", "summary", "text")
_LONGEST = dict(zip(PARTS, (200, 400, 300, 400, 2000), strict=True))
_FEW = 3
_NO_WORDS = re.compile(r"(?:/index)?\.\w{2,5}$|/$")
_SLUG_MARKS = re.compile(r"[-_+]+")


class TourWording(NamedTuple):
    parts: tuple[str, ...]  # in the order of PARTS
    page: str = ""
    listing: str = ""  # equal for the tours of one list
    minutes: int = 0  # its length, if known

    @property
    def description(self) -> str:
        name, _, _, summary, text = self.parts
        return f"{name}\n{summary or text}"


def wordings_of(document: Document, firm: str, tours: Sequence[FoundTour]) -> list[TourWording]:
    """Without what speaks of the operator rather than the tour: its name, and its menus."""
    firms_name = re.compile(r"\W{0,3}".join(map(re.escape, firm.split())), re.IGNORECASE)
    lines_used = Counter(line for tour in tours for line in set(tour.text.split("\n")))
    most_uses = max(_FEW, len(tours) / 2)
    titles = {route_as_path(page.url): title_parts(page.title) for page in document.pages}
    repeats = Counter(part for parts in titles.values() for part in set(parts))
    sharers = Counter(route_as_path(tour.url) for tour in tours)
    home = route_as_path(document.pages[0].url)

    def wording(tour: FoundTour) -> TourWording:
        url = route_as_path(tour.url)
        # The home page's title, and a part that many titles have, speak of the operator.
        title = [x for x in titles.get(url, ()) if repeats[x] < 3 and url != home]
        *folders, slug = _steps(home, url)
        own = [*title, slug] if sharers[url] == 1 else []
        listed = [tour.list_title, *folders, *([] if own else [*title, slug])]
        text = [line for line in tour.text.split("\n") if lines_used[line] <= most_uses]
        text = [tour.details.meeting_point, *text, *tour.details.itinerary]
        lines = [tour.name], [*tour.other_names, *own], listed, [tour.summary], text
        said: set[str] = set()  # a name that the title and the text repeat is heard once
        parts = []
        for part, own_lines in zip(PARTS, lines, strict=True):
            new = {key: x for x in own_lines if (key := x.casefold()) and key not in said}
            parts.append("\n".join(new.values())[: _LONGEST[part]])
            said |= new.keys() if part in (NAME, TITLE) else set()
        if " " in firm:  # a name of one word may be a place's or an activity's too
            parts = [firms_name.sub("…", part) for part in parts]
        listing = "\n".join([tour.list_title, *folders, "" if own else url])
        return TourWording(tuple(parts), tour.url, listing, tour.duration_minutes or 0)

    return [*map(wording, tours)]


def _steps(home: str, url: str) -> list[str]:
    """The steps of an address as words: "Norway", "Fjord Kayak" for /norway/fjord-kayak.html."""
    path = path_within(home, url).partition("?")[0] if url.startswith(home[:12]) else ""
    return _SLUG_MARKS.sub(" ", unquote(_NO_WORDS.sub("", path))).title().split("/")


def mean_of_others(values: NDArray[np.floating], groups: Sequence[str]) -> NDArray[np.floating]:
    """For each tour's row, the mean row of the other tours of its group; less for few of them."""
    _, numbers, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    sums = np.zeros((len(sizes), values.shape[1]))
    np.add.at(sums, numbers, values)
    return np.asarray((sums[numbers] - values) / (sizes[numbers, None] - 0.5))
