"""Read and check a whole label file, before anything is stored."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, TypeGuard, cast

from classifier.labels.files.cells import items_of, quoted, says_nothing
from classifier.labels.files.places import MisplacedError, PlaceReader, place_items
from classifier.labels.store import FIELDS, MOST_PLACES
from classifier.models import Statement
from classifier.records import (
    LabelValues,
    label_place,
)
from classifier.taggers import gazetteer
from classifier.text_files import TextRow, clean_text, read_records
from classifier.topics.types import TypeDefinition
from classifier.tour_types import TourTypes
from crawler.urls.normalize import site_key
from crawler.urls.typed import read_address
from travelsite.core.errors import InputError
from travelsite.core.files.formulas import unguarded
from travelsite.core.files.sources import Source
from travelsite.core.files.tables import column_name

LONGEST_TEXT = 100_000
MOST_PROBLEMS = 10  # that one message lists
_MOST_MISPLACED = 0.01  # of the rows
_OTHER_NAMES = {
    "url": "website site link",
    "text": "description",
    "is_operator": "operator tour_operator",
    "types": "type tour_type tour_types",
    "places": "place destination destinations",
    "lat": "latitude",
    "lon": "longitude lng",
    "country": "",
    "less_trusted": "",
    "type_definitions": "",
    "made_at": "",
}
COLUMNS = {name: own for own, others in _OTHER_NAMES.items() for name in (own, *others.split())}
# Spreadsheets save TRUE and FALSE in their own language.
_YES = "true t yes y 1 1.0 x ja wahr oui vrai sí si verdadero vero sim verdadeiro waar да истина"
_NO = "false f no n 0 0.0 nein falsch non faux falso não nee onwaar нет ложь"
_VERDICTS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_SLUG = re.compile(r"[-a-zA-Z0-9_]{1,50}")


class Revision(LabelValues):
    less_trusted: list[str]
    source: str
    origin: str
    author: str
    content_hash: str
    made_at: datetime


@dataclass
class LabelEntry:
    """All that a file says of one site or text."""

    url: str = ""
    text: str = ""
    values: LabelValues = field(default_factory=LabelValues)  # only the fields that say something
    less_trusted: set[str] = field(default_factory=set)
    history: list[Revision] = field(default_factory=list)  # of an exported label, oldest first
    made_at: datetime | None = None  # when an exported label had last been changed

    @property
    def key(self) -> str:
        return site_key(self.url) if self.url else text_hash(self.text)

    def absorb(self, later: "LabelEntry") -> None:
        """A later row wins, unless only the earlier one is trusted."""
        self.made_at = later.made_at
        for name, value in later.values.items():
            if name not in later.less_trusted:
                self.less_trusted.discard(name)
            elif name in self.values and name not in self.less_trusted:
                continue
            else:
                self.less_trusted.add(name)
            self.values |= cast(LabelValues, {name: value})


def text_hash(text: str) -> str:
    """Blind to spacing, which spreadsheets change."""
    return hashlib.blake2b(" ".join(text.split()).encode(), digest_size=16).hexdigest()


class LabelFile:
    """Raises InputError with the line and the cause of each of the first bad rows."""

    def __init__(
        self, source: Source, less_trusted: bool, is_restoring: bool, takes_types: bool
    ) -> None:
        self.rows = self.blank = 0
        self.entries: list[LabelEntry] = []
        self.types: dict[str, TypeDefinition] = {}  # that the file defines, by slug
        self.places = PlaceReader(gazetteer())
        self._less_trusted, self._is_restoring = less_trusted, is_restoring
        self._takes_types = takes_types
        types = TourTypes().definitions
        self._slugs = {column_name(x.name): x.slug for x in types}
        self._slugs |= {column_name(old): x.slug for x in types for old in x.formerly}
        self._slugs |= {column_name(x.slug): x.slug for x in types}

        problems, misplaced = [], []
        for record in read_records(source, COLUMNS):
            self.rows += 1
            try:
                self._read(record)
            except MisplacedError as error:
                misplaced.append((record.where, error))
            except ValueError as error:
                problems.append(f"{record.where}: {error}")
                if len(problems) == MOST_PROBLEMS:
                    break
        # A long file may well have a disputed border or a slip in it; many such rows are a fault.
        if problems or len(misplaced) > _MOST_MISPLACED * self.rows:
            problems += [f"{where}: {error}" for where, error in misplaced[:MOST_PROBLEMS]]
        self.places.guesses[:0] = [f"{where} is left out: {error}." for where, error in misplaced]
        if not self.rows:
            problems.append(f"{source.name}: the file has no labels")
        elif not (self.entries or problems):
            problems.append(f"{source.name}: no row gives any of {', '.join(FIELDS)}")
        if problems:
            raise InputError("\n".join(["Nothing was imported.", *problems]))

    def _read(self, record: TextRow) -> None:
        row = record.values
        if record.is_cells:
            row = {name: unguarded(cell) for name, cell in row.items()}
        if self._takes_types:
            for definition in items_of(row.get("type_definitions"), ";"):
                self._define_type(definition)
        values = {name: x for name, x in self._values(row).items() if x is not None and x != []}
        doubted = FIELDS if self._less_trusted else _less_trusted(row)
        entry = LabelEntry(values=cast(LabelValues, values), less_trusted=values.keys() & doubted)
        if self._is_restoring and _is_history(history := row.get("history")):
            entry.history = [self._revision(revision) for revision in history]
        if not (values or entry.history):
            self.blank += 1
            return
        entry.url, entry.text = _subject(row)
        entry.made_at = _moment(row.get("made_at"))
        self.entries.append(entry)

    def _values(self, row: Mapping[str, Any]) -> LabelValues:
        places = place_items(row.get("places"))
        beside = {key: row[key] for key in ("lat", "lon") if not says_nothing(row.get(key))}
        if len(places) == 1 and isinstance(places[0], str) and (beside or row.get("country")):
            places = [beside | {"name": places[0], "country": row.get("country")}]
        elif beside and not places:
            places = [beside | {"country": row.get("country")}]
        if len(places) > MOST_PLACES:
            raise ValueError(f"a label takes at most {MOST_PLACES} places, not {len(places):,}")
        return {
            "is_operator": _verdict(row.get("is_operator")),
            "types": self._types(row.get("types")),
            "places": [label_place(x) for x in dict.fromkeys(map(self.places.read, places))],
        }

    def _types(self, given: object) -> list[str]:
        slugs = []
        for item in items_of(given, ";|"):
            if not isinstance(item, str):
                raise ValueError(f"a type is a slug or a name, not {quoted(item)}")
            names = [item] if column_name(item) in self._slugs else items_of(item, ",/")
            for name in map(str, names):
                if column_name(name) not in self._slugs:
                    known = ", ".join(sorted(set(self._slugs.values())))
                    raise ValueError(f"there is no tour type {quoted(name)}; there are {known}")
                slugs.append(self._slugs[column_name(name)])
        return list(dict.fromkeys(slugs))

    def _define_type(self, given: object) -> None:
        match given:
            case {
                "slug": str(slug),
                "name": str(name),
                "description": str(description),
                **rest,
            } if _SLUG.fullmatch(slug) and 0 < len(name) <= 80:
                formerly = tuple(map(str, items_of(rest.get("formerly"), ";")))
                if not all(map(_SLUG.fullmatch, formerly)):
                    raise ValueError("a type's former names must be slugs")
                name, description = clean_text(name), clean_text(description)
                self.types[slug] = TypeDefinition(slug, name, description, formerly)
                for known in (slug, name, *formerly):
                    self._slugs.setdefault(column_name(known), slug)
            case _:
                raise ValueError("a type definition needs a slug, a name and a description")

    def _revision(self, given: Mapping[str, Any]) -> Revision:
        def text(name: str) -> str:
            return clean_text(str(given.get(name) or ""))

        if given.get("source") not in Statement.Source.values:
            raise ValueError(f"a revision's source is one of {', '.join(Statement.Source.values)}")
        made_at = datetime.fromisoformat(str(given.get("made_at")))
        if not made_at.tzinfo or not 1970 < made_at.year < 9000:
            raise ValueError("a revision's made_at needs a time zone and a plausible year")
        return Revision(
            **self._values(given),
            less_trusted=_less_trusted(given),
            source=given["source"],
            origin=text("origin")[:200],
            author=text("author")[:150],
            content_hash=text("content_hash")[:32],
            made_at=made_at,
        )


def _is_history(value: object) -> TypeGuard[list[Mapping[str, Any]]]:
    """Another program's field of the same name is ignored, like any other."""
    return isinstance(value, list) and all(isinstance(x, dict) and "made_at" in x for x in value)


