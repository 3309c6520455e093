"""Options that several of the recommender's commands take."""

from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from recommender.ingest.dates import DATE_ORDERS
from recommender.ingest.errors import AdvisedError
from recommender.ingest.fields import Fields
from recommender.ingest.layout import FileOptions, parse_mapping
from recommender.methods import DEFAULT_METHOD, METHODS
from travelsite.core.errors import InputError
from travelsite.core.files.tables import column_name


def add_file(parser: ArgumentParser, dates: bool = False) -> None:
    parser.add_argument("file", help="a path or an address; plain, gzipped or zipped")
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="NAME=YOUR_COLUMN",
        help="where a column is not recognised by its heading; may be repeated",
    )
    parser.add_argument(
        "--ignore",
        action="append",
        default=[],
        metavar="YOUR_COLUMN",
        help="leave out a column that would be recognised; may be repeated",
    )
    if dates:
        parser.add_argument(
            "--date-order", choices=DATE_ORDERS, default="", help="for dates such as 8/11/2014"
        )


def add_method(parser: ArgumentParser) -> None:
    parser.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD)


@contextmanager
def file_options(options: Mapping[str, Any], fields: Fields) -> Iterator[FileOptions]:
    """Those of `add_file`. An error in the block is told with the option that would help."""
    mapping, ignored = parse_mapping(options["column"], fields), map(column_name, options["ignore"])
    try:
        yield FileOptions(mapping, list(ignored), options.get("date_order", ""))
    except AdvisedError as error:
        raise InputError(f"{error} {error.advice}") from error
