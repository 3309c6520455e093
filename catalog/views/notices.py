"""What the results page says of a search: its heading, and what could not be met."""

from collections.abc import Iterator

from catalog.search.query import ActivityWish, LengthWish, PlaceWish, Wish, WordWish
from catalog.search.results import Search
from catalog.search.selection import FURTHER_KM, Relaxed


def heading(search: Search) -> str:
    """Of the results as they are, so without what was relaxed."""
    relaxed = search.relaxed if search.total else {}
    met = [wish for wish in search.query.wishes if wish not in relaxed]
    subjects = [x for x in met if isinstance(x, ActivityWish) and not x.activity.is_extra]
    names = [x.label for x in subjects if not x.is_excluded]
    if len(slugs := search.criteria.type) == 1 and (kind := search.types.find(slugs[0])):
        names = names or [kind.name]
    names = names or [
        x.length.heading for x in met if isinstance(x, LengthWish) and x.length.heading
    ]
    text = " · ".join(names[:2]) or search.kind.capitalize()
    if words := " ".join(x.typed for x in met if isinstance(x, WordWish)):
        text += f" for “{words}”"
    place = search.query.place
    if place and place.area and relaxed.get(place) != "dropped":
        text += f" {'near' if place.km or place in relaxed else 'in'} {place.label}"
    return text if search.conditions else f"All {search.kind}"


def notices(search: Search) -> Iterator[str]:
    for typed, meant in search.query.corrected.items():
        yield f"Nothing says “{typed}”, so we looked for “{meant}”."
    if (where := search.criteria.near) and not search.query.place:
        yield f"We know no place called “{where}”, so we looked for it in the descriptions."
    if search.total:
        yield from (_relaxed(wish, how, search) for wish, how in search.relaxed.items())


def _relaxed(wish: Wish, how: Relaxed, search: Search) -> str:
    if isinstance(wish, PlaceWish):
        return {
            "loosened": f"No tour is listed at {wish.label} itself, so these are the closest.",
            "widened": f"Nothing fits at {wish.label}, so we looked {FURTHER_KM} km further.",
            "dropped": f"Nothing is listed at {wish.label}, so these are elsewhere.",
        }[how]
    none = "No tour" if len(search.query.wishes) == 1 else "None of these tours"
    if how == "dropped":
        return f"No tour fits “{wish.typed}” as well as the rest, so we left that out."
    if isinstance(wish, LengthWish):
        return f"No tour is known to fit “{wish.typed}”. These do not say how long they take."
    if isinstance(wish, ActivityWish | WordWish) and wish.types:
        return f"{none} says “{wish.typed}”, so we looked under {search.types.name(wish.types[0])}."
    return f"{none} says “{wish.typed}”, so these are the closest."
