"""Addresses, parsed as browsers do (WHATWG). Every function but `resolve` takes a resolved one."""

import re

from ada_url import join_url

MAX_URL_LENGTH = 2000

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
_INDEX_FILE = re.compile(r"/(?:index|default)\.(?:s?html?|php|aspx?|jsp)$", re.IGNORECASE)


def resolve(base: str, href: str) -> str | None:
    """The web address that a link leads to, without fragment, login or tracking; else None."""
    try:
        url: str = join_url(base, href)
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")):
        return None
    url = url.partition("#")[0]
    if "@" in url:
        url = _LOGIN.sub(r"\1", url)
    if ";" in url:
        url = _PATH_SESSION.sub("", url)
    if "?" in url:
        url, _, query = url.partition("?")
        if kept := [x for x in query.split("&") if x and not _VISITOR_PARAMETER.match(x)]:
            url += "?" + "&".join(kept)
    return url if len(url) <= MAX_URL_LENGTH else None


def split(url: str) -> tuple[str, str]:
    """The origin, and the path with its query."""
    end = url.index("/", 8)
    return url[:end], url[end:]


def path_of(url: str) -> str:
    return split(url)[1].partition("?")[0]


def path_within(home: str, url: str) -> str:
    """The path and query that lead from the home page's folder to a page."""
    folder = home.rpartition("/")[0] + "/"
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
