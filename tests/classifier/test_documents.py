from classifier.documents import Document, DocumentPage
from classifier.profile import profile_of


def structured(*blocks):
    html = "".join(f'<script type="application/ld+json">{block}</script>' for block in blocks)
    return DocumentPage(html=html.encode()).structured


def test_a_bad_block_does_not_lose_the_others():
    assert structured("{oops", "[" * 100_000, '{"@graph": [{"@type": "Trip"}]}') == [
        {"@type": "Trip"}
    ]


def test_what_no_database_can_store_is_dropped():
    block = r'{"@type": "Trip", "name": "a\u0000b\ud800c \ud83d\udef6 \\u0000", "price": NaN}'
    assert structured(block) == [{"@type": "Trip", "name": "abc 🛶 \\u0000", "price": None}]


def test_filler_text_does_not_make_a_site_latin():
    text = (
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor ut labore."
    )
    page = DocumentPage(text=text, html=b"<html lang=pt-BR>")
    assert profile_of(Document([page], "http://passeios.example/")).language == "pt"


def test_a_sites_name_is_the_part_of_the_title_that_its_pages_share():
    text = "Wir paddeln seit zwanzig Jahren mit kleinen Gruppen über die Seen rund um die Stadt."
    titles = ["Die besten Kanutouren | Seeblick", "Preise | Seeblick"]
    pages = [
        DocumentPage(title=title, text=f"Menü\n{text}", html=b"<html lang=en>") for title in titles
    ]
    profile = profile_of(Document(pages, "http://kanu.example/"))
    assert (profile.name, profile.summary, profile.language) == ("Seeblick", text, "de")


def test_the_home_pages_menu_is_read_once_but_a_changed_one_again():
    def page(*labels):
        menu = "".join(f"<li><a href=/{n}>{label}</a>" for n, label in enumerate(labels))
        return DocumentPage(html=f"<nav><ul>{menu}</ul></nav><h1>Reef dive</h1>".encode())

    labels = ["Welcome", "Our tours", "About us", "Contact"]
    home, same, other = Document([page(*labels), page(*labels), page(*labels, "Caves")]).pages
    assert "Our tours" in home.layout.text
    assert same.layout.text == "Reef dive"
    assert "Caves" in other.layout.text
