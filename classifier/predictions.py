"""Tag stored sites, and store the predictions."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from django.utils import timezone

from classifier.analysis import Analysis, Known, analyse
from classifier.documents import Document, DocumentPage
from classifier.models import Label, LabelledContent, Prediction
from classifier.portraits import Portrait, common_words, is_same_business
from classifier.records import (
    contacts_record,
    evidence_record,
    place_tag,
    predicted_place,
    predicted_type,
)
from classifier.taggers import Tagger, versions
from classifier.tags import FoundTour
from classifier.tour_types import TourTypes
from crawler.models import Page, Site
from crawler.outcomes import unpack
from travelsite import __version__

_CODE_AND_KNOWLEDGE = (".py", ".toml", ".tsv", ".json", ".npy", ".txt")
_FITTING = Path(__file__).parent / "fitting"  # it changes predictions only through the models


@dataclass(frozen=True)
class Stamp:
    """What makes predictions at present. Take it before the tagger, so that it is never newer."""

    code_hash: str
    model_hash: str


@dataclass
class Predicted:
    prediction: Prediction
    tours: list[FoundTour]


def current_stamp() -> Stamp:
    # A restored database may give an old number to another version.
    active = versions().filter(is_active=True).values_list("pk", "created_at").first()
    model = repr((active, TourTypes().definitions)).encode()
    return Stamp(_code_hash(), hashlib.blake2b(model, digest_size=16).hexdigest())


def stored_documents(site_ids: Collection[int]) -> dict[int, Document]:
    """The sites that have pages."""
    pages = defaultdict(list)
    rows = Page.objects.filter(site__in=site_ids)
    for site, url, title, text, links, html in rows.values_list(
        "site", "url", "title", "text", "links", "html"
    ):
        targets = [line.partition("\t")[0] for line in links.split("\n") if line]
        pages[site].append(DocumentPage(url, title, text, targets, unpack(html)))
    return {site: Document(own, own[0].url) for site, own in pages.items()}


def predict(site: Site, document: Document, tagger: Tagger, stamp: Stamp) -> Predicted:
    """Fetch the site, with its label, before its pages: a change in between then shows as stale."""
    label: Label = getattr(site, "label", None) or Label()
    types = tuple(TourTypes().current(label.types)) if label.types else ()
    known = Known(label.is_operator, types, tuple(map(place_tag, label.places)))
    analysis = analyse(document, tagger, known)
    tags = analysis.tags
    prediction = Prediction(
        site_id=site.pk,
        is_operator=tags.verdict.is_operator,
        confidence=tags.verdict.confidence,
        evidence=evidence_record(tags.verdict.evidence),
        types=[*map(predicted_type, tags.types)],
        places=[*map(predicted_place, tags.places)],
        name=analysis.profile.name,
        summary=analysis.profile.summary,
        language=analysis.profile.language,
        contacts=contacts_record(analysis.contacts),
        portrait=_portrait(document.pages[0], analysis),
        looked_for_tours=analysis.tours is not None,
        source_hash=site.source_hash,
        label_revision=label.revision,
        version_id=tagger.version_id,
        made_at=timezone.now(),
        **asdict(stamp),
    )
    return Predicted(prediction, analysis.tours or [])


def store_predictions(site_ids: Collection[int], predictions: Sequence[Prediction]) -> None:
    """Replace these sites' predictions. A site that gets none loses the one it had."""
    _compare_with_labelled(site_ids, {x.pk: x for x in predictions})
    Prediction.objects.filter(site__in=site_ids).delete()
    Prediction.objects.bulk_create(predictions)


def _compare_with_labelled(site_ids: Collection[int], new: dict[int, Prediction]) -> None:
    """Keep a portrait of what each label is about, and mark the sites that have become others."""
    labelled = Label.objects.filter(site__in=site_ids)
    if not (labels := list(labelled.values_list("site", "content_hash", "site__content_hash"))):
        return
    ids = [pk for pk, *_ in labels]
    old = dict(Prediction.objects.filter(pk__in=ids).values_list("pk", "portrait"))
    contents = LabelledContent.objects.filter(site__in=ids)
    kept = {(x.site_id, x.content_hash): x.portrait for x in contents}
    added = []
    for pk, labelled_hash, present_hash in labels:
        now = new[pk].portrait if pk in new else None
        if not (then := kept.get((pk, labelled_hash))):
            # The prediction that is being replaced is the one that stood when the label was made.
            then = now if labelled_hash == present_hash and now else old.get(pk) or now
            if then:
                added.append(LabelledContent(site_id=pk, content_hash=labelled_hash, portrait=then))
        if then and now and labelled_hash != present_hash and not is_same_business(then, now):
            new[pk].outlived_hash = labelled_hash
    LabelledContent.objects.bulk_create(added)


def _portrait(home: DocumentPage, analysis: Analysis) -> Portrait:
    types, places = analysis.tags.types, analysis.tags.places
    return Portrait(
        name=analysis.profile.name,
        words=common_words(f"{home.title}\n{home.text}"),
        is_operator=bool(analysis.tags.verdict.is_operator),
        trade=f"{types[0].slug} {places[0].name}" if types and places else "",
    )


@cache
def _code_hash() -> str:
    """Once a process, since each keeps the code and the knowledge that it has loaded."""
    digest = hashlib.sha256(__version__.encode())
    for path in sorted(Path(__file__).parent.rglob("*")):
        if path.suffix in _CODE_AND_KNOWLEDGE and _FITTING not in path.parents:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:32]
