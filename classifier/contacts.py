"""An operator's published business contacts: e-mail, telephone, WhatsApp and address."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice
from urllib.parse import unquote, urlsplit

import phonenumbers

from classifier.documents import Document, DocumentPage
from classifier.layout import Element
from classifier.tags import Contacts
from crawler.urls.normalize import path_within
from crawler.urls.page_kind import PageKind
from travelsite.core.text import one_line

MOST_EMAILS = MOST_TELEPHONES = 3
MAX_ADDRESS = 200

_CONTACT_PAGE = re.compile(
    r"conta[ct]t|contato|kontakt|impress|iletisim|hubungi|kontak|lien-he|контакт|toiawase|問い?合",
    re.I,
)
_MOST_LINES = 3000
_EMAIL = re.compile(
    r"(?<![\w.+-])[\w.+-]{1,64}@(?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,24}(?![\w-])", re.A | re.I
)
_SPELLED_AT = re.compile(r" ?[\[({] ?at ?[\])}] ?", re.IGNORECASE)
_SPELLED_DOT = re.compile(r" ?[\[({] ?dot ?[\])}] ?", re.IGNORECASE)
# What templates and forms show in place of a real one.
_SAMPLE_EMAIL = re.compile(
    r"^(?:you|your\w*|name|john\.?doe|no-?reply|tu|votre\w*)@|@(?:e?mail|domain|(?:your|my)-?"
    r"(?:site|domain|company|website|mail)|company|website|example|ejemplo|exemple|test)\.com$"
    r"|@.*(?:theme|template)|\.(?:png|jpe?g|webp|gif|svg)$"
)
_SAMPLE_NUMBER = re.compile(r"1234567|(\d)\1{6}|9876543")
_WHATSAPP = re.compile(
    r"(?:wa\.me/|whatsapp(?:\.com/|://)send/?\?(?:[^#]*&)?phone=)([+\d ()-]{7,25})"
)
_NUMBER = re.compile(r"\d[\d ().\u2010-\u2013-]{5,20}\d")
_CALL = re.compile(
    r"\b(?:tel|phone|call|mob|cel|whats|hotline|contac|kontakt|тел|fone)|電話|电话|전화|[📞☎📱]",
    re.I,
)
_NO_CALL = re.compile(
    r"fax|факс|licen[cs]e|iban|\b(?:vat|reg|ruc|cnpj|siret|инн|p\.? ?iva)\b", re.I
)
_CREDIT = re.compile(
    r"(?:design|develop|built|made|power|website|dise[ñn]|desarroll)\w* (?:by|por)", re.I
)
_ADDRESS_LABEL = re.compile(
    r"\W*(?:(?:our |office |postal )?address|(?:head |our )office|direcci[oó]n|endere[cç]o|adresse?"
    r"|anschrift|indirizzo|alamat|адрес|住所|所在地|地址|주소)\s*(?:[:：]\s*|$)",
    re.IGNORECASE,
)
_ADDRESS_PARTS = (
    "streetAddress",
    "postalCode",
    "addressLocality",
    "addressRegion",
    "addressCountry",
)
_AFTER_ADDRESS = re.compile(r"[:：©@]|^e-?mail|hours|follow|^[+(]|^[\d ().-]{9,}$", re.IGNORECASE)
_SAMPLE_ADDRESS = re.compile("123 |A108 |203 Fake")
_FIRM = re.compile(
    r"Organization|Business|Agency|Corporation|Operator|Center|Store|ActivityLocation"
)


def contacts_of(document: Document, country: str | None) -> Contacts:
    """From the home, contact and about pages. `country` reads numbers that lack their own."""
    others = sorted(document.pages[1:], key=lambda page: (len(page.url), page.url))
    contact = [
        x
        for x in others
        if _CONTACT_PAGE.search(unquote(path_within(document.pages[0].url, x.url)))
    ]
    about = [x for x in others if document.kind_of(x) == PageKind.ABOUT and x not in contact[:2]]
    pages = [*document.pages[:1], *contact[:2], *about[:1]]
    emails, telephones, chats = Counter[str](), Counter[str](), Counter[str]()
    for page in pages:
        links, lines = _links(page), _lines(page)
        emails.update(_emails(page, links, lines))
        telephones.update(_telephones(page, links, lines, country))
        chats.update(_chats(links, lines, country))
    # The firm's own domain first: a partner's address may stand on the page too.
    host = urlsplit(document.url).hostname or ""
    # A label can run into the address: <b>Email</b>info@...
    whole = [x for x in emails if x.partition("mail")[2] not in emails]
    ranked = sorted(whole, key=lambda x: (not host.endswith(x.partition("@")[2]), -emails[x]))
    addresses = (
        x for read in (_marked_addresses, _shown_addresses) for page in pages for x in read(page)
    )
    return Contacts(
        ranked[:MOST_EMAILS],
        [number for number, _ in telephones.most_common(MOST_TELEPHONES)],
        max(chats, key=chats.__getitem__, default=""),
        next((x for x in addresses if len(x) <= MAX_ADDRESS), ""),
    )


def _links(page: DocumentPage) -> list[str]:
    return [unquote((node.attrs["href"] or "")[:500]).strip() for node in page.tree.css("a[href]")]


def _lines(page: DocumentPage) -> list[str]:
    lines = page.layout.text.split("\n")
    kept = lines if len(lines) < _MOST_LINES else lines[:100] + lines[100 - _MOST_LINES :]
    return [line[:1000] for line in kept if not _CREDIT.search(line, 0, 200)]


def _marked(page: DocumentPage, key: str) -> list[object]:
    return [x[key] for x in page.structured if key in x and _FIRM.search(str(x["@type"]))]


def _emails(page: DocumentPage, links: list[str], lines: list[str]) -> Iterator[str]:
    texts = [link.partition("?")[0] for link in links if link.lower().startswith("mailto:")]
    texts += [_SPELLED_DOT.sub(".", _SPELLED_AT.sub("@", "\n".join(lines)))]
    texts += [str(value)[:500] for value in _marked(page, "email")]
    for node in page.tree.css("[data-cfemail]"):  # Cloudflare hides each byte under the first
        with suppress(ValueError):
            key, *hidden = bytes.fromhex((node.attrs["data-cfemail"] or "")[:500])
            texts.append("".join(chr(byte ^ key) for byte in hidden))
    found = (email.lower() for text in texts if "@" in text for email in _EMAIL.findall(text))
    return (email for email in found if not _SAMPLE_EMAIL.search(email))


def _telephones(
    page: DocumentPage, links: list[str], lines: list[str], country: str | None
) -> Iterator[str]:
    written = [link[4:] for link in links if link.lower().startswith("tel:")]
    for text in (*written, *(str(value)[:100] for value in _marked(page, "telephone"))):
        yield from _numbers(text, country)
    for label, line in _numbered_lines(lines):
        # Digits with no country code are a telephone number only where they are called one.
        yield from _numbers(line, country if _CALL.search(f"{label} {line}") else None, label)


def _chats(links: list[str], lines: list[str], country: str | None) -> Iterator[str]:
    for link in links:
        if chat := _WHATSAPP.search(link):
            yield from _numbers(f"+{chat[1].strip('+ ').removeprefix('00')}", None)
    for label, line in _numbered_lines(lines):
        if "whatsapp" in f"{label} {line}".lower():
            yield from _numbers(line[max(0, line.lower().find("whatsapp")) :], country)[:1]


def _numbered_lines(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Each line with enough digits, and the line above if that is a label."""
    for above, line in zip(["", *lines], lines, strict=False):
        if _NUMBER.search(line):
            yield (above if len(above) < 25 and not _NUMBER.search(above) else ""), line


