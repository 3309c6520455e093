import tomllib

import pytest

from classifier.topics.default import TopicTagger, TypeDefinition, built_in_types
from classifier.topics.knowledge import load_knowledge
from classifier.topics.types import KNOWLEDGE

SLUGS = {kind.slug for kind in built_in_types()}


def first_types(types, *texts):
    return [found[0].slug if found else None for found in TopicTagger(types).tag_types(texts)]


def without(*slugs):
    return [kind for kind in built_in_types() if kind.slug not in slugs]


def test_an_added_type_works_at_once_and_leaves_the_others_alone():
    ghosts = TypeDefinition("ghost", "Ghost tours", "Haunted houses, cemeteries and the paranormal")
    texts = ["Old town ghost walk", "A paranormal evening", "Old town walking tour"]
    assert first_types([*built_in_types(), ghosts], *texts) == ["ghost", "ghost", "cultural"]


def test_an_added_type_takes_what_it_describes_from_other():
    thrills = TypeDefinition("thrills", "Adrenaline", "Ziplines and bungee, but not rafting")
    texts = ["Forest zipline", "Rafting", "Segway ride"]
    assert first_types([*built_in_types(), thrills], *texts) == ["thrills", "water", "other"]


def test_an_everyday_word_in_a_name_does_not_take_everything():
    breaks = TypeDefinition("breaks", "City breaks", "")
    texts = ["City break in Riga", "City bike ride"]
    assert first_types([*built_in_types(), breaks], *texts) == ["breaks", "cycling"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Night tours", "A night tour"),
        ("忍者ツアー", "忍者の修行"),
        ("Грибы, грибные туры", "Грибы"),
    ],
)
def test_a_name_is_enough(name, text):
    assert first_types([TypeDefinition("new", name, "")], text) == ["new"]


def test_a_merged_type_inherits_from_both():
    boats = TypeDefinition("boats", "Boats", "", formerly=("cruise", "sailing"))
    types = [*without("cruise", "sailing"), boats]
    assert first_types(types, "Segeltörn", "Dinner cruise") == ["boats", "boats"]


def test_a_new_description_adds_to_a_built_in_type():
    winter = TypeDefinition("winter", "Winter sports", "Skiing and curling")
    assert first_types([*without("winter"), winter], "Curling", "Husky ride") == ["winter"] * 2


def test_only_the_given_types_are_predicted():
    assert first_types(without("golf"), "Golf week") == [None]
    assert first_types([], "Golf week") == [None]


@pytest.mark.parametrize("language", ["en", "es", "fr", "de", "it", "pt", "ru", "ja", "zh"])
def test_the_main_languages_cover_every_topic(language):
    knowledge, english = (
        tomllib.loads((KNOWLEDGE / f"topics/{code}.toml").read_text("utf-8"))
        for code in (language, "en")
    )
    assert knowledge["types"].keys() == SLUGS
    assert knowledge["non_operators"].keys() == english["non_operators"].keys()
    topics = [knowledge["operator"], *knowledge["types"].values()]
    for topic in [*topics, *knowledge["non_operators"].values()]:
        assert topic["sure"]
        assert topic["examples"]


def test_no_language_misspells_a_type():
    assert load_knowledge().types.keys() == SLUGS


def test_a_mistyped_key_is_reported_with_its_file(tmp_path):
    (tmp_path / "xx.toml").write_text('[types.golf]\nshure = "golf"')
    with pytest.raises(ValueError, match=r"xx\.toml: unknown key 'shure'"):
        load_knowledge(tmp_path)
