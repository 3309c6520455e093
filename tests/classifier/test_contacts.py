import json

import pytest

from classifier.contacts import contacts_of
from classifier.documents import Document, DocumentPage
from classifier.tags import Contacts

HOME = "https://fjord.example/"


def contacts(home, country="NO", **others):
    pages = [DocumentPage(HOME + x, html=y.encode()) for x, y in {"": home, **others}.items()]
    return contacts_of(Document(pages, HOME), country)


def test_a_contact_page_is_read_and_a_partners_page_is_not():
    found = contacts(
        "<p>Welcome</p>",
        contact="""<h3>Address</h3><p>Bryggen 7<br>5003 Bergen</p><h3>Phone</h3><p>55 31 80 42</p>
        <p>Fax: 55 31 80 43</p><p>ola@partner.example</p>
        <a href="mailto:Post@fjord.example?cc=x">Write</a>
        <a href="https://wa.me/4791827364?text=Hi">Chat</a>""",
        partners='<a href="tel:+4755908172">Hotel</a>',
    )
    emails = ["post@fjord.example", "ola@partner.example"]
    assert found == Contacts(emails, ["+4755318042"], "+4791827364", "Bryggen 7, 5003 Bergen")


def test_markup():
    address = {"streetAddress": "Bryggen 7", "addressLocality": "Bergen"}
    firm = {"@type": "TravelAgency", "telephone": "55318042", "address": address}
    found = contacts(f'<script type="application/ld+json">{json.dumps(firm)}</script>')
    assert (found.telephones, found.address) == (["+4755318042"], "Bryggen 7, Bergen")


@pytest.mark.parametrize(
    "html",
    [
        "post [at] fjord [dot] example",
        f'<a data-cfemail="{bytes([7, *(x ^ 7 for x in b"post@fjord.example")]).hex()}">hidden</a>',
    ],
)
def test_disguised_emails(html):
    assert contacts(html).emails == ["post@fjord.example"]


@pytest.mark.parametrize(
    "html",
    [
        "<p>you@example.com, logo@2x.png</p>",
        "<p>Org. 55 31 80 42</p>",
        '<a href="tel:+4741234567">Call</a>',
        "<p>Designed by kari@studio.example</p>",
        "<p>Address:</p><p>123 Street, New York, USA</p>",
    ],
)
def test_what_is_not_the_firms_contact(html):
    assert contacts(html) == Contacts()


def test_a_text_has_no_contacts():
    assert contacts_of(Document.from_text("Kayak tours"), None) == Contacts()
