import pytest

from classifier.models import Label
from crawler.models import Site
from curation.admin.search import search_labels, search_sites
from curation.models import Digest


@pytest.fixture(autouse=True, params=[0, 1, 500], ids="few is {}".format)
def sites(db, monkeypatch, request):
    monkeypatch.setattr("curation.admin.search._FEW", request.param)
    for name, path, title, digest in [
        ("fjord", "", "Old title", "sea kayak trips in bergen"),
        ("kayak", "", "", "river days"),
        ("untagged", "Lofoten/", "KAYAK hire", None),
    ]:
        site = Site.objects.create(url=f"https://{name}.example/{path}", key=name, title=title)
        Label.objects.create(site=site, origin=f"{name[:2]}-list.csv", made_at=site.added_at)
        if digest:
            Digest.objects.create(site=site, is_operator=True, confidence=1, doubt=0, text=digest)
    Label.objects.create(text="A Kayak for two", made_at=site.added_at)


def test_sites_are_found_by_address_digest_or_title():
    for words, expected in {
        "Kayak": {"fjord", "kayak", "untagged"},
        "kayak berg": {"fjord"},
        "/lofoten": {"untagged"},
        "fj": {"fjord"},
        "old": set(),
        "%": set(),
    }.items():
        assert {x.key for x in search_sites(Site.objects.all(), words)} == expected, words


def test_labels_are_found_by_address_text_or_origin():
    for words, expected in {
        "kayak": {"kayak", None},
        "LOFOTEN": {"untagged"},
        "example fj-list": {"fjord"},
        "nowhere": set(),
    }.items():
        found = search_labels(Label.objects.all(), words)
        assert set(found.values_list("site__key", flat=True)) == expected, words
