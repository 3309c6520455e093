"""Write what has changed: the rows, the search index and the record of withdrawals."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from django.db import connection
from django.utils import timezone

from catalog.models import Edition, Listing, Thumbnail, Tour, Withdrawal, Word
from catalog.publishing.drafts import Draft
from catalog.search.index import search_index
from catalog.search.terms import in_name, indexed_terms, place_term, words_of
from travelsite.core.batches import batches
from travelsite.core.bulk import insert_values

_SHORTEST_WORD = 3


def lock_edition() -> Edition:
    editions = Edition.objects.select_for_update()
    return editions.get_or_create(pk=1, defaults={"changed_at": timezone.now()})[0]


def store(
    edition: Edition, site_ids: Collection[int], drafts: Sequence[Draft], rewrite: bool
) -> None:
    """Make `drafts` all that is published of these sites."""
    columns = ("pk", "digest", "changed_at")
    listings = Listing.objects.filter(pk__in=site_ids).values_list(*columns)
    tours = Tour.objects.filter(listing__in=site_ids).values_list(*columns)
    before = {-pk: rest for pk, *rest in listings} | {pk: rest for pk, *rest in tours}

    # Later than every earlier change, even if this machine's clock is behind another's.
    now = max(timezone.now(), edition.changed_at + timedelta(microseconds=1))
    written = []
    for draft in drafts:
        digest, changed_at = before.pop(draft.key, (None, None))
        is_same = digest == draft.row["digest"]
        if rewrite or not is_same:
            draft.row["changed_at"] = _stored(changed_at if is_same else now)
            written.append(draft)
    if not (written or before):
        return
    for keys in batches(before):
        Tour.objects.filter(pk__in=keys).delete()
        Listing.objects.filter(pk__in=[-key for key in keys]).delete()
        search_index().remove(keys)
        Withdrawal.objects.bulk_create([Withdrawal(key, now) for key in keys])
    _write(written)
    _want_pictures(written)
    _index(written)
    Edition.objects.update(changed_at=now)


def _write(drafts: Sequence[Draft]) -> None:
    for model in (Listing, Tour):
        if rows := [draft.row for draft in drafts if (draft.key > 0) == (model is Tour)]:
            key, *others = rows[0]
            update = f"({key}) DO UPDATE SET " + ",".join(f"{x} = excluded.{x}" for x in others)
            insert_values(
                model._meta.db_table, [key, *others], [[*x.values()] for x in rows], update
            )
    for keys in batches(draft.key for draft in drafts):
        Withdrawal.objects.filter(pk__in=keys).delete()


def _want_pictures(drafts: Sequence[Draft]) -> None:
    pictures = {x.row["thumbnail_id"]: x.row["picture"] for x in drafts if x.row.get("picture")}
    now, columns = _stored(timezone.now()), ("key", "url", "due_at", "attempts", "is_ready", "data")
    rows = [(key, url, now, 0, False, b"") for key, url in pictures.items()]
    insert_values(Thumbnail._meta.db_table, columns, rows, "DO NOTHING")


def _index(drafts: Sequence[Draft]) -> None:
    terms_by_key, used = {}, set[str]()
    for draft in drafts:
        named, others = words_of(draft.row["name"]), words_of(draft.text)
        name_terms = indexed_terms(named, draft.row["language"])
        countries = [path.partition("/")[0] for path in draft.places]
        terms_by_key[draft.key] = indexed_terms(others, draft.row["language"]).union(
            name_terms, in_name(name_terms), map(place_term, draft.places + countries)
        )
        used.update(named, others)
    search_index().store(terms_by_key)
    words = sorted((word,) for word in used if len(word) >= _SHORTEST_WORD and word.isalpha())
    insert_values(Word._meta.db_table, ["text"], words, "DO NOTHING")


def _stored(moment: datetime | None) -> str | None:
    return connection.ops.adapt_datetimefield_value(moment)