def _numbers(text: str, country: str | None, label: str = "") -> list[str]:
    """The valid telephone numbers in a text, in E.164."""
    found, start = [], 0
    for match in phonenumbers.PhoneNumberMatcher(text, country, max_tries=10):
        before, start = f"{label} {text[start : match.start]}"[-20:], match.end
        number = phonenumbers.format_number(match.number, phonenumbers.PhoneNumberFormat.E164)
        is_other = _NO_CALL.search(before) and not _CALL.search(before)
        if not is_other and not _SAMPLE_NUMBER.search(number):
            found.append(number)
    return found


def _marked_addresses(page: DocumentPage) -> Iterator[str]:
    for value in _marked(page, "address"):
        address = value[0] if isinstance(value, list) and value else value
        if isinstance(address, dict) and address.get("streetAddress"):
            parts = (x.strip() for x in map(address.get, _ADDRESS_PARTS) if isinstance(x, str))
            yield one_line(
                reduce(lambda x, part: x if part in x else f"{x}, {part}".strip(", "), parts, "")
            )
        elif isinstance(address, str) and _is_address(address):
            yield one_line(address)


def _shown_addresses(page: DocumentPage) -> Iterator[str]:
    """After a label, in an <address>, or beside a map pin."""
    layout, lines = page.layout, _lines(page)
    blocks = [
        [line[label.end() :], *lines[n + 1 : n + 4]][: 4 if label.end() == len(line) else 1]
        for n, line in enumerate(lines)
        if (label := _ADDRESS_LABEL.match(line))
    ]
    for element in layout.elements:
        is_pin = (
            "map-marker" in element.classes
            or "location-dot" in element.classes
            or "geo-alt" in element.classes
        )
        box = element.parent if is_pin else element if element.tag == "address" else None
        if box and box.end - box.start < 2 * MAX_ADDRESS and (not is_pin or _is_in_footer(box)):
            blocks.append(layout.text[box.start : box.end].split("\n"))
    for block in blocks:
        parts = []
        for line in filter(None, block):
            if _ends_address(line):
                break
            parts.append(line.strip(" ,"))
        if _is_address(address := ", ".join(parts)):
            yield address


def _is_in_footer(element: Element) -> bool:
    """A pin on a card marks a tour's place."""
    return any(x.tag == "footer" or "contact" in x.classes for x in islice(element.lineage(), 12))


def _ends_address(line: str) -> bool:
    return bool(_AFTER_ADDRESS.search(line) or _CALL.search(line)) or len(line) > 120


def _is_address(text: str) -> bool:
    has_parts = text.count(",") > 1 or any(map(str.isdigit, text))
    return len(text) > 10 and has_parts and not _SAMPLE_ADDRESS.match(text)
