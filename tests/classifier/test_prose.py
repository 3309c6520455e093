import pytest

from classifier.prose import is_prose, shortened


@pytest.mark.parametrize(
    "text",
    [
        "",
        "*** 12 ***",
        "Lorem ipsum dolor sit amet.",
        "Pellentesque habitant morbi tristique, vestibulum tortor quam.",
        ".hero { color: #fff; margin: 0 auto }",
        "var slides = 3; function next() {}",
        "{{ tour.description }}",
        "[vc_row][vc_column]",
        "We use cookies to give you the best experience.",
        "Diese Website verwendet Cookies.",
        "Utilizamos cookies propias y de terceros.",
        "当サイトはCookieを使用しています。",
        "The technical storage or access is strictly necessary for a legitimate purpose.",
        "You need to enable JavaScript to run this app.",
        "© 2026 Fjord Paddlers. All rights reserved.",
        "Wander is a responsive HTML template for travel agencies.",
    ],
)
def test_what_only_looks_like_a_summary(text):
    assert not is_prose(text)


@pytest.mark.parametrize(
    "text",
    [
        "We stop for coffee and homemade cookies on the island.",
        "Duration: 3 hours; start: 9:00; bring water.",
        "Un paseo sin dolor de pies por el casco antiguo.",
        "屋久島の森を歩くツアーです。",
        "From $40 (children under 6 go free).",
    ],
)
def test_a_sites_own_sentences(text):
    assert is_prose(text)


def test_a_long_text_is_cut_at_a_word():
    assert shortened("Paddle past the old harbour, then swim", 30) == "Paddle past the old harbour…"
    assert shortened("Short", 30) == "Short"
