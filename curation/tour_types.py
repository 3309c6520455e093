"""Rename and merge tour types. Labels keep their slugs, and a type remembers its former ones."""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Any

from django.db import connection, transaction
from django.db.models import Q

from classifier.models import Label, TourType
from curation.pipeline.steps import retag_everything
from curation.review.labels import republish
from travelsite.core.work.jobs import Log, start_job


def known_as(tour_type: TourType) -> list[str]:
    return [tour_type.slug, *tour_type.formerly]


def names_type(field: str, tour_type: TourType) -> Q:
    """Matches a list of slugs, stored as JSON, that holds this type under any of its names."""
    if connection.features.supports_json_field_contains:
        tests = [Q(**{f"{field}__contains": [slug]}) for slug in known_as(tour_type)]
    else:  # SQLite holds JSON as text
        tests = [Q(**{f"{field}__icontains": f'"{slug}"'}) for slug in known_as(tour_type)]
    return reduce(or_, tests)


def is_labelled(tour_type: TourType) -> bool:
    return Label.objects.filter(names_type("types", tour_type)).exists()


def owner_of(slug: str) -> TourType | None:
    return next((x for x in TourType.objects.all() if slug in known_as(x)), None)


@transaction.atomic
def save_type(tour_type: TourType, user: Any) -> None:
    if stored := TourType.objects.select_for_update().filter(pk=tour_type.pk).first():
        tour_type.formerly = [slug for slug in known_as(stored) if slug != tour_type.slug]
    tour_type.save()
    apply_soon(user)


@transaction.atomic
def merge_types(merged: Iterable[TourType], into: TourType, user: Any) -> None:
    for tour_type in merged:
        if tour_type.pk != into.pk:
            into.formerly += known_as(tour_type)
            tour_type.delete()
    into.save()
    apply_soon(user)


def apply_soon(user: Any) -> None:
    start_job("Apply the changed tour types", apply_types, user)


def apply_types(log: Log) -> None:
    republish(log)
    retag_everything()
    log("Every site is queued for tagging.")
