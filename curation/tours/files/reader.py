"""Turn the rows of a file into decisions on tours."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from typing import Any, cast

from catalog.corrections import Decision
from catalog.curated import PRICE_FIELDS, CuratedTour, State, site_tours
from catalog.feeds.rows import find_site, tour_rows
from catalog.feeds.times import moment
from catalog.models import Change, Listing, Tour, TourNumber, Verdict
from classifier.labels.files.cells import quoted, says_nothing
from classifier.records import TourRecord
from classifier.text_files import TextRow
from classifier.tour_types import TourTypes
from crawler.models import Site
from curation.tours.files.cells import is_same, numbers_in, read_flag, read_value
from curation.tours.files.places import PLACE_COLUMNS, given_place, is_same_place, read_place
from travelsite.core.errors import InputError
from travelsite.core.text import fold_words

_FIELDS = [name for name in TourRecord.__annotations__ if name != "place"]
COLUMNS = {name: name for name in ("id", "site", "hidden", "withdrawn", "changed_at")}
COLUMNS |= {name: name for name in (*_FIELDS, *PLACE_COLUMNS)}
COLUMNS |= {"tour_id": "id", "type": "types", "link": "url", "hide": "hidden"}

Row = Mapping[str, Any]


class Reader:
    """Turns rows into decisions, and stores nothing."""

    def __init__(self) -> None:
        self.decisions: list[Decision] = []
        self.added: dict[tuple[object, ...], tuple[int, TourRecord]] = {}
        self.counts = Counter[str]()
        self.errors: list[str] = []
        self.notes: dict[str, None] = {}
        self._types = TourTypes()
        self._sites: dict[str, int] = {}
        self._tours: dict[int, dict[int, CuratedTour]] = {}
        self._said: dict[tuple[int, str], Any] = {}

    def read(self, rows: list[TextRow]) -> None:
        numbers = {number for row in rows if (number := _number(row.values.get("id")))}
        self._site_by_number = dict(
            TourNumber.objects.filter(pk__in=numbers).values_list("pk", "site")
        )
        self._published = {x["id"]: x for x in tour_rows(Tour.objects.filter(pk__in=numbers))}
        self._sites |= {x["site"]: x["operator_id"] for x in self._published.values()}
        for row in rows:
            self.counts["rows"] += 1
            try:
                self.counts.update(self._read_row(row) or ["unchanged"])
            except (ValueError, InputError) as error:
                self.errors.append(f"{row.where}: {error}")

    def _read_row(self, row: TextRow) -> list[str]:
        values = row.values
        if _cell("withdrawn", read_flag, values.get("withdrawn")):
            return []
        site = None if says_nothing(values.get("site")) else self._site(str(values["site"]))
        if says_nothing(values.get("id")):
            if not site or says_nothing(values.get("name")):
                raise ValueError("a row needs an id, or else a site and a name")
            return self._add(row, site)
        number = _number(values["id"])
        if not number or number not in self._site_by_number:
            raise ValueError(f"no tour has the id {quoted(values['id'])}")
        if site not in (None, self._site_by_number[number]):
            raise ValueError(f"tour {number} is not of {values['site']}; empty the id to add it")
        return self._decide(row, number, self._site_by_number[number])

    def _add(self, row: TextRow, site: int) -> list[str]:
        stated = self._changes(row, {}, may_clear=False)
        name, minutes = fold_words(stated["name"]) or stated["name"], stated.get("duration_minutes")
        for tour in self._tours_of(site).values():  # as when the file is imported a second time
            known = tour.values
            is_other = minutes and known.get("duration_minutes") not in (None, minutes)
            is_namesake = is_other and stated.get("url") != known["url"]
            if (fold_words(known["name"]) or known["name"]) == name and not is_namesake:
                return self._decide(row, tour.number, site, is_wanted=True)
        if _cell("hidden", read_flag, row.values.get("hidden")):
            raise ValueError(f"the site has no tour called {quoted(stated['name'])} to hide")
        _check_price(stated)
        found = Site.objects.get(pk=site)
        if not Listing.objects.filter(pk=site).exists():
            self.notes[f"{found.url} is not in the directory, so its tours wait until it is."] = (
                None
            )
        key, values = (site, name, minutes, stated.get("url")), {"url": found.home or found.url}
        is_new = key not in self.added
        self.added[key] = site, cast(TourRecord, values | self.added.get(key, (0, {}))[1] | stated)
        return ["added"] if is_new else []

    def _decide(self, row: TextRow, number: int, site: int, is_wanted: bool = False) -> list[str]:
        exported_at = _exported_at(row.values)
        is_hidden = _cell("hidden", read_flag, row.values.get("hidden"))
        present = self._present(number, site)
        is_withdrawn = exported_at and number not in self._published and not is_wanted
        if is_withdrawn and is_hidden is None:
            self.notes[f"{row.where}: passed over, since tour {number} has been withdrawn."] = None
            return []
        # In a table of one's own making, an empty cell only means that nothing is said.
        may_clear = not is_wanted and (exported_at is not None or not row.is_cells)
        then = _values_at(exported_at, number, present) if exported_at else {}
        changes = {} if is_withdrawn else self._changes(row, present, may_clear, then)
        self._keep_newer(row, changes, then, number, site)
        _check_price({**present, **changes} if changes.keys() & PRICE_FIELDS else {})
        for name, value in changes.items():
            if self._said.setdefault((number, name), value) != value:
                raise ValueError(f"an earlier row gives tour {number} another {name}")
        verdict = self._verdict(number, site, is_wanted if is_hidden is None else not is_hidden)
        if is_hidden and self._state(number, site) is not State.HIDDEN:
            verdict = Verdict.HIDDEN
        if changes or verdict:
            self.decisions.append(Decision(number, verdict, cast(TourRecord, changes)))
        done = ["hidden" if is_hidden else "shown"] if verdict else []
        return [*done, "corrected"] if changes else done

    def _changes(
        self, row: TextRow, present: Row, may_clear: bool, then: Row | None = None
    ) -> dict[str, Any]:
        """The fields in which the row differs from the tour, as it is and as it was exported."""
        changes, values, then = {}, row.values, then or {}
        for name in _FIELDS:
            if name not in values or is_same(name, values[name], present.get(name)):
                continue
            if name in then and is_same(name, values[name], then[name]):
                self._note_kept(row, name)
            elif values[name] not in ("", None) or may_clear:
                value = _cell(name, read_value, name, values[name], self._types)
                if (value or None) != (present.get(name) or None):
                    changes[name] = value
        given = _cell("place", given_place, values)
        is_said = given or (may_clear and ("place" in values or "places" in values))
        if is_said and not is_same_place(given, present.get("place")):
            if "place" in then and is_same_place(given, then["place"]):
                self._note_kept(row, "place")
            else:
                place = _cell("place", read_place, given, then.get("place", present.get("place")))
                if not is_same_place(place or {}, present.get("place")):
                    changes["place"] = place
        return changes

    def _keep_newer(
        self, row: TextRow, changes: dict[str, Any], then: Row, number: int, site: int
    ) -> None:
        """What a curator has corrected on the screen since the export stays."""
        disputed = changes.keys() & then.keys()
        tour = self._tours_of(site).get(number) if disputed else None
        if tour and tour.correction:
            for name in sorted(disputed & tour.changes.keys() - set(tour.correction.imported)):
                del changes[name]
                self._note_kept(row, name)

    def _note_kept(self, row: TextRow, name: str) -> None:
        self.notes[f"{row.where}: kept the {name}, which has changed since the export."] = None

    def _verdict(self, number: int, site: int, is_wanted: bool) -> Verdict | None:
        is_out = is_wanted and self._state(number, site) not in (State.PUBLISHED, State.MERGED)
        return Verdict.ACCEPTED if is_out else None

    def _state(self, number: int, site: int) -> State:
        if number in self._published:
            return State.PUBLISHED
        tour = self._tours_of(site).get(number)
        return tour.state if tour else State.ORPHANED

    def _present(self, number: int, site: int) -> Row:
        if number not in self._published:
            self._published |= {x["id"]: x for x in tour_rows(Tour.objects.filter(pk=number))}
        if row := self._published.get(number):
            return {**row, "place": row["places"][0] if row["places"] else None}
        tour = self._tours_of(site).get(number)
        return tour.values if tour else {}

    def _tours_of(self, site: int) -> dict[int, CuratedTour]:
        if site not in self._tours:
            self._tours[site] = {tour.number: tour for tour in site_tours(site)}
        return self._tours[site]

    def _site(self, given: str) -> int:
        if given not in self._sites:
            self._sites[given] = find_site(given.strip())
        return self._sites[given]


def _values_at(exported_at: datetime, number: int, present: Row) -> dict[str, Any]:
    """The fields that have changed since then, with the values that they had."""
    if "changed_at" not in present or moment(present["changed_at"]) <= exported_at:
        return {}
    log = Change.objects.filter(operator=present["operator_id"], tour=number)
    later = log.filter(changed_at__gt=exported_at, kind__in=["changed", "repriced"])
    then: dict[str, Any] = {}
    for differences in later.order_by("-pk").values_list("differences", flat=True):
        then |= {name: old for name, (old, new) in differences.items() if old != new}
    if (places := then.pop("places", None)) is not None:
        then["place"] = places[0] if places else None
    return then


def _exported_at(values: Row) -> datetime | None:
    try:
        return moment(str(values.get("changed_at")))
    except ValueError:
        return None


def _number(given: Any) -> int | None:
    whole = [x for x in numbers_in(given) if x == int(x) and 0 < x < 10**15]
    return int(max(whole)) if whole else None


def _cell(name: str, read: Any, *arguments: Any) -> Any:
    try:
        return read(*arguments)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from error


def _check_price(values: Row) -> None:
    if values.get("price") and not values.get("currency"):
        raise ValueError("a price needs its currency")
