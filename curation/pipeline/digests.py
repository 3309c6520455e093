"""Keep the curators' tables in step with tagging."""

from collections.abc import Collection

from crawler.models import Site
from curation.models import CopyVerdict, Digest
from curation.review import order
from travelsite.core.batches import batches

_COLUMNS = ("is_operator", "confidence", "types", "places", "name", "summary")


def after_tagging(site_ids: Collection[int]) -> None:
    """Call before publishing the sites, in the transaction that tagged or flagged them."""
    for ids in batches(site_ids):
        originals = CopyVerdict.objects.filter(pk__in=ids, is_copy=False).values("pk")
        Site.objects.filter(pk__in=originals).update(duplicate_of=None)
        rows = Site.objects.filter(pk__in=ids, prediction__isnull=False).values_list(
            "pk", "duplicate_of", "title", *(f"prediction__{column}" for column in _COLUMNS)
        )
        Digest.objects.filter(pk__in=ids).delete()
        Digest.objects.bulk_create(
            Digest(
                site_id=pk,
                is_operator=is_operator,
                confidence=confidence,
                is_copy=original is not None,
                doubt=order.site_doubt(
                    is_operator,
                    confidence,
                    [tag["confidence"] for tag in types],
                    [tag["confidence"] for tag in places],
                ),
                types=[tag["slug"] for tag in types],
                text=" ".join([name, summary, title, *(tag["name"] for tag in places[:3])]).lower(),
            )
            for pk, original, title, is_operator, confidence, types, places, name, summary in rows
        )
