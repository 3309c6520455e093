"""How much a text's words resemble each topic's example texts. It speaks where no phrase does."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from classifier.topics.knowledge import Topic
from classifier.topics.stems import count_stems
from travelsite.core.text import fold

_MOST_TOPICS = 3  # a word that more topics use tells none of them apart


class Resemblance:
    def __init__(self, topics: Mapping[str, Topic], common_words: Collection[str]) -> None:
        ignored = count_stems(" ".join(common_words))
        users: defaultdict[str, list[str]] = defaultdict(list)
        for name, topic in topics.items():
            for stem in count_stems(fold(" ".join(topic.examples))):
                users[stem].append(name)
        self._users = {
            stem: names
            for stem, names in users.items()
            if len(names) <= _MOST_TOPICS and len(stem) > 1 and stem not in ignored
        }

    def scores(self, stems: Counter[str]) -> dict[str, float]:
        """The words shared with each topic, each split among its users, for the text's length."""
        shared: defaultdict[str, float] = defaultdict(float)
        for stem in stems:
            for name in (names := self._users.get(stem, ())):
                shared[name] += 1 / len(names)
        return {name: count / math.sqrt(len(stems)) for name, count in shared.items()}

    def word_weights(self, stems: Iterable[str], topic: str) -> dict[str, float]:
        shared = (stem for stem in stems if topic in self._users.get(stem, ()))
        return {stem: 1 / len(self._users[stem]) for stem in shared}
