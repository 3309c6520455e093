"""The places that a whole name may mean, as people write it in a file: "Naples, Fla."."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifier.places.gazetteer import LONGEST_QUERY, Gazetteer
from classifier.places.rows import COUNTRY, contains
from classifier.places.words import name_keys
from classifier.tags import PlaceTag
from travelsite.core.text import fold_words

_MOST_WORDS_OF_AN_AREA = 3


class Namesake(NamedTuple):
    place: PlaceTag
    fame: float  # under this name


def namesakes(gazetteer: Gazetteer, text: str) -> list[Namesake]:
    """Best known first. Regions or a country may follow the name; none is ever completed."""
    if len(text) > LONGEST_QUERY:
        return []
    name, *areas = re.split("[,(]", text.replace(")", ""))
    words = name.split()
    readings = [(name, areas), (text, [])]
    readings += [
        (" ".join(words[:-size]), [" ".join(words[-size:]), *areas])
        for size in range(1, min(len(words), _MOST_WORDS_OF_AN_AREA + 1))
    ]
    return next(filter(None, (_within(gazetteer, *reading) for reading in readings)), [])


def _within(gazetteer: Gazetteer, name: str, areas: Sequence[str]) -> list[Namesake]:
    _, rows, fames = gazetteer.names.meanings(name_keys([name]))
    for area in filter(fold_words, areas):
        inside = _lie_in(gazetteer, gazetteer.places[rows], area.strip())
        rows, fames = rows[inside], fames[inside]
    return list(map(Namesake, map(gazetteer.place, rows), fames.tolist()))


def _lie_in(gazetteer: Gazetteer, places: NDArray[Any], area: str) -> NDArray[np.bool_]:
    """By the area's name, code or abbreviation."""
    letters = fold_words(area).replace(" ", "")
    named = gazetteer.places[gazetteer.meanings([area, letters])[1]]
    inside: NDArray[np.bool_] = contains(named, places).sum(axis=0) > 0
    inside |= np.isin(places["country"], named["country"][named["level"] == COUNTRY])
    inside |= places["country"] == letters.upper().encode()
    return inside
