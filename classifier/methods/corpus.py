"""Labels to learn from, with their documents read a few at a time, and the ways to split them."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from classifier.documents import Document
from classifier.methods.examples import Example
from classifier.tags import PlaceTag

VERDICT, TYPES, PLACES = FIELDS = ("is_operator", "types", "places")
HELD_OUT_SHARE = 0.3  # as in the paper
LESS_TRUSTED_WEIGHT = 0.3


@dataclass(frozen=True)
class Labelled:
    """A label without its document. None or an empty tuple says nothing about that field."""

    key: int
    group: str  # the same for sites that copy each other
    is_operator: bool | None = None
    types: tuple[str, ...] = ()
    places: tuple[PlaceTag, ...] = ()
    less_trusted: tuple[str, ...] = ()
    site_id: int | None = None
    content_hash: str = ""

    @cached_property
    def fields(self) -> frozenset[str]:
        """Those that it says something about."""
        return frozenset(name for name in FIELDS if getattr(self, name) not in (None, ()))

    def weight(self, field: str) -> float:
        return LESS_TRUSTED_WEIGHT if field in self.less_trusted else 1.0

    def lot(self, draw: str) -> float:
        return lot(draw, self.group)


def lot(draw: str, group: str) -> float:
    """From 0 to 1, by the group alone, so that new labels move no old one across a split."""
    digest = hashlib.blake2b(f"{draw} {group}".encode(), digest_size=6).digest()
    return int.from_bytes(digest) / 2**48


@dataclass(frozen=True)
class Corpus:
    labels: Sequence[Labelled]
    # Leaves out a label whose document has gone in the meantime.
    read: Callable[[Sequence[Labelled]], Iterator[tuple[Labelled, Document]]]

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Iterator[tuple[Labelled, Document]]:
        return self.read(self.labels)

    def where(self, wanted: Callable[[Labelled], object]) -> "Corpus":
        return Corpus([label for label in self.labels if wanted(label)], self.read)

    def about(self, fields: Collection[str]) -> "Corpus":
        return self.where(lambda label: label.fields.intersection(fields))

    def sample(self, size: int) -> "Corpus":
        """A random sample, which holds every smaller one."""
        return Corpus(sorted(self.labels, key=lambda label: label.lot("sample"))[:size], self.read)

    def examples(self, fields: Collection[str]) -> Iterator[Example]:
        """A label that is only partly trusted gives one example for each part."""
        for label, document in self.about(fields):
            said = label.fields.intersection(fields)
            for weight in sorted({label.weight(name) for name in said}):
                values = {x: getattr(label, x) for x in said if label.weight(x) == weight}
                yield Example(document, weight=weight, group=label.group, **values)

    def hold_out(self) -> "Split":
        return self._split(0, HELD_OUT_SHARE)

    def folds(self, count: int) -> list["Split"]:
        return [self._split(fold / count, (fold + 1) / count) for fold in range(count)]

    def _split(self, low: float, high: float) -> "Split":
        held = {label.key for label in self.labels if low <= label.lot("split") < high}
        return Split(self.where(lambda x: x.key not in held), self.where(lambda x: x.key in held))


@dataclass(frozen=True)
class Split:
    training: Corpus
    held_out: Corpus
