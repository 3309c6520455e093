"""Rename and merge tour types. Labels keep their slugs, and a type remembers its former ones."""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Any

from django.db import connection, transaction
from django.db.models import Q

from classifier.models import Label, TourType
from classifier.tour_types import TypeDefinition, built_in_types
from curation.review.labels import republish
from travelsite.core.text import fold_words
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


def named(name: str) -> TourType | None:
    """Blind to case and punctuation, as label files are."""
    return next((x for x in TourType.objects.all() if fold_words(x.name) == fold_words(name)), None)


def adopt_types(definitions: Iterable[TypeDefinition]) -> list[str]:
    """Add, rename and merge types as an export has them. Returns a note for each change.

    A name or description that was edited here stays.
    """
    untouched, notes = {(x.slug, x.name, x.description) for x in built_in_types()}, []
    for given in definitions:
        slugs = [given.slug, *given.formerly]
        own, *merged = [*dict.fromkeys(filter(None, map(owner_of, slugs)))] or [TourType()]
        before = (own.slug, own.name, own.description, set(own.formerly))
        slugs += [slug for x in (own, *merged) if x.pk for slug in known_as(x)]
        for other in merged:
            notes.append(f"Merged the tour type {other} into {given.name}.")
            other.delete()
        if not own.pk or before[:3] in untouched:
            is_taken = named(given.name) not in (None, own)
            own.name = f"{given.name[:27]} ({given.slug})" if is_taken else given.name
            own.slug, own.description = given.slug, given.description
        own.formerly = [slug for slug in dict.fromkeys(slugs) if slug != own.slug]
        if before != (own.slug, own.name, own.description, set(own.formerly)):
            notes.append(f"{'Updated' if own.pk else 'Added'} the tour type {own}.")
            own.save()
    return notes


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
    log("The sites are tagged again in the background.")
