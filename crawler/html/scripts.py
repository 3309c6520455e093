"""What a plain page shows of its scripts, and of the gaps that it leaves for them to fill."""

import re
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

_CODE_TYPES = ("", "module", "text/javascript", "application/javascript", "text/babel")
_CONTAINERS = frozenset("div section main ul ol tbody article h1".split())
LOADING = (
    "Loading|Fetching|Cargando|Carregando|A carregar|Chargement|Caricamento|Lade|Wird geladen"
    "|Загру|Завантаж|Memuat|Yükleniyor|Ładowanie|Đang tải"
    "|読み込み|加载|正在加载|載入|로딩|불러오|جار"
)
_NO_CONTENT_YET = re.compile(
    rf"\W*(?:{LOADING}|No \w+ (?:found|available|yet)|Please|Enable)", re.I
)
_MOST_NODES = 150  # of the grey boxes that stand in for cards
_MOST_CANDIDATES = 300
_LONGEST_CAPTION = 120
_CANDIDATES = ":is([id],div:blank,ul:blank,section:blank)"
_APP_ROOTS = frozenset("root app __next __nuxt ___gatsby q-app svelte".split())


class Gap(NamedTuple):
    """An element without content."""

    id: str
    marks: str  # its classes, and the names of its data attributes
    is_waiting: bool = False  # it says "Loading"


@dataclass(slots=True)
class PageScripts:
    sources: list[str] = field(default_factory=list)  # as written
    inline: str = ""
    gaps: list[Gap] = field(default_factory=list)
    app_root: str = ""  # the id of an element that frameworks draw a whole site into
    has_templates: bool = False  # markup that a script is to repeat for each item of a list
    base: str = ""  # what the sources are relative to

    def __bool__(self) -> bool:
        return bool(self.sources or self.inline)


def read_scripts(tree: LexborHTMLParser, html: bytes, base: str) -> PageScripts:
    sources, inline = [], []
    for node in tree.tags("script"):
        attributes = node.attrs
        if (attributes.get("type") or "").lower() in _CODE_TYPES:
            if source := attributes.get("src"):
                sources.append(source)
            else:
                inline.append(node.text())
    scripts = PageScripts(sources, "\n".join(inline).strip(), base=base)
    if scripts and tree.body:
        nodes = tree.body.css(_CANDIDATES)
        scripts.app_root = next((x.id or "" for x in nodes[:10] if x.id in _APP_ROOTS), "")
        scripts.has_templates = b'-for="' in html and (b" v-for=" in html or b" x-for=" in html)
        candidates = (node for node in nodes if node.tag in _CONTAINERS)
        gaps = map(_gap, islice(candidates, _MOST_CANDIDATES))
        scripts.gaps = list(dict.fromkeys(filter(None, gaps)))
    return scripts


def _gap(node: LexborNode) -> Gap | None:
    text = ""
    inside = node.traverse(include_text=True, skip_empty=True) if node.first_child else ()
    for count, inner in enumerate(inside):
        if count > _MOST_NODES or inner.tag in ("a", "input", "iframe", "script"):
            return None
        if inner.is_text_node:
            text += inner.text_content or ""
            if len(text.strip()) > _LONGEST_CAPTION or not _NO_CONTENT_YET.match(text.lstrip()):
                return None
    if not (attributes := node.attributes):
        return None
    marks = [attributes.get("class") or "", *(x for x in attributes if x.startswith("data-"))]
    return Gap((node.id or "")[:100], " ".join(marks)[:300], is_waiting=bool(text))
