"""Find the columns of a file: by their usual names, or through the user's mapping."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from travelsite.core.errors import InputError
from travelsite.core.files.sources import Source
from travelsite.core.files.tables import Row, Table, column_name, read_tables

# For each of our columns, the file's columns that hold it. Several are joined with spaces.
ColumnMapping = Mapping[str, list[str]]


@dataclass(frozen=True)
class Layout:
    table: Table
    header: Row
    positions: dict[str, list[int]]

    def require(self, *alternatives: str, hint: str = "") -> None:
        if self.positions.keys().isdisjoint(alternatives):
            raise InputError(
                f"{self.table.name}, line {self.header.line}: no column is named "
                f"{' or '.join(alternatives)}. {hint or _advice(alternatives[0])}"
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


def find_layouts(source: Source, columns: Collection[str], mapping: ColumnMapping) -> list[Layout]:
    """The layout of a text file, or of each sheet of a workbook that has any of the columns."""
    wanted = {name: mapping.get(name, [name]) for name in columns}
    known = {name for names in wanted.values() for name in names}
    layouts, errors = [], []
    for table in read_tables(source):
        try:
            layouts.append(_layout(table, table.header(known), wanted, mapping))
        except InputError as error:
            errors.append(f"{error}. {_advice('NAME')}" if "header" in str(error) else str(error))
    if not layouts:
        raise InputError(errors[0] if errors else f"{source.name}: the file is empty")
    return layouts


def find_layout(source: Source, columns: Collection[str], mapping: ColumnMapping) -> Layout:
    """The one table that names the most columns."""
    layouts = sorted(find_layouts(source, columns, mapping), key=lambda x: -len(x.positions))
    if len(layouts) > 1 and len(layouts[0].positions) == len(layouts[1].positions):
        raise InputError(f"{source.name}: several sheets have these columns; save each on its own")
    return layouts[0]


def _layout(table: Table, header: Row, wanted: ColumnMapping, mapping: ColumnMapping) -> Layout:
    for name in (name for names in mapping.values() for name in names):
        if name not in header.cells:
            raise InputError(
                f"{table.name}, line {header.line}: no column is named {name}; "
                f"the file has {', '.join(filter(None, header.cells[:50]))}"
            )
    positions = {
        ours: [header.cells.index(name) for name in names]
        for ours, names in wanted.items()
        if names[0] in header.cells
    }
    return Layout(table, header, positions)


def _advice(name: str) -> str:
    return f"If your file calls it something else, map it: --column {name}=YOUR_COLUMN"
