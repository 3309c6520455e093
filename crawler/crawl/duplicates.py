"""Flag sites that are copies of an earlier one, or only a part of an operator's site."""

from collections.abc import Collection, Iterator

from django.db.models import Q, QuerySet

from crawler.models import Page, Site
from crawler.outcomes import Status
from crawler.urls.normalize import site_key
from crawler.urls.scope import Scope
from travelsite.core.batches import batches

_COLUMNS = ("pk", "home", "home_key", "content_hash", "duplicate_of")


def flag_duplicates(site_ids: Collection[int], operators: QuerySet[Site]) -> set[int]:
    """Settle the flags of these sites and of those like them; return the ones that changed.

    Copies end at the same home page or have the same pages. A part lies in a folder of one of the
    `operators`, which links to it. The copy of a blocked site stays flagged: it is the same site.
    """
    own = Q(pk__in=site_ids) | Q(duplicate_of__in=site_ids)
    touched = list(Site.objects.filter(own).exclude(page_count=0).only(*_COLUMNS))
    alike = Q(home_key__in={x.home_key for x in touched})
    alike |= Q(content_hash__in={x.content_hash for x in touched})
    alike |= Q(pk__in=_sites_within(operators.filter(pk__in=site_ids)))
    sites = list(Site.objects.filter(alike).order_by("pk").only(*_COLUMNS))
    originals = {x.duplicate_of_id for x in sites if x.duplicate_of_id}
    blocked = Site.objects.filter(pk__in=originals, status=Status.BLOCKED)
    held_by = set(blocked.values_list("pk", flat=True))
    wholes = _wholes(sites, operators)

    first_by_mark: dict[str, int] = {}
    changed = set()
    for site in sites:
        marks, flagged = (site.home_key, site.content_hash), site.duplicate_of_id
        first = flagged if flagged in held_by else wholes.get(site.pk)
        first = first or min(first_by_mark.get(mark, site.pk) for mark in marks)
        if site.pk not in wholes:  # a part may have the very pages of its whole
            for mark in marks:
                first_by_mark.setdefault(mark, first)
        original = None if first == site.pk else first
        # A site seen here only in passing may be a duplicate of one that was not looked at.
        if original != flagged and (original or site.pk in site_ids or flagged in site_ids):
            Site.objects.filter(pk=site.pk).update(duplicate_of=original)
            changed.add(site.pk)
    return changed


def _sites_within(operators: QuerySet[Site]) -> list[int]:
    """The sites whose home is in the folder of one of the operators' pages."""
    pages = Page.objects.filter(site__in=operators).order_by().values_list("url", flat=True)
    return [
        pk
        for keys in batches({Scope.around(url).key for url in pages})
        for pk in Site.objects.filter(home_key__in=keys).values_list("pk", flat=True)
    ]


def _wholes(sites: list[Site], operators: QuerySet[Site]) -> dict[int, int]:
    """For each site that is a part of an operator's, that operator."""
    outer_keys = {key for site in sites for key in _outer_keys(site.home_key)}
    outer = operators.filter(home_key__in=outer_keys).order_by("-pk")
    by_key = dict(outer.values_list("home_key", "pk"))
    wholes = {}
    for site in sites:
        address = site_key(site.home) if by_key else ""
        for pk in filter(None, map(by_key.get, _outer_keys(site.home_key))):
            naming = Q(url__contains=address) | Q(links__contains=address)
            if Page.objects.filter(naming, site=pk).exists():
                wholes[site.pk] = pk
                break
    return wholes


def _outer_keys(home_key: str) -> Iterator[str]:
    """Those of the folders that hold it, outermost first."""
    parts = home_key.split("/")
    return ("/".join(parts[:length]) for length in range(1, len(parts)))
