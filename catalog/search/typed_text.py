"""What a traveller typed into one box, and how much of it is not understood yet."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from catalog.search.criteria import LONGEST_QUERY
from catalog.search.vocabulary import FILLER, SIGNS, UNSPACED_FILLER
from classifier.activities import scripts_apart
from travelsite.core.text import UNSPACED, fold, one_line

_TAKEN = "\n"
_MARKS = SIGNS + ".,-"
# A spaced word, or a run of one unspaced script.
_TOKEN = re.compile(
    "[\u0e00-\u0e7f]+|[\u3040-\u309f]+|[\u30a0-\u30ff]+|[\u3400-\u9fff]+|[\uac00-\ud7af]+"
    "|[^\\s$\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+"
)
_HIRAGANA = re.compile("[\u3040-\u309f]{1,2}")  # so short a run is grammar


class Span(NamedTuple):
    start: int
    stop: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.stop and other.start < self.stop


class Token(NamedTuple):
    text: str  # folded
    span: Span


class TypedText:
    """`text`, `plain` and `signed` have the same length, so a span means the same in each."""

    def __init__(self, typed: str) -> None:
        text = one_line(scripts_apart(unicodedata.normalize("NFKC", typed)))
        letters = (x if len(folded := fold(x)) == 1 else folded for x in text[:LONGEST_QUERY])
        self.text = "".join(letters)[:LONGEST_QUERY]  # one character can unfold into many
        self.plain = "".join(map(fold, self.text))  # without what is taken

    @property
    def signed(self) -> str:
        """With the marks that amounts need."""
        pairs = zip(self.text, self.plain, strict=True)
        return "".join(x if x in _MARKS and plain != _TAKEN else plain for x, plain in pairs)

    def take(self, span: Span) -> None:
        taken = _TAKEN * (span.stop - span.start)
        self.plain = self.plain[: span.start] + taken + self.plain[span.stop :]

    def is_free(self, span: Span) -> bool:
        return _TAKEN not in self.plain[span.start : span.stop]

    def at(self, span: Span) -> str:
        return self.text[span.start : span.stop]

    def whole_words(self, span: Span) -> Span:
        """Widened to the edges of the spaced words that it cuts."""
        touched = [unit.span for unit in self.units() if unit.span.overlaps(span)]
        return Span(touched[0].start, touched[-1].stop)

    def units(self) -> list[Token]:
        """The words, and each character of the scripts that do not show where words end."""
        found = []
        for token in _tokens(self.plain):
            if UNSPACED.match(token.text):
                letters = enumerate(token.text, token.span.start)
                found += [Token(letter, Span(at, at + 1)) for at, letter in letters]
            else:
                found.append(token)
        return found

    def telling_words(self) -> list[Token]:
        plain = UNSPACED_FILLER.sub(lambda found: " " * len(found[0]), self.plain)
        return [
            token
            for token in _tokens(plain)
            if token.text not in FILLER and not _HIRAGANA.fullmatch(token.text)
        ]

    def without(self, spans: Iterable[Span]) -> str:
        letters = list(self.text)
        for start, stop in spans:
            letters[start:stop] = " " * (stop - start)
        return one_line("".join(letters)).strip(" ,;")


def _tokens(plain: str) -> list[Token]:
    return [Token(found[0], Span(*found.span())) for found in _TOKEN.finditer(plain)]
