"""The admin. Importing a module registers its lists and pages."""

from django.contrib import admin

from curation.admin import adding, blocklist, jobs, sites, tour_types, users
from curation.admin.pages import URLS

__all__ = ["adding", "blocklist", "jobs", "sites", "tour_types", "users"]

admin.site.extra_urls = lambda: URLS  # type: ignore[attr-defined]  # the theme's hook
