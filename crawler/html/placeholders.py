"""Recognise a notice that stands in place of a site, so that it is never tagged as one."""

import re

from crawler.html.parse import ParsedPage, parse_page
from crawler.outcomes import CrawlError, Status
from crawler.urls.normalize import host_of

_SHORT_NOTICE = 600  # characters of text; a longer page only mentions these phrases
_LONG_NOTICE = 4000
_SHELL_TEXT = 80
_NOTICE_LINKS = 6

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
    r"|(?:site|website|page) is (?:currently )?under construction"
    r"|^(?:coming soon|under construction)\b|site not found|future home of"
)
_MAINTENANCE = re.compile(
    r"(?:site|page|server|system|shop|we)(?: is| are|['’]re)(?: \w+ly)? (?:down for|closed for|in"
    r"|offline for|under|undergoing|performing|doing)(?: \w+){0,2} maintenance|maintenance mode"
    r"|unavailable (?:for|due to)(?: \w+)? maintenance|(?:site|service) (?:is )?temporarily "
    r"(?:unavailable|offline|down)|(?:sitio|página|web|site|estamos)(?: \w+){0,3} (?:en|em) "
    r"(?:mantenimiento|manutenção|maintenance)|sito(?: \w+){0,2} in manutenzione|wartungsmodus"
    r"|(?:seite|website)(?: \w+){0,4} (?:gewartet|wartungsarbeiten)"
    r"|сайт.{0,30}(?:технические работы|обслуживани)"
    r"|メンテナンス中|(?:网站|系统|網站|系統)(?:维护|維護)中"
)
# Everyday words, which count only as a title or a line of a page that says little else.
_BRIEF_MAINTENANCE = re.compile(
    r"^\W*(?:(?:(?:site|website|scheduled|under|down for|en|em|in) ){0,2}"
    r"(?:maintenance|mantenimiento|manutenção|manutenzione|onderhoud|wartung(?:sarbeiten)?)"
    r"|(?:we(?:['’]ll| will) )?(?:be )?(?:back (?:soon|shortly)|right back)|volvemos pronto"
    r"|технические работы|(?:50\d\W*)?(?:internal server error|service unavailable|bad gateway)"
    r"|database error)(?: *$| *[^\w\s])",
    re.MULTILINE,
)
_SERVER_ERROR = re.compile(
    r"(?:fatal|parse) error ?: .{0,500}(?:\.php|on line \d)|fatal error ?: uncaught|sqlstate\["
    r"|error establishing a (?:database|redis) connection|critical error on (?:this|your) website"
    r"|(?:could not|couldn't|can't|cannot|unable to|failed to) connect to (?:the |local )?"
    r"(?:database|mysql)|database connection (?:failed|error)|a database error occurred"
    r"|access denied for user '|too many connections|server error in '/.{0,50}' application"
    r"|fehler beim aufbau einer datenbankverbindung|conexión con la base de datos"
    r"|erreur lors de la connexion à la base|ошибка установки соединения с базой"
    r"|データベース接続確立エラー"
)
_PHP = re.compile(r"\.(?i:php)")
_NEEDS_SCRIPTS = re.compile(
    r"(?:enable|activate|turn on|requires?|without) javascript"
    r"|javascript (?:is )?(?:required|disabled)"
)
_DOMAIN_MARKETS = frozenset(
    "afternic.com atom.com buydomains.com dan.com domainmarket.com forsale.godaddy.com "
    "hugedomains.com sedo.com sedoparking.com undeveloped.com".split()
)
CHALLENGE_REASON = "The site shows crawlers a bot challenge."
_PARKED = "The domain is parked or for sale."


def check_destination(url: str) -> None:
    """For a home page's redirect: a domain market need not be asked what it sells."""
    if host_of(url) in _DOMAIN_MARKETS:
        raise CrawlError(Status.PARKED, _PARKED)


def check_notice(page: ParsedPage) -> None:
    """Raises for a bot challenge, and for a passing fault that was sent as if it were a page."""
    if _is_challenge(page):
        raise CrawlError(Status.CHALLENGE, CHALLENGE_REASON)
    is_short = len(page.text) < _SHORT_NOTICE
    # A stack trace may follow an error. One that comes after the content has cost nothing.
    if not (is_short or (len(page.text) < _LONG_NOTICE and _PHP.search(page.title + page.text))):
        return
    words = _words(page)
    if (error := _SERVER_ERROR.search(words)) and error.start() < _SHORT_NOTICE:
        raise CrawlError(Status.DEFERRED, "The site shows an error message in place of a page.")
    if is_short and (
        _MAINTENANCE.search(words) or (_has_no_menu(page) and _BRIEF_MAINTENANCE.search(words))
    ):
        raise CrawlError(Status.DEFERRED, "The site says that it is down for now.")


def is_challenge(html: bytes) -> bool:
    """For the body of a 429 or 503, which otherwise asks us to wait."""
    try:
        return _is_challenge(parse_page(html, "http://unused.invalid/"))
    except CrawlError:
        return False


def check_home(page: ParsedPage) -> None:
    if len(page.text) < _LONG_NOTICE and _FOR_SALE.search(_words(page)):
        raise CrawlError(Status.PARKED, _PARKED)
    if len(page.text) < _SHORT_NOTICE and _PLACEHOLDER.search(_words(page)):
        raise CrawlError(Status.PARKED, "The address shows a placeholder page, not a site.")


def is_script_shell(page: ParsedPage) -> bool:
    if len(page.text) < _SHORT_NOTICE // 2 and _NEEDS_SCRIPTS.search(_words(page)):
        return True
    return bool(page.scripts) and len(page.text) < _SHELL_TEXT


def _is_challenge(page: ParsedPage) -> bool:
    is_short = len(page.text) < _SHORT_NOTICE
    return is_short and _has_no_menu(page) and bool(_CHALLENGE.search(_words(page)))


def _has_no_menu(page: ParsedPage) -> bool:
    return len(page.links) < _NOTICE_LINKS


def _words(page: ParsedPage) -> str:
    return f"{page.title}\n{page.text}".strip().lower()
