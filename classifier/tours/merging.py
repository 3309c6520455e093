"""Join the sightings of one tour: its card, its page, its markup and its row in a price list."""

from collections import Counter, defaultdict
from functools import lru_cache

from classifier.tags import FoundTour
from classifier.tours.money import Price
from classifier.tours.names import Name, read_name
from classifier.tours.sightings import Sighting, Source, page_key
from classifier.tours.trimming import trimmed
from classifier.tours.words import kinds_in

_MAX_RIVALS = 20  # tours of one price that a name is compared with

Group = list[Sighting]


def merge(sightings: list[Sighting]) -> list[FoundTour]:
    _name_by_section(sightings)
    _forget_shared_links(sightings)
    believed = [kept for group in _group(sightings) if (kept := _believed(group))]
    groups = _join_longer_names(believed)
    names = [_best_name(group) for group in groups]
    short = [trimmed(name) for name in names]
    # "Reef trip (2 hours)" keeps its tail where there is also a "Reef trip (4 hours)".
    uses = Counter(map(str.casefold, short))
    return [
        _tour(group, brief if uses[brief.casefold()] == 1 else name)
        for group, name, brief in zip(groups, names, short, strict=True)
    ]


def _name_by_section(sightings: list[Sighting]) -> None:
    """A name that has another price under each heading needs that heading.

    "Half day" under "Inshore" and under "Offshore" is two tours; "Budget" under two is a fare.
    """
    alike: dict[tuple[str, str], list[tuple[Sighting, Name]]] = defaultdict(list)
    for x in sightings:
        if x.price and x.section and x.section.is_fit and not x.link:
            if x.name.is_only_duration:
                alike["", x.name.key].append((x, x.section))
            elif not (x.name.strength or x.section.is_plural):
                alike[x.page, x.name.key].append((x, x.section))
    first_fares: dict[Name, Sighting] = {}
    for group in alike.values():
        if len({x.price for x, _ in group}) > 1 and len({title for _, title in group}) > 1:
            for x, title in group:
                if x.name.is_only_duration:
                    x.name = read_name(f"{title.text}: {x.name.text}")
                else:
                    x.name = title
                    x.price = first_fares.setdefault(title, x).price


def _forget_shared_links(sightings: list[Sighting]) -> None:
    """A page that several tours of one list lead to is the page of none of them."""
    tours: dict[tuple[str, Source, str], set[object]] = defaultdict(set)
    for sighting in sightings:
        # Markup often describes one tour twice under two names, so there the price tells.
        told_by = sighting.price if sighting.source == Source.MARKUP else sighting.name.key
        if told_by and sighting.sure:
            tours[sighting.page, sighting.source, page_key(sighting.link)].add(told_by)
    shared = {link for (_, _, link), different in tours.items() if len(different) > 1}
    for sighting in sightings:
        if sighting.link and sighting.source != Source.PAGE and page_key(sighting.link) in shared:
            sighting.shared_link, sighting.link = sighting.link, ""


def _group(sightings: list[Sighting]) -> list[Group]:
    groups: list[Group] = []
    by_link: dict[str, Group] = {}
    by_name: dict[frozenset[str], list[Group]] = defaultdict(list)
    # Those with a page come first, so that a name can then join any of that page's names.
    for sighting in sorted(sightings, key=lambda sighting: not sighting.link):
        link, words = page_key(sighting.link), _telling_words(sighting.name.key)
        namesakes = by_name[words]
        group = by_link.get(link) or next((x for x in namesakes if _may_join(sighting, x)), None)
        if group is None:
            groups.append(group := [])
        group.append(sighting)
        if len(namesakes) < _MAX_RIVALS and not any(x is group for x in namesakes):
            namesakes.append(group)
        if link:
            by_link.setdefault(link, group)
    return groups


def _may_join(new: Sighting, group: Group) -> bool:
    """Like names at two prices are two tours if each has a page, or one list has both."""
    for old in group[:_MAX_RIVALS] if new.price else ():
        is_neighbour = (old.page, old.source) == (new.page, new.source)
        is_other = old.name.key != new.name.key and (is_neighbour or bool(old.link and new.link))
        if is_other and old.price and old.price != new.price:
            return False
    return True


