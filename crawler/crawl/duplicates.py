"""Flag sites that end at the same home, or have the same pages, as an earlier one."""

from collections.abc import Collection

from django.db.models import Q

from crawler.models import Site


def flag_duplicates(site_ids: Collection[int]) -> set[int]:
    """Settle the flags of these sites and of those like them; return the ones that changed."""
    own = Q(pk__in=site_ids) | Q(duplicate_of__in=site_ids)
    columns = ("pk", "home_key", "content_hash", "duplicate_of")
    touched = list(Site.objects.filter(own).exclude(page_count=0).values_list(*columns))
    alike = Q(home_key__in={x[1] for x in touched}) | Q(content_hash__in={x[2] for x in touched})
    first_by_mark: dict[str, int] = {}
    changed = set()
    for pk, home_key, content_hash, flagged in (
        Site.objects.filter(alike).order_by("pk").values_list(*columns)
    ):
        first = min(first_by_mark.get(home_key, pk), first_by_mark.get(content_hash, pk))
        first_by_mark.setdefault(home_key, first)
        first_by_mark.setdefault(content_hash, first)
        original = None if first == pk else first
        # A site seen here only in passing may be a duplicate of one that was not looked at.
        if original != flagged and (original or pk in site_ids or flagged in site_ids):
            Site.objects.filter(pk=pk).update(duplicate_of=original)
            changed.add(pk)
    return changed
