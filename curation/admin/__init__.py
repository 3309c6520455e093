"""The admin. Importing a module registers its lists and pages."""

from django.contrib import admin

from curation.admin import (  # noqa: F401
    adding,
    audits,
    blocklist,
    bulk,
    dashboard,
    decisions,
    jobs,
    label_files,
    labels,
    review,
    sites,
    taggers,
    tour_types,
    users,
)
from curation.admin.pages import URLS

admin.site.extra_urls = lambda: URLS  # type: ignore[attr-defined]  # the theme's hook
