"""Find the columns of a file: by their headings, or as the user has mapped them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from recommender.ingest.errors import AdvisedError
from recommender.ingest.fields import Fields
from recommender.ingest.headings import Samples, heading_forms, known_forms, recognise
from travelsite.core.errors import InputError
from travelsite.core.files.sources import Source
from travelsite.core.files.tables import Row, Table, column_name, read_tables

SAMPLE_ROWS = 1_000
_HEADER_ROWS = 200

# For each of our fields, the file's columns that hold it. Several are joined with spaces.
ColumnMapping = Mapping[str, list[str]]


@dataclass(frozen=True)
class FileOptions:
    """What the user says of a file."""

    mapping: ColumnMapping = field(default_factory=dict)
    ignored: Collection[str] = ()  # columns that are not to be recognised
    date_order: str = ""


@dataclass(frozen=True)
class FileLayout:
    table: Table
    header: Row  # as the file spells it
    names: list[str]  # of its columns, each different
    samples: Samples
    mapping: ColumnMapping

    @property
    def positions(self) -> dict[str, list[int]]:
        return {ours: list(map(self.names.index, x)) for ours, x in self.mapping.items()}

    def heading(self, ours: str) -> str:
        """What the file calls a field."""
        return "+".join(self.header.cells[x] for x in self.positions.get(ours, ())) or ours

    def unused_headings(self) -> list[str]:
        used = {name for names in self.mapping.values() for name in names}
        pairs = zip(self.names, self.header.cells, strict=True)
        return [heading for name, heading in pairs if heading and name not in used]

    def require(self, *alternatives: str, advice: str = "") -> None:
        if self.mapping.keys().isdisjoint(alternatives):
            option = f"--column {alternatives[0]}=YOUR_COLUMN"
            raise AdvisedError(
                f"{self.table.name}, line {self.header.line}: no column is named "
                f"{' or '.join(alternatives)}.",
                advice or f"If your file calls it something else, map it: {option}",
            )


def parse_mapping(pairs: Iterable[str], allowed: Collection[str]) -> dict[str, list[str]]:
    """Read `OURS=THEIRS`, where THEIRS may be `YEAR+MONTH+DAY`."""
    mapping = {}
    for pair in pairs:
        ours, _, theirs = pair.partition("=")
        names = [column_name(name) for name in theirs.split("+")]
        if column_name(ours) not in allowed or not all(names):
            raise InputError(
                f"The column mapping {pair!r} is not NAME=YOUR_COLUMN with one of these names: "
                f"{', '.join(allowed)}"
            )
        mapping[column_name(ours)] = names
    return mapping


def find_layout(source: Source, fields: Fields, options: FileOptions) -> FileLayout:
    """Of a text file, or of the sheet of a workbook that holds the most fields."""
    layouts, errors = [], []
    for table in read_tables(source):
        try:
            layouts.append(_layout(table, fields, options))
        except InputError as error:
            errors.append(error)
    if not layouts:
        raise errors[0] if errors else InputError(f"{source.name}: the file is empty")
    layouts.sort(key=lambda layout: -len(layout.mapping))
    if len(layouts) > 1 and len(layouts[0].mapping) == len(layouts[1].mapping) > 0:
        raise InputError(f"{source.name}: several sheets have these columns; save each on its own")
    return layouts[0]


def _layout(table: Table, fields: Fields, options: FileOptions) -> FileLayout:
    rows = list(islice(table.rows(), SAMPLE_ROWS))
    if not rows:
        raise InputError(f"{table.name}: the file is empty")
    mapped = {name for names in options.mapping.values() for name in names}
    header = _header(rows[:_HEADER_ROWS], known_forms(fields), mapped | set(options.ignored))
    names, where = _names(header.cells), f"{table.name}, line {header.line}"
    for name in sorted(mapped.union(options.ignored).difference(names)):
        raise InputError(
            f"{where}: no column is named {name}; the file has {', '.join(names[:50])}"
        )
    for name, count in Counter(map(column_name, header.cells)).items():
        if count > 1 and name in fields.keys() - options.mapping.keys() - set(options.ignored):
            raise InputError(f"{where}: two columns are named {name}")
    body = [cells + [""] * (len(names) - len(cells)) for line, cells in rows if line > header.line]
    samples = {name: [cells[n] for cells in body] for n, name in enumerate(names)}
    headings = {x: y for x, y in zip(names, header.cells, strict=True) if x not in options.ignored}
    return FileLayout(
        table, header, names, samples, recognise(fields, headings, samples, options.mapping)
    )


def _header(rows: Sequence[Row], known: set[str], named: set[str]) -> Row:
    """The row with the most known headings, or else the first that is about as full as any."""
    fullest = max(sum(map(bool, row.cells)) for row in rows)

    def likeness(row: Row) -> tuple[int, int, bool]:
        cells = {cell for cell in row.cells if 0 < len(cell) < 100}
        return (
            len(named.intersection(_names(row.cells))),
            sum(not known.isdisjoint(heading_forms(cell)) for cell in cells),
            2 * len(cells) > fullest,
        )

    # A value such as "Hotel" or "Location" does not make a header of a row below a full one.
    first_full = next((n for n, row in enumerate(rows) if likeness(row)[2]), 0)
    best = max(rows, key=likeness)
    mapped, recognised, _ = likeness(best)
    return best if mapped or recognised > 1 else rows[first_full]


def _names(headings: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, heading in enumerate(headings, 1):
        name = column_name(heading) or f"column_{number}"
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)
