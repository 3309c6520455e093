"""Recognise a notice that stands in place of a site, so that it is never tagged as one."""

import re

from crawler.html.parse import ParsedPage
from crawler.outcomes import CrawlError, Status
from crawler.urls.normalize import host_of

_SHORT_NOTICE = 600  # characters of text; a longer page only mentions these phrases
_LONG_NOTICE = 4000
_SHELL_TEXT = 80
_NOTICE_LINKS = 6  # a page with a menu is not a challenge

_CHALLENGE = re.compile(
    r"^just a moment|^one moment, please|^attention required|checking (?:if|your browser|the site)"
    r"|verify(?:ing)? (?:that )?you are (?:a )?human|are you a (?:robot|human)|ddos.guard"
    r"|enable javascript and cookies to continue|request is being verified|pardon our interruption"
    r"|incapsula incident|(?:complete|solve) the (?:captcha|security check)|press (?:&|and) hold"
    r"|security checkpoint|robot challenge|sorry, you have been blocked|ddos protection by"
)
_FOR_SALE = re.compile(
    r"domain(?: name)?(?: \S+)? (?:is|may be|might be) (?:for sale|parked|available for)"
    r"|\w\.[a-z]{2,10} (?:is|may be) for sale|buy this domain|domain (?:name )?has expired"
    r"|parked (?:free|domain|by)|domain parking|domain for sale|inquire about this domain"
    r"|dominio (?:está |esta |è )?(?:en venta|a la venta|in vendita)|domínio (?:está )?à venda"
    r"|domaine (?:est )?(?:à vendre|en vente)|domain (?:steht zum verkauf|kaufen|ist geparkt)"
    r"|домен (?:продается|продаётся|припаркован)"
    r"|このドメインは[^。]{0,20}(?:販売|売り)|域名[^。]{0,6}出售"
)
_PLACEHOLDER = re.compile(
    r"welcome to nginx|apache2? \w* ?default page|^it works!|default web ?(?:site )?page"
    r"|^index of /|account (?:has been |is )?suspended|(?:site|website) (?:has )?expired"
    r"|(?:site|website|page) is (?:currently )?under (?:construction|maintenance)"
    r"|^(?:coming soon|under construction)\b|site not found|future home of"
)
_NEEDS_SCRIPTS = re.compile(
    r"(?:enable|activate|turn on|requires?|without) javascript"
    r"|javascript (?:is )?(?:required|disabled)"
)
_DOMAIN_MARKETS = frozenset(
    "afternic.com atom.com buydomains.com dan.com domainmarket.com forsale.godaddy.com "
    "hugedomains.com sedo.com sedoparking.com undeveloped.com".split()
)
_PARKED = "The domain is parked or for sale."


def check_destination(url: str) -> None:
    """For a home page's redirect: a domain market need not be asked what it sells."""
    if host_of(url) in _DOMAIN_MARKETS:
        raise CrawlError(Status.PARKED, _PARKED)


def check_for_challenge(page: ParsedPage) -> None:
    if (
        len(page.text) < _SHORT_NOTICE
        and len(page.links) < _NOTICE_LINKS
        and _CHALLENGE.search(_words(page))
    ):
        raise CrawlError(Status.CHALLENGE, "The site shows crawlers a bot challenge.")


def check_home(page: ParsedPage) -> None:
    if len(page.text) < _LONG_NOTICE and _FOR_SALE.search(_words(page)):
        raise CrawlError(Status.PARKED, _PARKED)
    if len(page.text) < _SHORT_NOTICE and _PLACEHOLDER.search(_words(page)):
        raise CrawlError(Status.PARKED, "The address shows a placeholder page, not a site.")


def is_script_shell(page: ParsedPage) -> bool:
    if len(page.text) < _SHORT_NOTICE // 2 and _NEEDS_SCRIPTS.search(_words(page)):
        return True
    return page.has_scripts and len(page.text) < _SHELL_TEXT


def _words(page: ParsedPage) -> str:
    return f"{page.title} {page.text}".strip().lower()
