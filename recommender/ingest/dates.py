"""Dates and times as people write them. The order of day and month is never guessed."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time
from functools import cache, lru_cache

from recommender.ingest.errors import AdvisedError
from recommender.ingest.values import is_missing

DATE_ORDERS = ("day-first", "month-first")
_YEARS = range(1970, 2100)
_LONGEST = 60
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d\d?)[-/. ](\d\d?)")
_MONTH_NAME = re.compile(r"[a-z]{3}", re.IGNORECASE)
_DAY_NUMBER = re.compile(r"\d{5}([.,]\d+)?")  # its epoch differs between programs
_TIME = re.compile(r"[ T,]+(\d\d?:\d\d.*)")


class Dates:
    """Cleans dates to ISO text. `find_order` is called once, when a date first needs it."""

    def __init__(self, find_order: Callable[[], str]) -> None:
        self._order = cache(find_order)
        self._date = lru_cache(100_000)(self._parse_date)
        self._time = lru_cache(100_000)(_parse_time)

    @staticmethod
    @cache
    def in_order(order: str) -> "Dates":
        return Dates(lambda: order)

    def nights(self, check_in: str, check_out: str) -> int:
        """0 unless both are dates."""
        try:
            start, end = self._parse(check_in), self._parse(check_out)
        except ValueError:
            return 0
        return (end.date() - start.date()).days if start and end else 0

    def clean_date(self, cell: str) -> str:
        moment = self._parse(cell)
        return moment.date().isoformat() if moment else ""

    def clean_moment(self, cell: str) -> str:
        """In UTC, to the second. Hardly two rows share one, so the usual form has a short cut."""
        if len(cell) == 19 and cell[4:17:3] == "-- ::":
            try:
                if datetime.fromisoformat(cell).year in _YEARS and cell[11:13] != "24":
                    return cell
            except ValueError:
                pass
        moment = self._parse(cell)
        if moment and moment.tzinfo:
            moment = moment.astimezone(UTC).replace(tzinfo=None)
        return moment.isoformat(" ", "seconds") if moment else ""

    def _parse(self, cell: str) -> datetime | None:
        text = " ".join(cell.split())
        if is_missing(text):
            return None
        if _DAY_NUMBER.fullmatch(text):
            raise ValueError("is not a date but a spreadsheet's day number; format it as a date")
        try:
            if len(text) > _LONGEST:
                raise ValueError
            day, *clock = _TIME.split(text, maxsplit=1)
            moment = datetime.combine(self._date(day), self._time(clock[0]) if clock else time())
            moment.utcoffset()  # raises for an impossible zone
        except (ValueError, OverflowError):
            raise ValueError("is not a date") from None
        if moment.year not in _YEARS:
            raise ValueError(f"is not between {_YEARS[0]} and {_YEARS[-1]}")
        return moment

    def _parse_date(self, text: str) -> date:
        if numeric := _YEAR_LAST.fullmatch(text):
            day, month, year = map(int, numeric.groups())
            if day != month and self._order() == "month-first":
                day, month = month, day
            return date(year + (0 if year > 99 else 1900 if year >= 70 else 2000), month, day)
        if numeric := _YEAR_FIRST.fullmatch(text):
            return date(*map(int, numeric.groups()))
        if _YEAR_LAST.search(text) or not _MONTH_NAME.search(text):
            return date.fromisoformat(text)  # the parser below would guess at the order
        from dateutil.parser import parse

        # The parser fills gaps from its default, so a complete date is one that ignores it.
        defaults = datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC)
        one, other = (parse(text, default=x, ignoretz=True).date() for x in defaults)
        if one != other:
            raise ValueError
        return one


def check_date(cell: str) -> str:
    """Raises ValueError unless it is meant as a date, with the day or the month first."""
    if not (_DAY_NUMBER.fullmatch(cell) or _YEAR_LAST.match(cell)):
        Dates.in_order(DATE_ORDERS[0]).clean_date(cell)
    return cell


def needs_order(cells: Iterable[str]) -> bool:
    """Whether some are dates whose order of day and month the others do not settle."""
    try:
        detect_order("", enumerate(cells))
    except AdvisedError:
        return True
    return False


def detect_order(name: str, cells: Iterable[tuple[int, str]]) -> str:
    """The order that a day above 12 proves. `cells` are a file's dates with their lines."""
    examples: dict[str, str] = {}
    for line, cell in cells:
        if found := _YEAR_LAST.match(cell.strip()):
            first, second = int(found[1]), int(found[2])
            if first != second and min(first, second) <= 12 and max(first, second) <= 31:
                order = "day-first" if first > 12 else "month-first" if second > 12 else ""
                if order not in examples:
                    examples[order] = f"line {line}: {found[0]}"
    proven = [order for order in DATE_ORDERS if order in examples]
    if len(proven) == 1:
        return proven[0]
    if not examples:
        return DATE_ORDERS[0]  # the date in hand is impossible in either order
    problem = (
        f"{examples['day-first']} has the day first, but {examples['month-first']} the month"
        if proven
        else f"{examples['']} could have the day or the month first"
    )
    raise AdvisedError(
        f"{name}, {problem}. Say which comes first.", "Give --date-order day-first or month-first."
    )


def _parse_time(text: str) -> time:
    try:
        return time.fromisoformat(text)
    except ValueError:
        from dateutil.parser import parse

        return parse(text).timetz()
