"""The directory's own addresses."""

from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from catalog.search.criteria import Criteria


def origin(request: HttpRequest) -> str:
    return str(settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/"))


def query_string(criteria: Criteria, **changes: Any) -> str:
    """Only what differs from the defaults. A change to None drops the parameter."""
    values = criteria.model_dump(exclude_defaults=True) | changes
    if isinstance(values.get("km"), float):
        values["km"] = f"{values['km']:g}"
    return urlencode({name: x for name, x in values.items() if x}, doseq=True, safe=",/")


def search_url(criteria: Criteria, route: str = "search", /, **changes: Any) -> str:
    query = query_string(criteria, **changes)
    return reverse(f"catalog:{route}") + (query and f"?{query}")
