"""The change log."""

from datetime import UTC, datetime
from typing import Literal

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from catalog.api.cursors import Paging, make_cursor, read_cursor
from catalog.api.tokens import Scope, Token
from catalog.curated import TEXT_FIELDS
from catalog.feeds import schemas
from catalog.feeds.times import timestamp
from catalog.models import Change

_EARLIEST, _LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)
_LARGEST_ID = 10**15
_SCOPE_BY_FIELD = {"contacts": Scope.CONTACTS} | dict.fromkeys(TEXT_FIELDS, Scope.DETAILS)

router = Router(tags=["Tours and operators"])


class Logged(Paging):
    changed_since: datetime | None = Field(None, description="UTC unless it says otherwise.")
    kind: Literal["new", "repriced", "changed", "withdrawn"] | None = None
    operator: int | None = Field(None, gt=0, lt=_LARGEST_ID, description="Its own and its tours'.")
    tour: int | None = Field(None, gt=0, lt=_LARGEST_ID)


@router.get("/changes", response=schemas.ChangeLog, auth=Token(Scope.CHANGES), summary="Changes")
def changes(request: HttpRequest, asked: Query[Logged]) -> schemas.ChangeLog:
    """Oldest first, with old and new values, and the reason for each withdrawal. Its scope is
    `changes`."""
    wanted = asked.model_dump(include={"kind", "operator", "tour"}, exclude_none=True)
    log = Change.objects.filter(**wanted).order_by("pk")
    if since := asked.changed_since:
        since = since if since.tzinfo else since.replace(tzinfo=UTC)
        log = log.filter(changed_at__gt=min(max(since, _EARLIEST), _LATEST))
    if asked.cursor:
        log = log.filter(pk__gt=read_cursor(asked.cursor)[1])
    found = list(log[: asked.limit + 1])
    page = found[: asked.limit]
    scopes = request.auth.scopes  # type: ignore[attr-defined]
    withheld = {name for name, scope in _SCOPE_BY_FIELD.items() if scope not in scopes}
    return schemas.ChangeLog(
        results=[_record(change, withheld) for change in page],
        next_cursor=make_cursor(0, page[-1].pk) if len(found) > len(page) else None,
    )


def _record(change: Change, withheld: set[str]) -> schemas.Change:
    """A withheld field is named, without its values."""
    differences = {
        name: schemas.Difference(old=old, new=new)
        for name, values in change.differences.items()
        for old, new in [(None, None) if name in withheld else values]
    }
    return schemas.Change.model_validate(
        {
            "id": change.pk,
            "changed_at": timestamp(change.changed_at),
            "kind": change.kind,
            "operator_id": change.operator,
            "tour_id": change.tour,
            "name": change.name,
            "differences": differences,
            "reason": change.reason or None,
        }
    )
