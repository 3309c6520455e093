"""A booking log, or a batch of searches, as columns of small integers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count, repeat
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from recommender import columns as c
from travelsite.core.text import fold_words

Array = NDArray[Any]
Arrays = dict[str, Array]

UNKNOWN = 0  # the code of an id that is missing or was never seen
MISSING = -1  # a missing number or date
NIGHTS, MONTH, YEAR, WEEK = DATE_FEATURES = ("nights", "month", "year", "week")
_ALIASES = "aliases"


@dataclass(frozen=True)
class Events:
    """Ids are codes, and dates are days since 1970. Clusters are numbered from 0."""

    columns: Arrays
    sizes: Mapping[str, int]  # how many codes each id column has

    def __len__(self) -> int:
        return len(self.columns[c.DESTINATION])

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    @property
    def cluster_count(self) -> int:
        return self.sizes[c.CLUSTER]

    def take(self, rows: Array | slice) -> Self:
        return replace(self, columns={name: x[rows] for name, x in self.columns.items()})

    def having(self, columns: Arrays) -> Self:
        return replace(self, columns=self.columns | columns)

    def numbers(self, name: str) -> Array:
        """A column that describes hotels; NaN where the log does not have it."""
        return self.columns[name] if name in self.columns else np.full(len(self), np.nan, "f4")

    def as_searches(self) -> Self:
        """Without what is known only after the search."""
        kept = {name: x for name, x in self.columns.items() if name not in (c.CLUSTER, c.BOOKED)}
        return replace(self, columns=kept)

    def booking_rows(self) -> Array:
        """The rows to learn to predict: the bookings, or all rows if there are only clicks."""
        rows = np.flatnonzero(self[c.BOOKED])
        return rows if len(rows) else np.arange(len(self))

    def market_column(self) -> str:
        """In a log without markets, destinations take their place."""
        return c.MARKET if self.sizes[c.MARKET] > 1 else c.DESTINATION

    def has_dates(self) -> bool:
        return any((self[name] != MISSING).any() for name in (c.SEARCHED, c.CHECK_IN))

    def days(self) -> Array:
        """When each row happened. A log without dates is taken to be a year in its own order."""
        for name in (c.SEARCHED, c.CHECK_IN):
            if (self[name] != MISSING).any():
                return self[name]
        return np.linspace(0, 365, len(self)).astype(np.int16)

    def people(self) -> Array:
        """A number for each person. A row without a user counts as a person of its own."""
        strangers = np.arange(len(self), dtype=np.int32) + self.sizes[c.USER]
        return np.where(self[c.USER] == UNKNOWN, strangers, self[c.USER])

    def nights(self) -> Array:
        nights = self[c.CHECK_OUT].astype(np.int32) - self[c.CHECK_IN]
        return np.where((self[c.CHECK_IN] == MISSING) | (nights < 0), MISSING, nights)

    def date_features(self) -> Arrays:
        """The paper's four: length of stay, and the month, year and week of arrival."""
        day = np.where(self[c.CHECK_IN] == MISSING, self[c.SEARCHED], self[c.CHECK_IN])
        date = day.astype("datetime64[D]")
        year = date.astype("datetime64[Y]")
        calendar = {
            MONTH: date.astype("datetime64[M]").astype(int) % 12 + 1,
            YEAR: year.astype(int) + 1970,
            WEEK: np.minimum((date - year).astype(int) // 7 + 1, 52),
        }
        known = {name: np.where(day == MISSING, MISSING, x) for name, x in calendar.items()}
        return {name: narrow(x) for name, x in ({NIGHTS: self.nights()} | known).items()}

    def paper_features(self) -> Arrays:
        """What the paper's methods see of a search."""
        return {name: self[name] for name in (*c.IDS, *c.COUNTS, *c.FLAGS)} | self.date_features()


class Codebook:
    """Gives each text id a code. `aliases` leads from folded spellings to destinations' ids."""

    def __init__(
        self, ids: Mapping[str, list[str]], aliases: Mapping[str, str] | None = None
    ) -> None:
        self.ids, self.aliases = ids, aliases or {}
        self.sizes = {name: len(texts) for name, texts in ids.items()}
        self._codes = {name: dict(zip(texts, count())) for name, texts in ids.items()}

    def code(self, name: str, text: str) -> int:
        return self._codes[name].get(text, UNKNOWN)

    def destination(self, text: str, country: str = "") -> str:
        """The id of the destination that the log spells so, or else the text."""
        if text in self._codes[c.DESTINATION]:
            return text
        forms = (fold_words(x) for x in (f"{text} {country}", text))
        return next((self.aliases[x] for x in forms if x in self.aliases), text)

    def encode(self, cells: c.Cells) -> Events:
        """Searches as events. Any column may be absent."""
        size = len(next(iter(cells.values())))
        cells = _with_destinations(
            {name: cells.get(name, [""] * size) for name in c.SEARCH_COLUMNS}
        )
        if self.aliases:
            places = map(cache(self.destination), cells[c.DESTINATION], cells[c.COUNTRY])
            cells[c.DESTINATION] = list(places)
        codes = {
            name: np.fromiter(map(self._codes[name].get, cells[name], repeat(UNKNOWN)), np.int32)
            for name in c.IDS
        }
        return Events(codes | _numbers(cells), self.sizes)

    def to_arrays(self) -> Arrays:
        lists = {**self.ids, _ALIASES: [f"{x}\t{key}" for x, key in self.aliases.items()]}
        return {name: pack_text("\n".join(texts)) for name, texts in lists.items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        ids = {name: unpack_text(text).split("\n") for name, text in arrays.items()}
        pairs = (line.partition("\t") for line in ids.pop(_ALIASES, ()) if line)
        return cls(ids, {alias: key for alias, _, key in pairs})


def encode_log(
    chunks: Iterable[c.Cells], more_destinations: Iterable[str] = (), extras: Sequence[str] = ()
) -> tuple[Events, Codebook]:
    """Encode a whole log, holding only one chunk of it as text. `extras` describe its hotels."""
    ids = [*c.IDS, *(name for name in extras if name in c.HOTEL_TEXTS)]
    codes: dict[str, dict[str, int]] = {x: defaultdict(count().__next__) for x in (*ids, c.CLUSTER)}
    for name in ids:
        codes[name][""]  # takes the code UNKNOWN
    parts: dict[str, list[Array]] = {x: [np.empty(0, np.int8)] for x in (*c.LOG_COLUMNS, *extras)}
    for chunk in chunks:
        cells = _with_destinations(chunk)
        for name, known in codes.items():
            parts[name].append(narrow(np.fromiter(map(known.__getitem__, cells[name]), np.int32)))
        for name, values in _numbers(cells).items():
            parts[name].append(values)
        for name in set(extras).intersection(c.HOTEL_NUMBERS):
            parts[name].append(np.fromiter((float(x or "nan") for x in cells[name]), np.float32))
        # A log that does not tell bookings from clicks is a log of bookings.
        parts[c.BOOKED].append((_integers(cells[c.BOOKED]) != 0).astype(np.int8))
    for destination in more_destinations:
        codes[c.DESTINATION][destination]
    codebook = Codebook({name: list(known) for name, known in codes.items()})
    columns = {name: np.concatenate(parts.pop(name)) for name in list(parts)}
    return Events(columns, codebook.sizes), codebook


def narrow(values: Array) -> Array:
    """The same integers in the smallest signed type: this is what lets a huge log fit in memory."""
    return values.astype(np.min_scalar_type(-int(np.abs(values).max(initial=0)) - 1))


def pack_text(text: str) -> Array:
    return np.frombuffer(text.encode(), np.uint8)


def unpack_text(packed: Array) -> str:
    return packed.tobytes().decode()


def nested(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}.{name}": values for name, values in arrays.items()}


def part(prefix: str, arrays: Arrays) -> Arrays:
    """The opposite of `nested`."""
    start = f"{prefix}."
    return {name.removeprefix(start): x for name, x in arrays.items() if name.startswith(start)}


def _with_destinations(cells: c.Cells) -> c.Cells:
    if all(cells[c.DESTINATION]):
        return cells
    keys = map(c.destination_key, cells[c.DESTINATION], cells[c.MARKET])
    return cells | {c.DESTINATION: list(keys)}


def _numbers(cells: c.Cells) -> Arrays:
    numbers = {name: _integers(cells[name]) for name in (*c.COUNTS, *c.FLAGS)}
    for name in c.DATES:
        dates = np.array(cells[name], "datetime64[s]").astype("datetime64[D]")
        numbers[name] = narrow(np.where(np.isnat(dates), MISSING, dates.astype(np.int64)))
    return numbers


def _integers(texts: list[str]) -> Array:
    values = {text: int(text) if text else MISSING for text in set(texts)}
    return narrow(np.fromiter(map(values.__getitem__, texts), np.int32))