def _moment(value: object) -> datetime | None:
    """Another program's field of the same name is ignored."""
    try:
        moment = datetime.fromisoformat(str(value))
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC) if 1970 < moment.year < 9000 else None


def _subject(row: Mapping[str, Any]) -> tuple[str, str]:
    url, text = row.get("url"), row.get("text")
    if not says_nothing(url):
        try:
            return read_address(clean_text(str(url))), ""
        except ValueError as error:
            raise ValueError(f"the url {quoted(url)}: {error}") from error
    if not (isinstance(text, str) and (text := clean_text(text))):
        raise ValueError("a label needs a url or a text")
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"the text is longer than {LONGEST_TEXT:,} characters")
    return "", text


def _verdict(value: object) -> bool | None:
    if says_nothing(value):
        return None
    if (word := str(value).strip().casefold()) not in _VERDICTS:
        raise ValueError(f"is_operator must be true or false, not {quoted(value)}")
    return _VERDICTS[word]


def _less_trusted(row: Mapping[str, Any]) -> list[str]:
    given = row.get("less_trusted")
    if (word := str(given).casefold()) in _VERDICTS:
        return list(FIELDS) if _VERDICTS[word] else []
    names = items_of(given, ";|,")
    if wrong := [name for name in names if name not in FIELDS]:
        raise ValueError(f"less_trusted lists some of {', '.join(FIELDS)}, not {quoted(wrong[0])}")
    return names
