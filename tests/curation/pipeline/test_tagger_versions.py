import io
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from classifier.documents import Document
from classifier.labels.store import set_site_label
from classifier.methods.registry import METHODS
from classifier.models import Prediction
from classifier.taggers import active_tagger, tagger_for, versions
from classifier.training.evaluate import out_of_fold_tags
from classifier.training.stored_labels import stored_corpus
from curation.models import Tagging
from curation.pipeline.staleness import queue_stale_sites
from curation.pipeline.tagger_versions import (
    activate_version,
    earlier_version,
    train_and_retag,
    train_if_due,
)
from curation.review.label_files import import_label_file
from tests.classifier.labelled_texts import KINDS, json_lines, label_rows
from tests.product import ROOT
from travelsite.core.errors import InputError
from travelsite.core.models import Job
from travelsite.core.work.jobs import run_waiting_jobs

pytestmark = pytest.mark.django_db

# The built-in knowledge cannot know these, so only a model that has learned them is right.
CODE_WORDS = [(None, ("golf",), (), "Zorvex outings"), (None, ("air",), (), "Quilpat outings")]


@pytest.fixture
def label(tmp_path):
    return lambda rows: import_label_file(json_lines(tmp_path / "labels.jsonl", rows))


def train(method="default"):
    return train_and_retag(lambda message: None, method)


def first_type(tagger, text):
    return next((tag.slug for tag in tagger.tag([Document.from_text(text)])[0].types), None)


def output_of(*words):
    output = io.StringIO()
    call_command(*map(str, words), stdout=output, stderr=io.StringIO())
    return output.getvalue()


def test_a_better_model_is_activated_once_and_can_be_rolled_back(label, tagged_site):
    site = tagged_site("fjord")
    label(label_rows(120, CODE_WORDS))
    result = train()
    queue_stale_sites()
    assert (result["outcome"], Tagging.objects.get().site) == ("activated", site)
    assert first_type(active_tagger(), "Zorvex") == "golf"
    scores = versions().get().scores
    assert scores["fields"]["types"]["accuracy"]["value"] == 1
    untaught, *_, taught = (point["types"]["value"] for point in scores["learning_curve"])
    assert untaught < 0.5 < taught
    assert train()["outcome"] == "unchanged"

    activate_version(earlier_version())
    assert first_type(active_tagger(), "Zorvex") != "golf"
    assert first_type(tagger_for(result["version"]), "Zorvex") == "golf"
    with pytest.raises(InputError, match="no version 999"):
        activate_version(999)


def test_a_worse_model_is_stored_but_not_activated(label):
    label(label_rows(60, CODE_WORDS))
    better = train("naive-bayes")["version"]
    assert train("built-in")["outcome"] == "worse"
    assert [x.pk for x in versions() if x.is_active] == [better]
    assert re.search(rf"\* {better} +naive-bayes", output_of("tagger_versions"))
    assert "labelled (rows) against given" in output_of("tagger_versions", "--show", better)
    output_of("tagger_versions", "--rollback")
    assert active_tagger().version_id is None


def test_the_active_model_gains_nothing_from_having_seen_the_held_out_labels(label):
    """A tree learns these labels by heart, though nothing in their texts foretells them."""
    words = [f"{a}{b}{c}x" for a in "bdfg" for b in "aeiou" for c in "lmnr"]
    types = np.random.default_rng(0).choice(["air", "golf"], len(words))
    label(
        [
            {"text": f"{x} {x} {x} {n}", "types": [str(y)]}
            for x, y in zip(words, types, strict=True)
            for n in (1, 2)
        ]
    )
    train("decision-tree")
    label([{"text": "One more", "is_operator": False}])
    assert train("decision-tree")["outcome"] == "activated"
    scores = versions().last().scores
    assert scores["rival"]["fields"]["types"] == scores["fields"]["types"]
    assert scores["fields"]["types"]["accuracy"]["value"] < 0.9


@pytest.mark.parametrize(("count", "method"), [(0, "default"), (19, "default"), (40, "svm")])
def test_too_few_labels_leave_the_active_model_alone(label, count, method):
    if count:
        label(label_rows(count, KINDS[:1]))
    assert train(method)["outcome"] == "too_few"
    assert not versions().exists()


def test_training_starts_after_enough_new_labels_and_a_failure_changes_nothing(label, monkeypatch):
    label(label_rows(19))
    assert train_if_due() is None
    label(label_rows(20))
    job = train_if_due()
    assert train_if_due() is None
    monkeypatch.setattr("classifier.training.train.answers_of", None)
    run_waiting_jobs()
    job.refresh_from_db()
    assert (job.status, versions().count()) == (Job.Status.FAILED, 0)
    assert train_if_due() is None
    label(label_rows(40))
    assert train_if_due().status == Job.Status.WAITING


def test_out_of_fold_tags_do_not_repeat_a_wrong_label(tagged_site):
    sites = [tagged_site(f"site{n}", text=f"{KINDS[n % 2][3]}.") for n in range(3)]
    for n, site in enumerate(sites):
        set_site_label(site.pk, {"types": list(KINDS[n % 2][1]) if n else ["golf"]}, None)
    tagged_site("unlabelled")
    [(key, tags)] = out_of_fold_tags([sites[0].pk]).items()
    assert (key, tags.types[0].slug) == (sites[0].pk, "water")
    assert out_of_fold_tags().keys() == {site.pk for site in sites}


def test_copies_share_a_group_and_a_site_without_pages_waits(tagged_site, label):
    original = tagged_site("original")
    copy = tagged_site("copy", duplicate_of=original)
    label([{"url": url, "is_operator": True} for url in (original.url, copy.url, "new.example")])
    assert [x.group for x in stored_corpus().labels] == ["original.example"] * 2


def test_evaluate_tagger_compares_every_method(label):
    with pytest.raises(CommandError, match="0 labels are too few"):
        output_of("evaluate_tagger")
    label(label_rows(45))
    report = json.loads(output_of("evaluate_tagger", "--json"))
    fields = {x["method"]: list(x["fields"]) for x in report["methods"]}
    assert list(fields) == list(METHODS)
    assert (fields["svm"], fields["naive-bayes"]) == (["is_operator"], ["is_operator", "types"])
    assert report["curves"]["classes"][0]["decision-tree"]["value"] == 1
    terms = [point["terms"] for point in report["curves"]["threshold"]]
    assert terms == sorted(terms, reverse=True) and terms[0] > terms[-1]

    text = output_of("evaluate_tagger", "--method", "naive-bayes", "--folds", 3)
    assert "3-fold cross-validation, grouped by site; 45 scored" in text
    for title in "precision", "against given", "learning curve", "number of classes", "threshold":
        assert title in text
    assert not versions().exists()


def test_the_command_trains_on_a_worker_and_returns_after_retagging(product, tagged_site, tmp_path):
    tagged_site("fjord")
    import_label_file(json_lines(tmp_path / "labels.jsonl", label_rows(30)))
    [result] = product.rows("train_tagger", "--method", "built-in")
    assert Prediction.objects.get().version_id == result["version"] == versions().get().pk


def test_tagging_loads_neither_scipy_nor_scikit_learn():
    code = (
        "import django, sys; django.setup(); import curation.pipeline.tagger_versions; "
        "from classifier.documents import Document; "
        "from classifier import taggers as t; from classifier.topics.types import built_in_types; "
        "t.Tagger(built_in_types(), None).tag([Document.from_text('Kayak tours in Bergen')]); "
        "print({'scipy', 'sklearn'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "set()\n", done.stderr