def _join_longer_names(groups: list[Group]) -> list[Group]:
    """At one price, "Half day" on a card and "Half day reef charter" elsewhere are one tour."""
    kept: list[Group] = []
    by_price: dict[Price, list[Group]] = defaultdict(list)
    for group in groups:
        price = _agreed_price(group)
        rivals = by_price[price] if price else []
        same = [rival for rival in rivals[:_MAX_RIVALS] if _is_same_tour(rival, group)]
        if len(same) == 1:
            same[0].extend(group)
        else:
            rivals.append(group)
            kept.append(group)
    return kept


def _is_same_tour(a: Group, b: Group) -> bool:
    if a[0].link and b[0].link:
        return False
    if {(x.page, x.source) for x in a} & {(x.page, x.source) for x in b}:
        return False  # neighbours in one list
    lefts, rights = ({_telling_words(x.name.key) for x in group[:_MAX_RIVALS]} for group in (a, b))
    return any(left <= right or right <= left for left in lefts for right in rights)


@lru_cache(maxsize=4096)
def _telling_words(key: str) -> frozenset[str]:
    """The same for "04 Days Mikumi Tour" and "Mikumi: the 4-day trip"."""
    words = [word for word in key.split() if not _is_idle(word)] or key.split()
    return frozenset(word.lstrip("0").removesuffix("s") for word in words)


def _is_idle(word: str) -> bool:
    kinds = kinds_in(word)
    return word.isascii() and ("vague" in kinds or ("filler" in kinds and len(word) <= 3))


def _believed(group: Group) -> Group:
    """Nothing, unless a sighting is sure, or a likely card leads to a likely page of its name."""
    page = next((sighting for sighting in group if sighting.source == Source.PAGE), None)
    group = [x for x in group if x.sure or x is page or (page and _agree(x.name, page.name))]
    if any(sighting.sure for sighting in group):
        return group
    is_likely = len(group) > 1 and not any(x.name.is_plural for x in group)
    return group if is_likely else []


def _agree(a: Name, b: Name) -> bool:
    left, right = _telling_words(a.key), _telling_words(b.key)
    return a.key in b.key or 2 * len(left & right) > min(len(left), len(right))


def _best_name(group: Group) -> str:
    """The one under which the site lists the tour; a page's heading may be a mere slogan."""
    group = sorted(group, key=lambda sighting: sighting.source)
    marked = next((x.name for x in group if x.source == Source.MARKUP), None)

    def rank(x: Sighting) -> tuple[bool, ...]:
        is_slogan = x.source == Source.PAGE and marked is not None and not _agree(x.name, marked)
        return is_slogan, x.name.doubtful, x.source != Source.CARD, x.price is None, not x.sure

    best = min(group, key=rank)
    # A card that is a mere signpost often cuts the name short.
    page = next((x.name for x in group if x.source == Source.PAGE), best.name)
    is_cut = best.name.key in page.key and page.key.count(" ") <= 2 * best.name.key.count(" ") + 1
    return page.text if is_cut and best.price is None else best.name.text


def _tour(group: Group, name: str) -> FoundTour:
    group.sort(key=lambda sighting: sighting.source)
    price = _agreed_price(group)
    own_pages = [sighting.link for sighting in group if sighting.source == Source.PAGE]
    links = [sighting.link for sighting in group if sighting.link]
    return FoundTour(
        name=name,
        url=(own_pages or links or [group[0].shared_link or group[0].page])[0],
        summary=next((x.summary for x in sorted(group, key=_is_passing) if x.summary), ""),
        picture=next((sighting.picture for sighting in group if sighting.picture), ""),
        price=price.amount if price else None,
        currency=price.currency if price else None,
        duration_minutes=next((sighting.minutes for sighting in group if sighting.minutes), None),
    )


def _is_passing(sighting: Sighting) -> bool:
    return sighting.source == Source.CARD and not (sighting.price or sighting.minutes)


def _agreed_price(group: Group) -> Price | None:
    """The price that most sightings give. A whole page's is the least sure, and counts half."""
    priced = [(sighting.price, sighting.source) for sighting in group if sighting.price]
    votes: Counter[Price] = Counter()
    for price, source in priced:
        if price.currency == priced[0][0].currency:
            votes[price] += 1 if source == Source.PAGE else 2
    ranked = votes.most_common(2)
    if not ranked or (len(ranked) == 2 and ranked[0][1] == ranked[1][1]):
        return None
    return ranked[0][0]
