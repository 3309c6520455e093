"""Find the knowledge's phrases in text, all of them in one pass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import ahocorasick

from classifier.topics.knowledge import LIKELY, OWN_ROLES, Knowledge, Topic
from travelsite.core.text import UNSPACED

LONGEST_ENDING = 20
_COMMON_LETTERS = " etaoinsrlcdumhpgbfyvwkxjzq\n0123456789$оеаинтсрвлкмдпуяыьгзбчхжшюцщэф"


@dataclass(eq=False, slots=True)
class Cue:
    """A phrase and the topics that it speaks for. A neutral phrase speaks for none."""

    phrase: str
    topics: dict[str, float] = field(default_factory=dict)  # -> strength
    is_offer: bool = False  # it marks what stands beside it as offered, not just mentioned


Hit = tuple[int, int, Cue]  # start, end, what was found


class CueFinder:
    """Finds types' and roles' phrases apart, so that "bike rental" is both cycling and a rental."""

    def __init__(self, types: Mapping[str, Topic], knowledge: Knowledge) -> None:
        type_cues, role_cues = _cues(types, knowledge), _cues(knowledge.roles, knowledge)
        self._automaton = ahocorasick.Automaton()
        # A node's branches are searched one by one, and the root has thousands. Words that never
        # match put the letters of most texts first.
        for letter in _COMMON_LETTERS:
            self._automaton.add_word(letter + "\0", None)
        for spelling in sorted(type_cues | role_cues):
            # Offsets from the match's last character, which leave out the bounding spaces.
            start = 1 - len(spelling) + (spelling[0] == " ")
            end = spelling[-1] != " "
            is_stem = end and not UNSPACED.match(spelling[-1])
            cues = (start, end, is_stem, type_cues.get(spelling), role_cues.get(spelling))
            self._automaton.add_word(spelling, cues)
        self._automaton.make_automaton()

    def find(self, folded: str) -> tuple[list[Hit], list[Hit]]:
        """Hits for types and hits for roles, in a text that starts and ends with a space."""
        types: list[Hit] = []
        roles: list[Hit] = []
        for last, (start, end, is_stem, type_cue, role_cue) in self._automaton.iter(folded):
            if is_stem:  # it stands for its whole word
                end = max(end, folded.find(" ", last, last + LONGEST_ENDING) - last)
            if type_cue:
                types.append((last + start, last + end, type_cue))
            if role_cue:
                roles.append((last + start, last + end, role_cue))
        return _longest(types), _longest(roles)


def _longest(hits: list[Hit]) -> list[Hit]:
    """Hits arrive by their end. A phrase hides those inside it: "jet ski" is not skiing."""
    kept: list[Hit] = []
    for hit in hits:
        while kept and kept[-1][0] >= hit[0]:
            kept.pop()
        if not kept or kept[-1][1] < hit[1]:
            kept.append(hit)
    return kept


def _cues(topics: Mapping[str, Topic], knowledge: Knowledge) -> dict[str, Cue]:
    """By spelling. A phrase's spellings share one cue, unless they mean different things."""
    meanings: dict[str, Sequence[tuple[str, float]]] = dict.fromkeys(knowledge.neutral, ())
    for name, topic in topics.items():
        for spelling, strength in topic.spellings.items():
            meanings[spelling] = (*meanings.get(spelling, ()), (name, strength))
    shared: dict[object, Cue] = {}
    cues = {}
    for spelling, meaning in meanings.items():
        key = (knowledge.phrase_of.get(spelling, spelling), meaning)
        if key not in shared:
            is_offer = any(name in OWN_ROLES and strength >= LIKELY for name, strength in meaning)
            shared[key] = Cue(key[0].strip(), dict(meaning), is_offer)
        cues[spelling] = shared[key]
    return cues
