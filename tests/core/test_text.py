import pytest
from hypothesis import given, strategies

from catalog.search.terms import words_of
from classifier.places.words import name_keys
from travelsite.core.text import fold, fold_words, title_parts, unfolded_offset


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Tromsø Straße", "tromso strasse"),
        ("ÆRØ, Łódź & İzmir", "aero lodz izmir"),
        ("Cafe\u0301 ＴＯＵＲ™ €20", "cafe tour 20"),
        ("Wal\u00adsafari", "walsafari"),
        ("ｶﾞｲﾄﾞツアー", "ガイドツアー"),
        ("서울 투어", "서울 투어"),
    ],
)
def test_words_are_folded(text, folded):
    assert fold_words(text) == folded


def test_search_and_the_gazetteer_fold_alike():
    assert words_of("Tromsø Straße") == ["tromso", "strasse"]
    assert name_keys(["Gießen", "Ærø"]).tolist() == name_keys(["giessen", "aero"]).tolist()


def test_line_breaks_and_currency_signs_are_kept():
    assert fold("£5\nÅre") == "$5\nare"


@given(strategies.text("aßéÆ \u0301\u00ad-", max_size=20))
def test_a_folded_position_leads_back_to_its_character(before):
    text = f"{before}Kayak"
    assert unfolded_offset(text, fold(text).index("kayak")) == len(before)


def test_a_title_is_cut_at_its_dividers_only():
    title = "Half-day kayak – Bergen | Fjord Paddlers｜ツアー :: Home"
    assert title_parts(title) == ["Half-day kayak", "Bergen", "Fjord Paddlers", "ツアー", "Home"]
