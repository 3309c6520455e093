"""A crawled site in, its tours out. docs/tours.md describes the steps."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

from classifier.documents import Document
from classifier.tags import FoundTour
from classifier.tours.fields.fill import fill_fields
from classifier.tours.fields.values import SiteValues
from classifier.tours.finder import Finder, shipped_finder
from classifier.tours.groups import Group
from classifier.tours.likeness import words_of
from classifier.tours.mention import Mention
from classifier.tours.names import MAX_NAME, shortened, standing_alone
from classifier.tours.search import Search
from classifier.tours.sighting import Sighting, Span
from travelsite.core.text import title_parts

MAX_TOURS = 2000
SURE, DOUBTFUL = 0.5, 0.2  # the least scores to be published, and to be put to a curator
_MOST_SIGHTINGS, _MOST_NAMES = 40, 8
_TEXT = 1500  # characters

Found = tuple[FoundTour, list[Sighting]]


def extract_tours(
    document: Document, country: str | None, finder: Finder | None = None
) -> list[FoundTour]:
    """`country` is the site's main one (ISO 3166-1 alpha-2); it settles "$" and "kr"."""
    values = SiteValues(document, country)
    found = find_tours(values, finder)
    fill_fields(found, values)
    return [tour for tour, _ in found]


def find_tours(values: SiteValues, finder: Finder | None = None) -> list[Found]:
    """Named and scored, but without their fields."""
    if not any(page.html for page in values.document.pages):
        return []
    return as_tours(Search(values).run(finder or shipped_finder()))


def as_tours(judged: Sequence[tuple[Group, float]], least: float = DOUBTFUL) -> list[Found]:
    """The sure ones first, each in the order of the site."""
    kept = sorted((x for x in judged if x[1] >= least), key=lambda x: -x[1])[:MAX_TOURS]
    groups = [group for group, _ in kept]
    names, pages = _names(groups), _own_pages(groups)
    starts = defaultdict(list)  # of the names on each page, with their tours' numbers
    for at, page, number in sorted(
        (x.candidate.span.start, x.page, n)
        for n, group in enumerate(groups)
        for x in group.mentions
    ):
        starts[page].append((at, number))
    found = []
    for (group, score), name, own in zip(kept, names, pages, strict=True):
        mentions = sorted(group.mentions, key=lambda x: x.page != own)[:_MOST_SIGHTINGS]
        sightings = [_sighting(x, x.page == own, starts[x.page]) for x in mentions]
        found.append((_tour(group, name, score, own, sightings), sightings))
    found.sort(key=lambda x: (x[0].page.count("/"), x[0].page, x[0].position))
    counts = Counter[str]()
    for tour, _ in found:
        tour.position = counts[tour.page]
        counts[tour.page] += 1
    return sorted(found, key=lambda x: x[0].is_doubtful)


def _names(groups: Sequence[Group]) -> list[str]:
    """Short, unless two tours would then share one."""
    titles = [_titles_over(x.named_by) for x in groups]
    short = [shortened(x.named_by.candidate.name) for x in groups]
    uses = Counter(map(words_of, short))
    names = (
        name
        if uses[words_of(name)] == 1
        else next(x.name for x in group.entries if group.named_by in x.mentions)
        for name, group in zip(short, groups, strict=True)
    )
    return [*map(standing_alone, names, titles)]


def _titles_over(mention: Mention) -> list[str]:
    """The nearest first."""
    x, reading = mention.candidate, mention.reading
    headings = (x.list_title, x.list_title and x.list_title.list_title, reading.main)
    card = reading.text[x.card.start : min(x.card.end, x.card.start + MAX_NAME)] + "."  # no title
    return [*(y.name for y in headings if y), *title_parts(reading.page.title[:MAX_NAME]), card]


def _own_pages(groups: Sequence[Group]) -> list[str | None]:
    """A page belongs to the likeliest tour that it names, or to the only one that leads to it."""
    claims = Counter(subject for group in groups for subject in group.subjects)
    taken: set[str | None] = set()
    pages = []
    for group in groups:
        named = (x.page for x in group.mentions if x.names_page and x.subject)
        linked = (x.subject for x in group.mentions if claims[x.subject] == 1)
        home = (x.page for x in group.mentions if x.names_page and len(groups) == 1)
        pages.append(next((x for x in (*named, *linked, *home) if x not in taken), None))
        taken.add(pages[-1])
    return pages


def _sighting(mention: Mention, is_own_page: bool, starts: Sequence[tuple[int, int]]) -> Sighting:
    x = mention.candidate
    card, box = Span(x.card.start, x.card.end), Span(x.box.start, x.box.end)
    if is_own_page and mention.names_page:
        card = mention.reading.body
    elif box.start <= card.start and card.end <= box.end <= box.start + _TEXT:
        inside = starts[bisect_left(starts, (box.start,)) : bisect_left(starts, (box.end,))]
        card = box if len({number for _, number in inside}) == 1 else card
    source = (
        x.form if x.form == "title" or x.form == "markup" else "option" if x.is_option else "text"
    )
    element = x.element if x.span.end else None
    return Sighting(
        mention.reading.page,
        x.name,
        source,
        x.span,
        card,
        element,
        x.link,
        is_own_page,
        mention.score,
    )


def _tour(
    group: Group, name: str, score: float, own: str | None, sightings: Sequence[Sighting]
) -> FoundTour:
    named = group.named_by
    listed = [x for x in group.mentions if not x.names_page and x.candidate.span.end]
    first = sightings[0]
    links = (x.candidate.link for x in group.mentions if own is not None and x.subject == own)
    titles = (x.candidate.list_title for x in listed)
    others = dict.fromkeys(x.candidate.name for x in group.mentions if x.candidate.name != name)
    fullest = max(sightings, key=lambda x: min(_TEXT, x.card.end - x.card.start) * x.score)
    text = next(x.reading.text for x in group.mentions if x.reading.page is fullest.page)
    return FoundTour(
        name,
        first.page.url if first.is_own_page else next(filter(None, links), first.page.url),
        score=round(score, 3),
        is_doubtful=score < SURE,
        page=named.reading.page.url,
        position=named.candidate.span.start,
        other_names=list(others)[:_MOST_NAMES],
        design=f"{(listed or group.mentions)[0].candidate.design:x}",
        list_title=next((x.name for x in titles if x), ""),
        text=text[fullest.card.start : fullest.card.end][:_TEXT],
    )
