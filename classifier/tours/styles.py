"""What an element's tag and classes say about it, as a number with a bit for each style."""

import re
from functools import lru_cache

# Each is searched for in "<tag> classes id".
_PATTERNS = {
    "link": r"<a>",
    "bold": r"<b>|<strong>|bold|font-black|fw-[6-9]",
    "item": r"<li>|<d[dt]>",
    "cell": r"<t[dh]>",
    "paragraph": r"<p>",
    "button": r"<button>|btn|button|\bcta",
    "opener": r"<summary>|<dt>|<th>|caption>|<legend>|accordion|toggle|\btabs?\b",
    "option": r"<option>",
    "form": r"<form>|<label>|<select>|filter",
    "title": r"title|titul|titre|titol|\bttl|heading|headline|name\b|nombre|\bh[1-5]\b|display-\d",
    "large": r"text-\d?xl|text-lg|\bfs-[1-4]|large|\bbig|font-(?:serif|display|head)",
    "small": r"<em>|<i>|text-(?:xs|sm)|small|muted|meta|subt|sub-|desc|excerpt|eyebrow|kicker",
    "badge": r"badge|\btags?\b|_tag|label|chip|pill|ribbon|rounded-full|uppercase",
    "menu": r"<nav>|\bnav|_nav|menu",
    "dropdown": r"dropdown|sub-?menu|children|mega",
    "header": r"<header>|masthead|site-header|topbar",
    "footer": r"footer",
    "sidebar": r"<aside>|sidebar|\bwidget\b|related|similar",
    "trail": r"breadcr|pagina",
    "hero": r"hero|banner|jumbotron|page-(?:title|head)",
    "slide": r"slid|carousel|swiper",
    "card": r"<article>|card|tile|\bbox|-box|item\b|shadow",
    "tour": r"tour|trip|packag|paquete|excurs|experien|activit|safari|trek|cruise|charter|product",
    "offer": r"pric|\bplans?\b|offer|servic|course|program|tarif|rates",
    "group": r"categor|destin|region|taxonom|archive",
    "article": r"blog|news|\bposts?\b|author|comment",
    "opinion": r"testimon|review|<blockquote>|quote|faq|question",
    "step": r"itinerar|timeline|\bday|_day|\bstep|schedule|\bstop",
    "virtue": r"feature|benefit|\bwhy|highlight|includ|\bstats?\b|counter|amenit|icon",
    "other": r"team|staff|member|about|contact|galler|partner|fleet|vehicle|room|hotel|rental"
    r"|cookie",
    "brand": r"logo|brand|site-title",
    "dialog": r"<dialog>|modal|popup",
}
STYLES = list(_PATTERNS)
_FINDERS = [re.compile(pattern).search for pattern in _PATTERNS.values()]


def styles(*names: str) -> int:
    return sum(1 << STYLES.index(name) for name in names)


@lru_cache(maxsize=8192)
def styles_of(tag: str, classes: str) -> int:
    found = _styles_of_word(f"<{tag}>")
    for word in classes.split():
        found |= _styles_of_word(word)
    return found


@lru_cache(maxsize=8192)
def _styles_of_word(word: str) -> int:
    return sum(1 << bit for bit, find in enumerate(_FINDERS) if find(word))
