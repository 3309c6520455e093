"""Options that several of the recommender's commands take."""

from argparse import ArgumentParser

from recommender.ingest.dates import DATE_ORDERS
from recommender.methods import DEFAULT_METHOD, METHODS


def add_file(parser: ArgumentParser, dates: bool = False) -> None:
    parser.add_argument("file", help="a path or an address; plain, gzipped or zipped")
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="NAME=YOUR_COLUMN",
        help="where the file has a column under another name; may be repeated",
    )
    if dates:
        parser.add_argument(
            "--date-order", choices=DATE_ORDERS, default="", help="for dates such as 8/11/2014"
        )


def add_method(parser: ArgumentParser) -> None:
    parser.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD)
