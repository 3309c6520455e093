import pytest

from classifier.documents import DocumentPage


def layout_of(html):
    return DocumentPage(html=html.encode()).layout


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h3>Reef</h3><p>Two\n hours<br>daily</p>", "Reef\nTwo hours\ndaily"),
        ('<span class="cap">C</span>astle <b>W</b>alk', "Castle Walk"),
        ('<span style="">Wal</span><span style="">king</span>', "Walking"),
        ('<span>$59</span><span class="cents">95</span>', "$59.95"),
        ("Sunset Tour<span>New</span>", "Sunset Tour New"),
        ("<span>$40</span><span>2 hours</span>", "$40 2 hours"),
        ("£<span>2</span><span>5</span>", "£25"),
        ("<del>60</del>45 €", "60 45 €"),
        ("$59<sup>95</sup>", "$59.95"),
        ("65,<sup>50</sup> €", "65,50 €"),
        ('<span class="int">42</span><span class="dec">,90</span> €', "42,90 €"),
        ("<ruby>住用<rp>(</rp><rt>すみよう</rt><rp>)</rp></ruby>カヌー", "住用カヌー"),
        ("Hei&shy;del&shy;berg", "Heidelberg"),
        ('<i class="material-icons">schedule</i>3 h<script>x</script>', "3 h"),
        ("<select><option>One<option>Two</select>", "One\nTwo"),
        ("", ""),
    ],
)
def test_text(html, text):
    assert layout_of(html).text == text


def test_elements_know_their_text_and_looks():
    layout = layout_of('<div><h3>Reef</h3><p hidden><s>$60</s></p><p class="A">$45</p></div><p>End')
    card, old, new = (layout.element_at(layout.text.index(x)) for x in ("Reef", "$60", "$45"))
    assert layout.text_of(card.parent.node) == "Reef $60 $45"
    assert card.parent.holds(new)
    assert not card.parent.holds(layout.elements[-1])
    assert (old.is_hidden, old.is_struck) == (True, True)
    assert (new.is_hidden, new.is_struck, new.classes) == (False, False, "a")


def test_deep_nesting_needs_no_recursion():
    assert layout_of("<span>" * 3000 + "deep").text == "deep"
