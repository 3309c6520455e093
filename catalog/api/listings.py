"""Tours and operators: all of them in the order of change, and each on its own."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from ninja import Query, Router
from ninja.errors import HttpError
from pydantic import Field

from catalog import entries
from catalog.addresses import origin
from catalog.api.cursors import Paging, make_cursor, read_cursor
from catalog.api.stays import nearest_stays
from catalog.api.tokens import Scope, scopes_of
from catalog.feeds import schemas
from catalog.feeds.records import operator_record, tour_record
from catalog.feeds.times import timestamp
from catalog.models import Edition, Listing, Tour, Withdrawal
from catalog.search.related import related
from classifier.tour_types import TourTypes

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)
_LARGEST_ID = 10**15

router = Router(tags=["Tours and operators"])


class Listed(Paging):
    changed_since: datetime | None = Field(
        None, description="Only what changed or was withdrawn after this time; UTC unless it says."
    )


class ListedTours(Listed):
    operator: int | None = Field(None, gt=0, lt=_LARGEST_ID, description="Only this one's tours.")


@router.get("/tours", response=schemas.Tours, summary="List tours")
def tours(request: HttpRequest, asked: Query[ListedTours]) -> schemas.Tours:
    """Every published tour, oldest change first. To keep a copy current, ask again with
    `changed_since`."""
    found = entries.tours().filter(listing=asked.operator) if asked.operator else entries.tours()
    gone = Q(pk__gt=0)
    if asked.operator:  # withdrawals that release 0.1.0 recorded name no operator
        gone &= Q(operator=asked.operator) | Q(operator=None)
    return schemas.Tours(**_changes(request, asked, found, gone, sign=1))


@router.get("/tours/{int:id}", response=schemas.TourDetails, summary="One tour")
def tour(request: HttpRequest, id: int) -> schemas.TourDetails:
    """With similar and nearby tours. Answers 410 for one that was withdrawn."""
    found = _one(entries.tours(), id, sign=1)
    return schemas.TourDetails(**_details(request, found), where_to_stay=nearest_stays(found.place))


@router.get("/operators", response=schemas.Operators, summary="List operators")
def operators(request: HttpRequest, asked: Query[Listed]) -> schemas.Operators:
    """Every published operator, oldest change first."""
    return schemas.Operators(**_changes(request, asked, entries.operators(), Q(pk__lt=0), sign=-1))


@router.get("/operators/{int:id}", response=schemas.OperatorDetails, summary="One operator")
def operator(request: HttpRequest, id: int) -> schemas.OperatorDetails:
    """Its own tours are at /tours?operator={id}."""
    return schemas.OperatorDetails(**_details(request, _one(entries.operators(), id, sign=-1)))


def records(
    request: HttpRequest,
    found: Iterable[Listing | Tour],
    types: TourTypes,
    km: Mapping[int, float] | None = None,
) -> list[schemas.Tour | schemas.Operator]:
    base, km = origin(request), km or {}
    made = [
        tour_record(x, types, base, km.get(x.key))
        if isinstance(x, Tour)
        else operator_record(x, types, base, km.get(x.key))
        for x in found
    ]
    _add_restricted(made, scopes_of(request))
    return made


def _add_restricted(made: list[schemas.Tour | schemas.Operator], scopes: list[str]) -> None:
    if Scope.DETAILS in scopes:
        tours = {x.id: x for x in made if isinstance(x, schemas.Tour)}
        for pk, texts in Tour.objects.filter(pk__in=tours).values_list("pk", "texts"):
            tours[pk].details = schemas.Texts(**texts)
    if Scope.CONTACTS in scopes:
        operators = {x.id: x for x in made if isinstance(x, schemas.Operator)}
        for pk, contacts in Listing.objects.filter(pk__in=operators).values_list("pk", "contacts"):
            operators[pk].contacts = schemas.Contacts(**contacts)


def _one(published: QuerySet[Any], number: int, sign: int) -> Any:
    if number < _LARGEST_ID:
        if found := published.filter(pk=number).first():
            return found
        if Withdrawal.objects.filter(pk=sign * number).exists():
            raise HttpError(410, "It has been withdrawn.")
    raise HttpError(404, "Nothing has this id.")


def _details(request: HttpRequest, entry: Listing | Tour) -> dict[str, Any]:
    types, others = TourTypes(), related(entry)
    return vars(records(request, [entry], types)[0]) | {
        "similar": records(request, others.similar, types),
        "nearby": records(request, others.nearby, types, others.distances),
    }


def _changes(
    request: HttpRequest, asked: Listed, published: QuerySet[Any], gone: Q, sign: int
) -> dict[str, Any]:
    """Entries and withdrawals as one sequence. `sign` turns an id into a withdrawal's key."""
    # Read first: all changes up to this time are committed, so the two queries cannot miss one.
    as_of = Edition.objects.values_list("changed_at", flat=True).first()
    window = Q(changed_at__lte=as_of or _EPOCH)
    withdrawals = Withdrawal.objects.none()
    if since := asked.changed_since:
        since = since if since.tzinfo else since.replace(tzinfo=UTC)
        window &= Q(changed_at__gt=min(max(since, _EPOCH), as_of or _EPOCH))
        withdrawals = Withdrawal.objects.filter(gone)
    if asked.cursor:
        moment, number = _read_position(asked.cursor)
        window &= Q(changed_at__gte=moment)
        published = published.exclude(changed_at=moment, pk__lte=number)
        seen = Q(pk__lte=number) if sign > 0 else Q(pk__gte=-number)
        withdrawals = withdrawals.exclude(seen, changed_at=moment)
    items = [
        *published.filter(window).order_by("changed_at", "pk")[: asked.limit + 1],
        *withdrawals.filter(window).order_by("changed_at", "pk" if sign > 0 else "-pk")[
            : asked.limit + 1
        ],
    ]
    items.sort(key=lambda item: (item.changed_at, abs(item.pk)))
    page, cursor = items[: asked.limit], None
    if len(items) > len(page):
        cursor = make_cursor((page[-1].changed_at - _EPOCH) // _TICK, abs(page[-1].pk))
    withdrawn = [item for item in page if isinstance(item, Withdrawal)]
    return {
        "results": records(
            request, [x for x in page if not isinstance(x, Withdrawal)], TourTypes()
        ),
        "withdrawn": [
            schemas.Withdrawn(
                id=abs(x.pk),
                changed_at=timestamp(x.changed_at),
                reason=x.reason or None,
                merged_into=x.successor,
            )
            for x in withdrawn
        ],
        "next_cursor": cursor,
        "as_of": as_of and timestamp(as_of),
    }


def _read_position(cursor: str) -> tuple[datetime, int]:
    ticks, number = read_cursor(cursor)
    if not 0 <= ticks < 2**53:
        raise HttpError(400, "That cursor belongs to another list.")
    return _EPOCH + int(ticks) * _TICK, number
