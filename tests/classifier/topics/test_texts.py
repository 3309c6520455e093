import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.documents import Document
from classifier.topics.default import TopicTagger, built_in_types


@pytest.fixture(scope="module")
def tagger():
    return TopicTagger(built_in_types())


@pytest.mark.parametrize(
    ("text", "slug"),
    [
        ("Join us for a half day tour of three wineries.", "culinary"),
        ("Nuestras excursiones de buceo salen cada mañana.", "water"),
        ("Nos randonnées accompagnées dans le Vercors.", "hiking"),
        ("Geführte Radtouren in kleinen Gruppen.", "cycling"),
        ("Le nostre gite in barca a Capri.", "cruise"),
        ("Nossos passeios de jipe pelas dunas.", "overland"),
        ("Авторские туры: рыбалка на Камчатке.", "fishing"),
        ("熱気球の体験ツアーを毎朝催行しています。", "air"),
        ("北海道滑雪小团，费用包含教练。", "winter"),
        ("Onze excursies: zeilen op het IJsselmeer.", "sailing"),
        ("제주 골프 전문 여행사", "golf"),
    ],
)
def test_operators_in_many_languages(tagger, text, slug):
    [(verdict, types)] = tagger.tag([Document.from_text(text)])
    assert verdict.is_operator
    assert types[0].slug == slug
    assert types[0].evidence.sentence in text


@pytest.mark.parametrize(
    "text",
    [
        "Kayak rental by the hour. A security deposit is required.",
        "My travel blog: I went trekking in Nepal and here is my packing list.",
        "Compare tours from hundreds of operators, or list your business.",
        "The band announces its world tour dates.",
        "Casa rural con cinco habitaciones y piscina.",
        "Office de tourisme : où dormir, où manger, que faire.",
        "Rechtsanwälte für Reiserecht.",
        "Интернет-магазин снаряжения для походов.",
        "全室オーシャンビューの客室と宿泊プラン。",
    ],
)
def test_non_operators(tagger, text):
    [(verdict, _)] = tagger.tag([Document.from_text(text)])
    assert not verdict.is_operator
    assert verdict.evidence.sentence in text


@pytest.mark.parametrize(
    ("name", "slugs"),
    [
        ("Jet ski tour", ["water"]),
        ("Quad biking at dawn", ["overland"]),
        ("Golf cart ride", ["other"]),
        ("SNORKELLING!", ["water"]),
        ("Dive into the fishing village", []),
        ("Option B", []),
        ("", []),
    ],
)
def test_a_longer_phrase_hides_those_inside_it(tagger, name, slugs):
    assert sorted(found.slug for found in tagger.tag_types([name])[0]) == slugs


def test_more_evidence_gives_more_confidence(tagger):
    [faint], [plain] = tagger.tag_types(["Up the ridge", "Hiking up the ridge"])
    assert faint.slug == plain.slug == "hiking"
    assert faint.confidence < 0.6 < 0.8 < plain.confidence


def test_every_type_has_a_score(tagger):
    [scores] = tagger.type_scores([Document.from_text("Whale watching by sailboat")])
    assert list(scores) == [kind.slug for kind in built_in_types()]
    assert set(sorted(scores, key=scores.get)[-2:]) == {"wildlife", "sailing"}


def test_evidence_from_a_huge_text_is_short(tagger):
    [(_, types)] = tagger.tag([Document.from_text("so " * 900 + "rafting " + "on " * 10**6)])
    assert "rafting" in types[0].evidence.sentence
    assert len(types[0].evidence.sentence) <= 240


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text() | st.sampled_from(["İ", "ß", "\ud800", "🚲", " bike ", "\n", ". "])))
def test_any_text_gets_a_sound_answer(tagger, parts):
    text = "".join(parts)
    [(verdict, types)] = tagger.tag([Document.from_text(text)])
    assert 0.5 <= verdict.confidence <= 1
    for found in types:
        assert 0 <= found.confidence <= 1
        assert found.evidence.sentence in text


def test_tagging_imports_no_heavy_library():
    code = (
        "import sys; from classifier.topics.default import *;"
        "TopicTagger(built_in_types()).tag_types(['bike']);"
        "print(sorted({'scipy', 'sklearn', 'django'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
