"""Curators' decisions on tours teach the finder."""

import pytest

from catalog.corrections import add_tour, correct, merge, set_hidden
from catalog.models import ExtractedTour
from classifier.documents import Document
from classifier.taggers import active_tagger, versions
from classifier.tours.extract import extract_tours
from classifier.tours.finder import Finder, shipped_finder
from classifier.training import TourDecision, version_text
from crawler.models import Page
from crawler.outcomes import pack
from curation.pipeline.tagger_versions import (
    activate_version,
    earlier_version,
    train_and_retag,
    train_if_due,
)
from curation.pipeline.tour_decisions import tour_decisions
from curation.review.label_files import import_label_file
from tests.catalog.conftest import add_operator
from tests.catalog.samples import tour
from tests.classifier.labelled_texts import json_lines, label_rows
from tests.classifier.tours.support import SITE, TEXT, card, page

pytestmark = pytest.mark.django_db

PLACES = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine"]


def catalogue(number):
    """Three tours, and three lessons that this directory's curators do not want."""
    places = (PLACES * 3)[number % 10 :]
    tours = [f"{x} Bay cruise" for x in places[:3]]
    lessons = [f"Beginner {x} Beach surf lesson" for x in places[3:6]]
    cards = "".join(card(name, 40 + 5 * n) for n, name in enumerate(tours + lessons))
    return tours, lessons, f"<h1>Welcome</h1><p>{TEXT}</p><h2>Our tours</h2><div>{cards}</div>"


def numbers(site):
    return {x.facts["name"]: x.pk for x in ExtractedTour.objects.filter(site=site)}


def curate(count, hide_lessons=True):
    for number in range(count):
        tours, lessons, html = catalogue(number)
        site = add_operator(f"Bay {number}", [tour(x, url=SITE) for x in tours + lessons])
        Page.objects.filter(site=site).delete()
        Page.objects.create(site=site, position=0, url=SITE, html=pack(html.encode()))
        set_hidden([numbers(site)[name] for name in lessons], hide_lessons)


def published(finder):
    document = Document([page(catalogue(7)[2].replace("Bay", "Sound"))])
    return [x.name for x in extract_tours(document, "US", finder) if not x.is_doubtful]


def train():
    return train_and_retag(lambda message: None)


def test_each_kind_of_decision():
    names = ["Reef trip", "Reef outing", "Gift card", "CAVE", "Night walk", "Left alone"]
    site = add_operator("Bay", [tour(name, url=f"https://bay.example/{name[0]}") for name in names])
    number = numbers(site)
    merge(number["Reef outing"], number["Reef trip"], None)
    set_hidden([number["Gift card"]], True)
    correct(number["CAVE"], {"name": "Cave tour"})
    set_hidden([number["Night walk"]], False)
    add_tour(site.pk, {"name": "Dawn paddle", "url": "https://bay.example/D"})
    assert set(tour_decisions()[site.pk]) == {
        TourDecision("Reef trip", "https://bay.example/R", True, ("Reef outing",)),
        TourDecision("Gift card", "https://bay.example/G", False),
        TourDecision("Cave tour", "https://bay.example/C", True, ("CAVE",)),
        TourDecision("Night walk", "https://bay.example/N", True),
        TourDecision("Dawn paddle", "https://bay.example/D", True),
    }


def test_a_taught_finder_is_activated_kept_and_rolled_back(tmp_path):
    curate(16)
    assert len(published(active_tagger().finder)) == 6
    assert train_if_due()
    result = train()
    assert result["outcome"] == "activated"
    assert [name.split()[-1] for name in published(active_tagger().finder)] == ["cruise"] * 3
    assert "taught with 48 decisions" in version_text(versions().get().scores)
    assert train()["outcome"] == "unchanged"

    import_label_file(json_lines(tmp_path / "labels.jsonl", label_rows(60)))
    assert train()["version"] > result["version"]
    assert len(published(active_tagger().finder)) == 3
    for _ in range(2):
        activate_version(earlier_version())
    assert active_tagger().finder is shipped_finder()


def test_a_finder_that_is_no_better_is_not_activated():
    curate(12, hide_lessons=False)
    assert train()["outcome"] == "worse"
    assert active_tagger().finder is shipped_finder()


def test_too_few_decisions():
    curate(2)
    assert (train()["outcome"], versions().count()) == ("too_few", 0)


def test_a_finder_taught_under_other_shipped_models_gives_way():
    arrays = shipped_finder().arrays()
    assert Finder.from_arrays(arrays).stamp == shipped_finder().stamp
    assert Finder.from_arrays(arrays | {"base": arrays["base"][::-1]}) is shipped_finder()
