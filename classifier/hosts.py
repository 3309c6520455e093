"""The host names that a site goes by."""

import re

from classifier.documents import Document

_HOST = re.compile(r"https?://([^/:?#]{1,253})")


def own_hosts(document: Document) -> list[str]:
    """A site on a shared host may still give its own domain as its canonical address."""
    home, addresses = document.pages[0], [document.url]
    if home.html and (head := home.tree.head):
        nodes = head.css('link[rel=canonical],meta[property="og:url"]')[:2]
        addresses += [node.attrs.get("href") or node.attrs.get("content") or "" for node in nodes]
    return [found[1].lower() for address in addresses if (found := _HOST.match(address))]
