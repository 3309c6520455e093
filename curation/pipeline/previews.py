"""What another version of the tagger would change in the directory."""

import random
from collections import Counter
from dataclasses import asdict
from typing import Any

from django.db.models import Q

from catalog.publishing import min_confidence
from classifier.labels import decide
from classifier.tour_types import TourTypes
from crawler.models import Site
from travelsite.core.batches import batches
from travelsite.core.work.jobs import Log

MOST_SITES = 5000
MOST_LISTED = 500


def preview_version(log: Log, version_id: int | None) -> dict[str, Any]:
    """A job. It stores nothing but its result."""
    from classifier.predictions import stored_documents
    from classifier.taggers import tagger_for

    tagger, types, threshold = tagger_for(version_id), TourTypes(), min_confidence()
    open_sites = Site.objects.filter(
        Q(label__is_operator=None) | Q(label__is_operator=True), digest__is_copy=False
    )
    everyone = list(open_sites.order_by("pk").values_list("pk", flat=True))
    tried = random.Random(0).sample(everyone, min(len(everyone), MOST_SITES))
    changes = []
    for number, ids in enumerate(batches(tried, 250)):
        log(f"{number * 250:,} of {len(tried):,} sites")
        for site in Site.objects.filter(pk__in=ids).select_related("label", "prediction"):
            document = stored_documents([site.pk]).get(site.pk)
            if document and hasattr(site, "prediction"):
                before, guess = _listing(site, types, threshold), site.prediction
                tags = asdict(tagger.tag([document])[0])
                guess.is_operator = tags["verdict"]["is_operator"]
                guess.confidence = tags["verdict"]["confidence"]
                guess.types, guess.places = tags["types"], tags["places"]
                if (after := _listing(site, types, threshold)) != before:
                    kind = "withdrawn" if not after else "retagged" if before else "added"
                    name = guess.name or site.url
                    changes.append(
                        {
                            "site": site.pk,
                            "name": name,
                            "kind": kind,
                            "before": before,
                            "after": after,
                        }
                    )
    log(f"Listings that would change: {len(changes):,}.")
    changes.sort(key=lambda change: change["kind"] == "retagged")
    return {
        "sites": len(everyone),
        "tried": len(tried),
        "counts": Counter(change["kind"] for change in changes),
        "changes": changes[:MOST_LISTED],
    }


def _listing(site: Site, types: TourTypes, threshold: float) -> str:
    """Its types and main place in words; empty if it would not be published."""
    decided = decide(site, types)
    if not decided.is_operator or decided.verdict.get("confidence", 1) < threshold:
        return ""
    slugs = ", ".join(tag["slug"] for tag in decided.types) or "no type"
    return " · ".join([slugs, *(place["name"] for place in decided.places[:1])])
