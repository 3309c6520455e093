"""The stored labels as a corpus to train and score on."""

from collections.abc import Iterator, Sequence

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from classifier.documents import Document
from classifier.labels import changed_hands
from classifier.methods.corpus import Corpus, Labelled
from classifier.models import Label
from classifier.predictions import stored_documents
from classifier.tags import PlaceTag
from classifier.tour_types import TourTypes
from travelsite.core.batches import batches

_DOCUMENTS_IN_HAND = 20


def readable_labels() -> QuerySet[Label]:
    """Of texts, and of sites that have pages and are still what was labelled."""
    readable = Label.objects.filter(Q(site=None) | Q(site__page_count__gt=0))
    return readable.exclude(pk__in=changed_hands().values("pk"))


def stored_corpus() -> Corpus:
    types = TourTypes()
    rows = readable_labels().values(
        *("pk", "site", "is_operator", "types", "places", "less_trusted"),
        group=Coalesce("site__duplicate_of__key", "site__key", "text_hash"),
        content=Coalesce("site__content_hash", "text_hash"),
    )
    labels = (
        Labelled(
            key=row["pk"],
            group=row["group"],
            is_operator=row["is_operator"],
            types=tuple(types.current(row["types"])),
            places=tuple(PlaceTag(**place) for place in row["places"]),
            less_trusted=tuple(sorted(row["less_trusted"])),
            site_id=row["site"],
            content_hash=row["content"],
        )
        for row in rows.order_by("pk")
    )
    return Corpus([label for label in labels if label.fields], _read)


def _read(labels: Sequence[Labelled]) -> Iterator[tuple[Labelled, Document]]:
    for batch in batches(labels, _DOCUMENTS_IN_HAND):
        sites = stored_documents([label.site_id for label in batch if label.site_id])
        loose = Label.objects.filter(pk__in=[label.key for label in batch if not label.site_id])
        texts = dict(loose.values_list("pk", "text"))
        for label in batch:
            if label.key in texts:
                yield label, Document.from_text(texts[label.key])
            elif label.site_id in sites:
                yield label, sites.pop(label.site_id)
