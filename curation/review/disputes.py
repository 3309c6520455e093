"""Find labels that are probably wrong: a model that has not seen them says otherwise."""

from typing import Any

from django.db import transaction

from classifier.models import Label
from classifier.tags import Tags
from classifier.tour_types import TourTypes
from crawler.models import Site
from curation.models import Dispute
from travelsite.core.batches import batches
from travelsite.core.models import StoredModel
from travelsite.core.work.jobs import Log, runs_of, start_job

TITLE = "Look for wrong labels"
_LEAST_STRENGTH = 0.5
_TYPE_WEIGHT, _PLACE_WEIGHT = 0.9, 0.7  # the tagger errs more on these than on the verdict


def find_disputes(log: Log) -> dict[str, Any]:
    """A job."""
    from classifier.training import out_of_fold_tags

    # Read first: a label that is revised during the training is then not disputed.
    labels = list(Label.objects.filter(site__page_count__gt=0))
    log(f"Tagging {len(labels):,} labelled sites, each by a model that has not seen its label.")
    tags, types = out_of_fold_tags() if labels else {}, TourTypes()
    disputes = []
    for label in labels:
        if label.site_id in tags:
            strength, claim = max(objections(label, tags[label.site_id], types), default=(0, ""))
            if strength >= _LEAST_STRENGTH:
                disputes.append(
                    Dispute(
                        pk=label.site_id,
                        revision=label.revision,
                        strength=strength,
                        claim=claim[:200],
                    )
                )
    with transaction.atomic():
        Dispute.objects.all().delete()
        for batch in batches(disputes):
            kept = Site.objects.only("pk").in_bulk([x.pk for x in batch])
            Dispute.objects.bulk_create(x for x in batch if x.pk in kept)
    log(f"Labels worth a second look: {len(disputes):,}.")
    return {"checked": len(tags), "disputed": len(disputes)}


def objections(label: Label, tags: Tags, types: TourTypes) -> list[tuple[float, str]]:
    found, says = [], "A model trained without this label says"
    if label.is_operator not in (None, tags.verdict.is_operator):
        verdict = "an operator" if tags.verdict.is_operator else "not an operator"
        found.append((tags.verdict.confidence, f"{says} it is {verdict}."))
    if label.is_operator is False:
        return found
    labelled = types.current(label.types)
    if labelled and tags.types and not any(tag.slug in labelled for tag in tags.types):
        main = tags.types[0]
        found.append(
            (_TYPE_WEIGHT * main.confidence, f"{says} the type is {types.name(main.slug)}.")
        )
    countries = {place.get("country") for place in label.places} - {None}
    if countries and tags.places and not any(tag.country in countries for tag in tags.places):
        place = tags.places[0]
        found.append((_PLACE_WEIGHT * place.confidence, f"{says} the place is {place.name}."))
    return found


def find_disputes_if_due() -> None:
    """Once after each training of the tagger."""
    trained = StoredModel.objects.filter(kind="tagger").order_by("-pk")
    if not (trained_at := trained.values_list("created_at", flat=True).first()):
        return
    if not runs_of(find_disputes).filter(created_at__gt=trained_at).exists():
        start_job(TITLE, find_disputes)
