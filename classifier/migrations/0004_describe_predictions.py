"""Work out from what is stored who stated each field of a label, and what labelled sites are like."""

from itertools import groupby
from typing import Any

from django.db import migrations

from classifier.portraits import common_words
from travelsite.core.batches import pages_by_key

FIELDS = ("is_operator", "types", "places")


def describe(apps: Any, editor: Any) -> None:
    label, prediction = (apps.get_model("classifier", name) for name in ("Label", "Prediction"))
    prediction.objects.filter(tours__isnull=True).update(looked_for_tours=False)
    for labels in pages_by_key(label.objects.only("site", "revision")):
        _name_sources(apps, labels)
        _draw_portraits(apps, [x.site_id for x in labels if x.site_id])


def _name_sources(apps: Any, labels: list[Any]) -> None:
    """A field is of the source that last changed it, or that came to vouch for it."""
    revisions = apps.get_model("classifier", "LabelRevision").objects
    revised = revisions.filter(label__in=[x for x in labels if x.revision > 1])
    for label_id, history in groupby(revised.order_by("label", "revision"), lambda x: x.label_id):
        said: dict[str, Any] = {}
        sources: dict[str, str] = {}
        for revision in history:
            now = {x: (getattr(revision, x), x in revision.less_trusted) for x in FIELDS}
            sources |= {name: revision.source for name in FIELDS if now[name] != said.get(name)}
            said = now
            revisions.filter(pk=revision.pk).update(sources=sources)
        apps.get_model("classifier", "Label").objects.filter(pk=label_id).update(sources=sources)


def _draw_portraits(apps: Any, site_ids: list[int]) -> None:
    homes = apps.get_model("crawler", "Page").objects.filter(site__in=site_ids, position=0)
    texts = {home.site_id: f"{home.title}\n{home.text}" for home in homes.defer("html")}
    predictions = apps.get_model("classifier", "Prediction").objects
    for x in predictions.filter(pk__in=texts).defer("tours"):
        trade = f"{x.types[0]['slug']} {x.places[0]['name']}" if x.types and x.places else ""
        marks = {"name": x.name, "is_operator": x.is_operator, "trade": trade}
        predictions.filter(pk=x.pk).update(portrait=marks | {"words": common_words(texts[x.pk])})


class Migration(migrations.Migration):
    dependencies = [("classifier", "0003_inputs_and_sources")]
    operations = [migrations.RunPython(describe, migrations.RunPython.noop)]
