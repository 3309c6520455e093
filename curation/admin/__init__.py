"""The admin. Importing a module registers its lists and pages."""

from django.contrib import admin

from curation.admin import (
    audits,  # noqa: F401
    blocklist,  # noqa: F401
    bulk,  # noqa: F401
    dashboard,  # noqa: F401
    decisions,  # noqa: F401
    jobs,  # noqa: F401
    label_files,  # noqa: F401
    labels,  # noqa: F401
    new_sites,  # noqa: F401
    review,  # noqa: F401
    sites,  # noqa: F401
    taggers,  # noqa: F401
    tour_types,  # noqa: F401
    users,  # noqa: F401
)
from curation.admin.pages import URLS
from curation.tours import admin as tours  # noqa: F401

admin.site.extra_urls = lambda: URLS  # type: ignore[attr-defined]  # the theme's hook
