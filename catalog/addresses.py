"""The directory's own addresses."""

from functools import lru_cache
from typing import Any
from urllib.parse import quote, urlencode

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from catalog.models import address_slug
from catalog.search.criteria import Criteria


def origin(request: HttpRequest) -> str:
    return str(settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/"))


@lru_cache(maxsize=20_000)
def route(name: str, *arguments: object) -> str:
    """`reverse` for the public pages, which ask for the same paths again and again."""
    return reverse(f"catalog:{name}", args=arguments)


def entry_path(key: int, name: str) -> str:
    """As an entry's `get_absolute_url`, at a fifth of the cost."""
    return route("tour" if key > 0 else "operator", 0).replace(
        "/0/", f"/{abs(key)}/{quote(address_slug(name))}/"
    )


def query_string(criteria: Criteria, **changes: Any) -> str:
    """Only what differs from the defaults. A change to None drops the parameter."""
    values = criteria.model_dump(exclude_defaults=True) | changes
    if isinstance(values.get("km"), float):
        values["km"] = f"{values['km']:g}"
    return urlencode({name: x for name, x in values.items() if x}, doseq=True, safe=",/")


def search_url(criteria: Criteria, page: str = "search", /, **changes: Any) -> str:
    query = query_string(criteria, **changes)
    return route(page) + (query and f"?{query}")
