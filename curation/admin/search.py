"""Search sites and labels by parts of words, reading as few rows as can be."""

import re
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet

from classifier.models import Label
from crawler.models import Site
from curation.models import Digest

_MOST_WORDS = 8
_FEW = 500
_TRIGRAM = re.compile(r"[^\W_]{3}")


def search_sites(sites: QuerySet[Site], text: str) -> QuerySet[Site]:
    for word in _words(text):
        in_address = Q(url__icontains=word) if "/" in word else Q(url__contains=word)
        # Host names and digests are in lower case, which spares the database from folding them.
        tagged, untagged = Q(digest__text__contains=word), Q(digest=None, title__icontains=word)
        sites = sites.filter(in_address | tagged | untagged)
        if _is_indexed(word):
            named = Site.objects.filter(Q(url__icontains=word) | Q(title__icontains=word))
            described = Digest.objects.filter(text__contains=word)
            if (candidates := _few_keys(named, described)) is not None:
                sites = sites.filter(pk__in=candidates)
    return _settled(sites)


def search_labels(labels: QuerySet[Label], text: str) -> QuerySet[Label]:
    for word in _words(text):
        sites = _few_keys(Site.objects.filter(url__icontains=word)) if _is_indexed(word) else None
        of_site = Q(site__url__icontains=word) if sites is None else Q(site__in=sites)
        labels = labels.filter(of_site | Q(text__icontains=word) | Q(origin__icontains=word))
    return _settled(labels)


def _words(text: str) -> list[str]:
    return text.replace("\0", " ").lower().split()[:_MOST_WORDS]


def _is_indexed(word: str) -> bool:
    """PostgreSQL's trigram indexes serve a condition on one table, but none across a join."""
    return connection.vendor == "postgresql" and bool(_TRIGRAM.search(word))


def _few_keys(*sets: QuerySet[Any]) -> list[int] | None:
    """None if there are many."""
    keys: list[int] = []
    for rows in sets:
        keys += rows.order_by().values_list("pk", flat=True)[: _FEW + 1]
        if len(keys) > _FEW:
            return None
    return keys


def _settled(rows: QuerySet[Any]) -> QuerySet[Any]:
    """Counting and listing rare finds would each read every row. This reads them once."""
    return rows if (keys := _few_keys(rows)) is None else rows.filter(pk__in=keys)
