from typing import Any

from django.db import migrations
from django.db.models import Count, F, OuterRef, Subquery


def describe_stored_sites(apps: Any, schema_editor: Any) -> None:
    sites, pages = (apps.get_model("crawler", name).objects for name in ("Site", "Page"))
    sites.update(source_hash=F("content_hash"))
    reading = apps.get_model("crawler", "Reading")
    shells = sites.filter(status="script_only").values_list("pk", flat=True)
    reading.objects.bulk_create(
        [reading(site_id=pk, needs_browser=True) for pk in shells], 1000, ignore_conflicts=True
    )
    sites.filter(failures__gt=0).exclude(status="script_only").update(failing_since=F("checked_at"))
    sites.filter(status="crawled", reason="").update(complete=True)
    read = sites.exclude(crawled_at=None)
    crawled_at = Subquery(read.filter(pk=OuterRef("site")).values("crawled_at"))
    pages.filter(site__in=read).update(seen_at=crawled_at)


def drop_what_needs_readings(apps: Any, schema_editor: Any) -> None:
    """Unfinished crawls begin again, and each page gets a position of its own."""
    apps.get_model("crawler", "SavedReply").objects.all().delete()
    pages = apps.get_model("crawler", "Page").objects
    shared = pages.values("site", "position").annotate(count=Count("pk")).filter(count__gt=1)
    for site in {row["site"] for row in shared.order_by()}:
        for position, pk in enumerate(list(pages.filter(site=site).values_list("pk", flat=True))):
            pages.filter(pk=pk).update(position=position)


class Migration(migrations.Migration):
    dependencies = [("crawler", "0003_readings")]

    operations = [
        migrations.RunPython(describe_stored_sites, drop_what_needs_readings),
    ]
