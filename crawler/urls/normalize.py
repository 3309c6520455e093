"""Addresses, parsed as browsers do (WHATWG). Functions of a `url` take a resolved one."""

import re
import string
from functools import lru_cache
from urllib.parse import quote

from ada_url import join_url

MAX_URL_LENGTH = 2000
# Begins the fragment of a view that only a click opens. Browsers hide such a fragment from routers.
VIEW_MARK = ":~:text="

_LONGEST_REMEMBERED = 200
_PARTS = re.compile(r"(https?)://((\[[^\]]*\]|[^/:]*)[^/]*)([^?]*)\??(.*)")
_LOGIN = re.compile(r"^(https?://)[^/]*@")
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/?]*", re.IGNORECASE)
# Parameters that say who is visiting, not which page.
_VISITOR_PARAMETER = re.compile(
    r"(?:utm_\w+|mc_[ce]id|_ga|_gl|_hs\w+|[fgy]b?clid|dclid|msclkid|[gw]braid|igshid|srsltid"
    r"|(?:php|j|asp)?sess(?:ion)?_?id\w*|oscsid|zenid|cfid|cftoken|replytocom)(?:=|$)"
    r"|(?:sid|session|s)=[0-9a-z]{20,}$",
    re.IGNORECASE,
)
_ROUTE = re.compile(rf"#(?:(?:!/?|/)[^/]|[^#]*?{VIEW_MARK}).*")
_ROUTE_MARKS = re.compile(rf"/?(?:#?{VIEW_MARK}|#!?/?)")
_INDEX_FILE = re.compile(r"/(?:index|default)\.(?:s?html?|php|aspx?|jsp)$", re.IGNORECASE)


def absolute(base: str, href: str) -> str | None:
    """The web address that a browser would request for a link, but without login; else None."""
    try:
        url: str = join_url(base, href)
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")):
        return None
    url = url.partition("#")[0]
    if "@" in url:
        url = _LOGIN.sub(r"\1", url)
    return url if len(url) <= MAX_URL_LENGTH else None


def resolve(base: str, href: str) -> str | None:
    """The address of the page that a link leads to: `absolute`, without tracking or session."""
    if (url := absolute(base, href)) is None:
        return None
    if ";" in url:
        url = _PATH_SESSION.sub("", url)
    if "?" in url:
        url, _, query = url.partition("?")
        if kept := [x for x in query.split("&") if x and not _VISITOR_PARAMETER.match(x)]:
            url += "?" + "&".join(kept)
    return url


def resolve_all(base: str, hrefs: list[str]) -> list[str]:
    """Empty for a bad link. Pages repeat most links, and these depend on the folder at most."""
    folder = base.partition("?")[0].rpartition("/")[0] + "/"
    root = folder[: folder.index("/", 8) + 1]
    targets = {
        href: _resolve_again(
            root if href.startswith(("/", "http://", "https://")) else folder, href
        )
        if len(href) < _LONGEST_REMEMBERED and href[:1] not in " \t\r\n\f?#"
        else resolve(base, href) or ""
        for href in set(hrefs)
    }
    return list(map(targets.__getitem__, hrefs))


@lru_cache(maxsize=1 << 15)
def _resolve_again(base: str, href: str) -> str:
    return resolve(base, href) or ""


def resolve_route(base: str, href: str) -> str | None:
    """As `resolve`, but keeps a fragment that names an app's route ("#/tours/3") or a view."""
    url, route = resolve(base, href), _ROUTE.search(href.strip())
    if url and route and len(url) + len(route[0]) <= MAX_URL_LENGTH:
        return url + quote(route[0], safe=string.punctuation)
    return url


def route_as_path(url: str) -> str:
    """For comparing pages: "/#/tours/3" gives "/tours/3", and "/tours#kayak" gives "/tours"."""
    if "#" not in url:
        return url
    return _ROUTE_MARKS.sub("/", url) if _ROUTE.search(url) else url.partition("#")[0]


def with_encoded_query(href: str, charset: str) -> str:
    """Browsers send a link's query in the charset of its page, and the rest in UTF-8."""
    if href.isascii():
        return href
    path, mark, query = href.strip().partition("?")
    return path + mark + quote(query, string.punctuation, charset, errors="xmlcharrefreplace")


def split(url: str) -> tuple[str, str]:
    """The origin, and the path with its query."""
    end = url.index("/", 8)
    return url[:end], url[end:]


def path_of(url: str) -> str:
    return split(url)[1].partition("?")[0]


def path_within(home: str, url: str) -> str:
    """The path and query that lead from the home page's folder to a page."""
    url, folder = route_as_path(url), home.rpartition("/")[0] + "/"
    return url.removeprefix(folder) if url.startswith(folder) else url.split("/", 3)[-1]


def host_of(url: str) -> str:
    """The host name, without port or `www.`: the unit of politeness."""
    return _parts(url)[3].removeprefix("www.").rstrip(".")


def authority_of(url: str) -> str:
    """Host and port, without `www.`."""
    return split(url)[0].partition("://")[2].removeprefix("www.")


def site_key(url: str) -> str:
    """Equal for spellings of one address: either scheme, `www.`, a final slash, an index file."""
    parts = _parts(url)
    path = _INDEX_FILE.sub("", parts[4]).rstrip("/")
    return authority_of(url) + path + (f"?{parts[5]}" if parts[5] else "")


def _parts(url: str) -> re.Match[str]:
    if not (parts := _PARTS.match(url)):
        raise ValueError(f"not a resolved address: {url}")
    return parts
