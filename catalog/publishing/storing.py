"""Write what has changed: the rows, the search index and the record of withdrawals."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from catalog.models import Edition, Listing, Thumbnail, Tour, Withdrawal, Word
from catalog.publishing.drafts import Draft
from catalog.search.index import search_index
from catalog.search.terms import in_name, indexed_terms, place_term, words_of
from travelsite.core.batches import batches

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
        digest, changed_at = before.pop(draft.entry.key, (None, None))
        draft.entry.changed_at = changed_at if digest == draft.entry.digest else now
        if rewrite or digest != draft.entry.digest:
            written.append(draft)
    if not (written or before):
        return
    for keys in batches(before):
        Tour.objects.filter(pk__in=keys).delete()
        Listing.objects.filter(pk__in=[-key for key in keys]).delete()
        search_index().remove(keys)
        Withdrawal.objects.bulk_create([Withdrawal(key, now) for key in keys])
    _write([draft.entry for draft in written])
    _index(written)
    Edition.objects.update(changed_at=now)


def _write(entries: Sequence[Listing | Tour]) -> None:
    for model in (Listing, Tour):
        model.objects.bulk_create(
            [entry for entry in entries if isinstance(entry, model)],  # type: ignore[misc]
            batch_size=500,
            update_conflicts=True,
            unique_fields=["pk"],
            update_fields=[x.name for x in model._meta.fields if not x.primary_key],
        )
    for keys in batches(entry.key for entry in entries):
        Withdrawal.objects.filter(pk__in=keys).delete()
    pictures = {x.thumbnail_id: x.picture for x in entries if isinstance(x, Tour) and x.picture}
    wanted = [Thumbnail(key, url) for key, url in pictures.items()]
    Thumbnail.objects.bulk_create(wanted, batch_size=500, ignore_conflicts=True)


def _index(drafts: Sequence[Draft]) -> None:
    terms_by_key, used = {}, set()
    for draft in drafts:
        entry, named, others = draft.entry, words_of(draft.entry.name), words_of(draft.text)
        name_terms = indexed_terms(named, entry.language)
        paths = [tag["path"] for tag in entry.tags["places"]]
        terms_by_key[entry.key] = indexed_terms(others, entry.language).union(
            name_terms,
            in_name(name_terms),
            map(place_term, paths + [path.partition("/")[0] for path in paths]),
        )
        used.update(named, others)
    search_index().store(terms_by_key)

    # Plain SQL: making a model instance of every word would double the cost of publishing.
    spelled = sorted(word for word in used if len(word) >= _SHORTEST_WORD and word.isalpha())
    with connection.cursor() as cursor:
        for words in batches(spelled):
            rows = ",".join(["(%s)"] * len(words))
            table = Word._meta.db_table
            cursor.execute(
                f"INSERT INTO {table} (text) VALUES {rows} ON CONFLICT DO NOTHING", words
            )
