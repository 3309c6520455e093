"""Draw random samples for a curator to check, and say what they show."""

import random
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from catalog.models import Listing, PublishingRule
from catalog.publishing import min_confidence
from classifier.labels import decide
from classifier.models import Label
from classifier.tour_types import TourTypes
from crawler.models import Site
from curation.audits import intervals
from curation.models import Audit, AuditItem
from curation.review.labels import republish
from curation.review.queues import without_label
from travelsite.core.errors import InputError
from travelsite.core.versions import active_version
from travelsite.core.work.jobs import start_job


@transaction.atomic
def draw_audit(scope: str, size: int, user: Any) -> Audit:
    is_published = scope == Audit.Scope.PUBLISHED
    sites = Listing.objects.all() if is_published else without_label().filter(is_operator=True)
    if not (population := list(sites.values_list("pk", flat=True))):
        raise InputError("There is no such site to draw yet.")
    audit = Audit.objects.create(
        scope=scope,
        population=len(population),
        floor=min_confidence() if is_published else 0,
        version=active_version_id(),
        author=user,
    )
    drawn, types = random.sample(population, min(size, len(population))), TourTypes()
    by_id = Site.objects.select_related("label", "prediction").in_bulk(drawn)
    decided = {pk: decide(by_id[pk], types) for pk in drawn}
    AuditItem.objects.bulk_create(
        AuditItem(
            audit=audit,
            site_id=pk,
            confidence=claim.verdict.get("confidence"),
            types=[tag["slug"] for tag in claim.types],
            places=claim.places,
        )
        for pk, claim in decided.items()
    )
    return audit


def active_version_id() -> int | None:
    from classifier.taggers import MODEL_KIND

    return version.pk if (version := active_version(MODEL_KIND)) else None


def record_check(audit: Audit, label: Label) -> None:
    """The main type and the main place were right if the curator kept them as the main ones."""
    types = TourTypes()
    for item in audit.items.filter(site=label.site_id):
        item.operator_right, item.type_right, item.place_right = label.is_operator, None, None
        if label.is_operator and (main := types.current(item.types)[:1]):
            item.type_right = main == label.types[:1]
        if label.is_operator and item.places:
            item.place_right = _position(item.places[0]) in map(_position, label.places[:1])
        item.save()


def forget_check(audit: Audit, site_id: int) -> None:
    audit.items.filter(site=site_id).update(operator_right=None, type_right=None, place_right=None)


def accuracy(audit: Audit) -> dict[str, intervals.Share]:
    """Here and for the threshold, a site that was deleted unchecked counts as an error."""
    settled = audit.items.exclude(operator_right=None, site__isnull=False)
    outcomes = settled.values_list("operator_right", "type_right", "place_right")
    rows = [(bool(is_operator), *tags) for is_operator, *tags in outcomes]
    return {
        "Really an operator": intervals.share(row[0] for row in rows),
        "Main type right": intervals.share(row[1] for row in rows),
        "Main place right": intervals.share(row[2] for row in rows),
        "No error in any of the three": intervals.share(False not in row for row in rows),
    }


def finished_audits() -> QuerySet[Audit]:
    """Only these count: the sites that a curator puts off are the hard ones."""
    unchecked = AuditItem.objects.filter(audit=OuterRef("pk"), operator_right=None)
    return Audit.objects.filter(~Exists(unchecked.filter(site__isnull=False))).order_by("pk")


def threshold_checks(version: int | None) -> list[intervals.Check]:
    """One for each site that was drawn unreviewed under this model."""
    items = AuditItem.objects.filter(
        audit__in=finished_audits().filter(version=version), confidence__isnull=False
    )
    rows = items.values_list("pk", "site", "confidence", "audit__floor", "operator_right")
    by_site = {
        site or -pk: intervals.Check(confidence or 0, floor, bool(is_right))
        for pk, site, confidence, floor, is_right in rows
    }
    return list(by_site.values())


@transaction.atomic
def set_threshold(threshold: float, user: Any) -> None:
    PublishingRule.objects.create(min_confidence=threshold)
    start_job("Publish by the new threshold", republish, user)


def _position(place: Mapping[str, Any]) -> tuple[float, float]:
    return place["lat"], place["lon"]
