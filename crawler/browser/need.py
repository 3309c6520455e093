"""Whether a plain page needs a browser, judged without starting one."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl

from crawler.browser.code import Code
from crawler.browser.resources import Resource, Resources
from crawler.html.parse import THIN_TEXT, ParsedPage
from crawler.html.placeholders import is_script_shell
from crawler.html.scripts import LOADING, Gap
from crawler.urls.normalize import host_of, path_of, resolve, resolve_all
from crawler.urls.page_kind import speaks_of_tours

_MOST_SCRIPTS = 8
_MOST_MISSING = 2
_FEW_LINKS = 4
_FEWEST_ITEMS = 3
_FALLBACK_TEXT = 1500  # what an app's page may say for crawlers before the app replaces it

_FRAMEWORK = re.compile(r"/_(?:next|nuxt|app|astro)/|(?:^|/)(?:app|main|index)[-.][\w-]{8,}\.m?js")
_LIBRARY = re.compile(
    r"jquery|bootstrap|popper|modernizr|polyfill|swiper|slick|owl|carousel|slider|lightbox|fancybox"
    r"|magnific|isotope|masonry|waypoint|easing|parallax|gsap|aos\b|wow\b|leaflet|moment|picker"
    r"|fontawesome|lazy|cookie|consent|analytics|captcha|tailwind|i18n|translat|plugins?\.",
    re.IGNORECASE,
)
_LIBRARY_FOLDER = re.compile(r"/(?:vendors?|libs?|plugins?|wp-includes|cdn-cgi)/")
# Scripts fill these on most sites, and never with tours.
_TRIMMINGS = re.compile(
    r"modal|popup|dialog|overlay|backdrop|toast|alert|message|msg|error|success|status|feedback"
    r"|notif|map(?:$|[^a-z]|a\b|box|c)|calendar|picker|lightbox|dots|indicator|progress|countdown"
    r"|timer|clock|cookie|consent|cart\b|chat|weather|review|testimon|comment|rating|galer|galler"
    r"|photo|thumb|video|player|faq|footer|captcha|translate|lang|particle|cursor|preload|spacer"
    r"|social|insta|fb-|share|suggest|summary|form\b|paypal|blog|news|pagination|breadcrumb|icon"
)
_LIST = re.compile(r"list|grid|cards|results|items|catalog|products|offers|services")
_SKELETON = re.compile(r"skeleton|shimmer|animate-(?:pulse|spin)|spinner")
_CAPTION = re.compile(rf"\n(?:{LOADING})\w*( \w[^\n]{{0,40}})?[.…]*$", re.MULTILINE)
_DATA_FILE = re.compile(r"(?<![a-z])(?:data|dados|datos|content|catalog\w*|products?)(?![a-z])")


async def needs_browser(url: str, page: ParsedPage, resources: Resources) -> bool:
    """True for an empty shell, and for a page to which its scripts may add tours."""
    scripts = page.scripts
    if not scripts:
        return False
    says_little = len(page.text) < _FALLBACK_TEXT and len(page.links) < _FEW_LINKS
    has_templates = scripts.has_templates or ("{{" in page.text and "}}" in page.text)
    if has_templates or (says_little and (scripts.app_root or is_script_shell(page))):
        return True
    gaps = [gap for gap in scripts.gaps if not _is_trimming(gap)]
    bundle = next(filter(_FRAMEWORK.search, scripts.sources), None)
    if bundle and _is_unfinished(page, gaps):
        # A framework's code does not name the elements that it fills, so it need only exist.
        return bool(await _script(resolve(scripts.base, bundle), resources))
    return await _is_filled_by_own_code(url, page, gaps, resources)


def _is_unfinished(page: ParsedPage, gaps: list[Gap]) -> bool:
    """Next.js and its like send whole pages. Other apps send a stand-in for search engines."""
    if page.scripts.app_root in ("root", "app") or len(page.text) < THIN_TEXT:
        return True
    is_left_to_browser = "BAILOUT_TO_CLIENT_SIDE_RENDERING" in page.scripts.inline
    return is_left_to_browser or bool(_caption(page)) or any(map(_awaits_content, gaps))


async def _is_filled_by_own_code(
    url: str, page: ParsedPage, gaps: list[Gap], resources: Resources
) -> bool:
    names = {name for gap in gaps for name in _names(gap)}
    parameters = [name for name, _ in parse_qsl(url.partition("?")[2])] if "?" in url else []
    caption = _caption(page)
    # A bare "Loading" on a page with content is a preloader's.
    awaits_tours = len(page.text) < THIN_TEXT or (bool(caption) and speaks_of_tours(caption))
    has_data = any(map(_is_data_file, page.scripts.sources))
    codes = [Code(page.scripts.inline)]
    if names or parameters or awaits_tours or has_data:
        codes += await _own_files(url, page, codes[0], resources)
    if any(code.quotes(name) for name in parameters for code in codes) and any(
        code.reads_query for code in codes
    ):
        return True  # one file for many pages, as in tour.html?id=3
    unshown = [title for code in codes for title in code.priced_titles if title not in page.text]
    is_named = any(code.quotes(name) for name in names for code in codes)
    return (
        (is_named or awaits_tours or len(unshown) >= _FEWEST_ITEMS)
        and any(code.writes_markup for code in codes)
        and any(code.repeats_or_asks for code in codes)
    )


def _caption(page: ParsedPage) -> str:
    found = _CAPTION.search(f"\n{page.text}")
    return found[0] if found else ""


@lru_cache(maxsize=4096)
def _is_data_file(source: str) -> bool:
    name = source.partition("?")[0].rpartition("/")[2][:100]
    return bool(_DATA_FILE.search(name)) or speaks_of_tours(name)


@lru_cache(maxsize=4096)
def _is_trimming(gap: Gap) -> bool:
    return bool(_TRIMMINGS.search((gap.id or gap.marks).lower()))


def _awaits_content(gap: Gap) -> bool:
    is_list = any(word in ("grid", "row") or _is_list(word) for word in gap.marks.split()[:3])
    is_drawing = "absolute" in gap.marks or "inset-" in gap.marks
    return gap.is_waiting or (not is_drawing and (is_list or _is_skeleton(gap)))


def _is_skeleton(gap: Gap) -> bool:
    is_dot = "rounded-full" in gap.marks and "spin" not in gap.marks
    return not is_dot and bool(_SKELETON.search(gap.marks))


@lru_cache(maxsize=4096)
def _names(gap: Gap) -> tuple[str, ...]:
    """What a script would call the gap. Most empty elements with only a class are decoration."""
    marks = (word for word in gap.marks.split() if gap.is_waiting or _is_list(word))
    return (gap.id, *marks) if gap.id else tuple(marks)


def _is_list(name: str) -> bool:
    last_word = re.split(r"[-_]", name.lower())[-1]
    is_box = last_word in ("container", "wrapper", "content", "row", "detail", "details")
    is_plural = last_word.endswith("s") or name.startswith("data-")
    return bool(_LIST.search(last_word)) or ((is_box or is_plural) and speaks_of_tours(name))


async def _own_files(url: str, page: ParsedPage, inline: Code, resources: Resources) -> list[Code]:
    """The site's scripts that are no well-known library, and those that they import."""
    waiting = resolve_all(page.scripts.base, page.scripts.sources + inline.imports)
    files: dict[str, Code | None] = {}
    host, missing = host_of(url), 0
    while waiting and len(files) < _MOST_SCRIPTS and missing < _MOST_MISSING:
        address = waiting.pop()  # a site's own scripts come last
        if address and address not in files and _is_own(address, host):
            code = files[address] = await _script(address, resources)
            waiting += resolve_all(address, code.imports) if code else []
            missing += code is None
    return [code for code in files.values() if code]


@lru_cache(maxsize=4096)
def _is_own(script: str, host: str) -> bool:
    path = path_of(script)
    if _LIBRARY_FOLDER.search(path) or _LIBRARY.search(path.rpartition("/")[2]):
        return False
    return host_of(script) == host or host_of(script).endswith(f".{host}")


async def _script(address: str | None, resources: Resources) -> Code | None:
    found = await resources.get(address) if address else None
    return found.code if isinstance(found, Resource) else None
