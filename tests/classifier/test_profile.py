import pytest

from classifier.profile import profile_of
from tests.classifier.places.support import site

SENTENCE = "We have paddled these fjords with small groups for twenty years, in any weather."


def profile(home, **others):
    return profile_of(site("https://site.example/", home=home, **others))


@pytest.mark.parametrize(
    "home",
    [
        "<title>Travel - Home</title><footer>© 2026 Fjord Paddlers. All rights reserved.",
        '<title>React App</title><a class=logo><img alt="Fjord Paddlers logo"></a>',
        '<title>Home</title><meta property="og:site_name" content="Fjord Paddlers">',
        "<title>My Website</title><h1>Welcome to Fjord Paddlers!</h1>",
        "<title>Tours</title><p>Write to Fjord Paddlers at post@fjordpaddlers.example",
        "<title>The best guided kayak trips in western Norway</title><b class=brand>Fjord Paddlers",
        '<meta property="og:site_name" content="Travel"><title>Fjord Paddlers Home Page</title>',
    ],
)
def test_the_name_is_found_wherever_the_site_gives_it(home):
    assert profile(home).name == "Fjord Paddlers"


def test_inner_pages_name_a_site_whose_home_page_has_no_title():
    pages = {name: f"<title>{name} | Fjord Paddlers</title>" for name in ("Prices", "Routes")}
    assert profile("<p>Hello", **pages).name == "Fjord Paddlers"


def test_only_a_site_that_gives_no_name_goes_by_its_address():
    assert profile("<title>Travel</title><img class=logo alt=logo.png>").name == "site.example"


@pytest.mark.parametrize(
    "junk",
    [
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor.",
        "We use cookies to give you the best experience on our website and to count visits.",
        ".hero { color: #fff; margin: 0 auto; } .hero h1 { font-size: 3rem; line-height: 1; }",
    ],
)
def test_the_summary_is_the_first_real_paragraph(junk):
    menu = "Summer Tours Winter Tours Photo Tours Day Hiking Backpacking Gift Cards"
    home = f'<meta name=description content="{junk}"><p>{junk}<p>{menu}'
    assert profile(f"{home}<p>{SENTENCE}").summary == SENTENCE
    assert profile(home, about=f"<p>{SENTENCE}").summary == SENTENCE
    assert profile(home).summary == ""
