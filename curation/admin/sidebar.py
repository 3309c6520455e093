"""The sidebar: the pages that the user may open, in the order of the work."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse

from curation.admin.pages import PERMISSIONS

# Each entry is a page's name or a model's label, then its title and icon.
_SECTIONS = {
    "": [("index", "Dashboard", "dashboard"), ("core.job", "Jobs", "terminal")],
    "Labelling": [
        ("start_review", "Review", "keyboard"),
        ("queues", "Queues", "inbox"),
        ("clusters", "Clusters", "bubble_chart"),
        ("audits", "Audits", "fact_check"),
        ("classifier.label", "Labels", "label"),
        ("curation.bulkchange", "Bulk changes", "history"),
        ("classifier.tourtype", "Tour types", "category"),
        ("taggers", "Models", "model_training"),
    ],
    "Sites": [
        ("crawler.site", "All sites", "language"),
        ("add_sites", "Add sites", "add_circle"),
        ("discover_operators", "Discover operators", "travel_explore"),
        ("crawler.block", "Blocklist", "block"),
    ],
    "Directory": [
        ("catalog.tour", "Tours", "tour"),
        ("doubtful_tours", "Doubtful tours", "help"),
        ("orphaned_tours", "Orphaned decisions", "link_off"),
        ("tour_audits", "Tour audits", "rule"),
        ("tour_history", "Tour decisions", "edit_note"),
        ("change_log", "Changes", "difference"),
    ],
    "Recommender": [],
    "System": [
        ("auth.user", "Users", "person"),
        ("auth.group", "Groups", "group"),
        ("catalog.apitoken", "API tokens", "key"),
        ("axes.accessattempt", "Failed logins", "lock"),
    ],
}
_FOLDED = ("Recommender", "System")
# Lists of these apps that no section names are given a place all the same.
_SECTION_BY_APP = {"catalog": "Directory", "recommender": "Recommender"}


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    sections = {title: list(entries) for title, entries in _SECTIONS.items()}
    named = {entry[0] for entries in sections.values() for entry in entries}
    links = {"index": reverse("admin:index")} | {
        name: reverse(f"admin:{name}")
        for name in named & PERMISSIONS.keys()
        if request.user.has_perm(PERMISSIONS[name])
    }
    for model, model_admin in admin.site._registry.items():
        meta = model._meta
        if model_admin.has_module_permission(request) and model_admin.has_view_permission(request):
            links[meta.label_lower] = reverse(
                f"admin:{meta.app_label}_{meta.model_name}_changelist"
            )
            if meta.label_lower not in named and meta.app_label in _SECTION_BY_APP:
                entry = meta.label_lower, str(meta.verbose_name_plural).capitalize(), "table_rows"
                sections.setdefault(_SECTION_BY_APP[meta.app_label], []).append(entry)
    groups = []
    for section, entries in sections.items():
        items = [
            {"title": x, "icon": icon, "link": links[key]}
            for key, x, icon in entries
            if key in links
        ]
        if items:
            groups.append({"title": section, "items": items, "collapsible": section in _FOLDED})
    return groups
