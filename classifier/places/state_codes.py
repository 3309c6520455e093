"""Read a state's abbreviation after a town: Portland, OR; Portland, Me.; Bonito/MS."""

import re

import numpy as np

from classifier.places.gazetteer import Gazetteer
from classifier.places.rows import contains
from classifier.places.words import CAPITAL, Words

_DIVIDER = re.compile(r"(?:,| ?[/(]| [-–]) ?$")
_POSTCODE = re.compile(r"\W{1,4}(?:\d{4,5}\b|[A-Z]\d[A-Z])")
_CLAUSE_END = re.compile(r" {0,3}(?:[^\w\s]|\n|$)")


def read_state_code(
    text: str, words: Words, at: int, town: np.uint64 | None, gazetteer: Gazetteer
) -> tuple[bool, list[int]]:
    """Whether word `at` stands for a state, and the rows of the town and state if they fit.

    `town` is the key of the known name just before it. Most codes are words too: DE, OR, Me.
    """
    if not at or words.kind[at - 1] != CAPITAL:
        return False, []
    start, end = words.start[at], words.start[at] + words.length[at]
    gap = text[words.start[at - 1] + words.length[at - 1] : start]
    is_parted, ends_clause = bool(_DIVIDER.search(gap)), bool(_CLAUSE_END.match(text, end))
    has_postcode = bool(_POSTCODE.match(text, end))
    is_dotted = text[start + 1] == "."
    stands_out = words.ends_in_capital[at] and (is_dotted or not words.ends_in_capital[at - 1])
    is_set_off = has_postcode or (is_parted and (ends_clause or is_dotted))
    if "\n" in gap or not (stands_out or is_set_off):
        return False, []
    if town is not None:
        towns, states = (gazetteer.names.meanings(np.array([x]))[1] for x in (town, words.keys[at]))
        holds = contains(gazetteer.places[states], gazetteer.places[towns])
        if holds.any():  # of several in one state, the best known
            state, inner = np.nonzero(holds)
            best = np.unique(state, return_index=True)[1]
            return True, [*states[state[best]].tolist(), *towns[inner[best]].tolist()]
    # A village that the gazetteer lacks. After a known town it is a country's code: Berlin, DE.
    is_unknown = town is None and is_set_off
    return bool(words.ends_in_capital[at] and (has_postcode or is_unknown)), []
