"""Read the files of classifier/knowledge/places."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent.parent / "knowledge" / "places"


def rows(pattern: str, columns: int) -> Iterator[list[str]]:
    """The rows of every table whose file name fits, without comments and blank lines."""
    for path in sorted(FOLDER.glob(pattern)):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if line.strip() and not line.startswith("#"):
                cells = line.split("\t")
                if len(cells) != columns:
                    raise ValueError(f"{path}, line {number}: expected {columns} columns")
                yield cells


def split(cell: str, separator: str = "|") -> list[str]:
    return [part.strip() for part in cell.split(separator) if part.strip()]


@cache
def settings(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))
