"""A served page as the UTF-8 HTML that is stored.

Two things that only the headers said still matter to whoever reads the stored copy, so they are
written at its end: a Refresh header as the meta tag that means the same, and a legacy charset.
"""

import codecs
import re
from html import escape

from w3lib.encoding import html_to_unicode

_CHARSET_NOTE = re.compile(rb"<!--served as ([\w-]{1,30})-->\Z")


def decode_page(content: bytes, content_type: str, refresh: str, url: str) -> bytes:
    charset, html = html_to_unicode(content_type, content, url=url)
    notes = f'<meta http-equiv="refresh" content="{escape(refresh)}">' if refresh else ""
    if not charset.startswith("utf") and ("?" in html or "?" in notes):
        notes += f"<!--served as {charset}-->"
    # Most pages come as sound UTF-8, and encoding takes three times as long as decoding.
    is_as_stored = charset == "utf-8" and "\ufffd" not in html
    body = content.removeprefix(codecs.BOM_UTF8) if is_as_stored else html.encode(errors="replace")
    return (body + notes.encode(errors="replace")).replace(b"\0", b"")


def served_charset(html: bytes) -> str:
    """The legacy charset in which a browser would send the queries of the page's links, if any."""
    note = _CHARSET_NOTE.search(html[-50:])
    try:
        return codecs.lookup(note[1].decode()).name if note and "?".encode(note[1].decode()) else ""
    except (LookupError, UnicodeError):  # the page wrote the note itself
        return ""
