"""The one plain form in which words are compared, and the parts of a page's title."""

import re
import unicodedata
from bisect import bisect_right

# Thai, kana, Chinese characters and Hangul: no space shows where a word or its stem ends.
UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")

# Letters that Unicode does not decompose.
_SPELLINGS = str.maketrans(dict(zip("øłđðþıħə", "olddtiha", strict=True)) | {"æ": "ae", "œ": "oe"})
_ACCENTS = re.compile("[\u0300-\u036f]")
_INVISIBLE = "\u00ad\u2060"  # soft hyphen, word joiner
_NO_LETTERS = re.compile(
    "[\u02b9-\u02ff\ufe00-\ufe0f\u20d0-\u20ff]"
)  # as in Hawaiʻi, and emoji marks
_TITLE_DIVIDER = re.compile(r"\s[-–—·•»/~]\s|[|｜]|::")


class _Folded(dict[int, str]):
    """A table for str.translate that fills as characters are met."""

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, _fold_character(chr(code)))


_FOLDED = _Folded()


def fold(text: str) -> str:
    """Lower case without accents: "Tromsø Straße" gives "tromso strasse".

    Line breaks stay, each currency sign becomes "$", and any other mark becomes a space.
    """
    folded = text.translate(_FOLDED)
    return folded if folded.isascii() else unicodedata.normalize("NFC", folded)


def fold_words(text: str) -> str:
    """The folded words alone, a space apart."""
    return " ".join(fold(text).replace("$", " ").split())


def unfolded_offset(text: str, offset: int) -> int:
    """The position in `text` of the character at `offset` in its folded form."""
    if text.isascii():
        return offset
    return bisect_right(range(1, len(text) + 1), offset, key=lambda end: len(fold(text[:end])))


def one_line(text: str) -> str:
    return " ".join(text.split())


def title_parts(title: str) -> list[str]:
    """There are two in "Sunset kayak | Fjord Paddlers"."""
    return [part for found in _TITLE_DIVIDER.split(title) if (part := found.strip())]


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if character in _INVISIBLE:
        return ""
    if category[0] not in "LMN" or _NO_LETTERS.match(character):
        return "$" if category == "Sc" else "\n" if character == "\n" else " "
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", character).casefold())
    if category == "No":  # ½ and ⑴ decompose to digits and signs
        return re.sub(r"\W", " ", letters)
    return unicodedata.normalize("NFC", letters.translate(_SPELLINGS))
