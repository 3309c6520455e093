"""Find a site's home page, through redirects and signposts."""

from dataclasses import dataclass

from crawler.crawl.source import PageSource, Served
from crawler.html import placeholders
from crawler.html.redirects import onward_address
from crawler.outcomes import NoConnectionError
from crawler.urls.scope import Scope

_SIGNPOSTS = 3


@dataclass
class Home:
    served: Served
    scope: Scope


async def find_home(url: str, source: PageSource) -> Home:
    async def read(address: str, scope: Scope) -> Home:
        served = await source.get(address, placeholders.check_destination)
        return Home(served, scope.after_move(served.url))

    try:
        home = await read(url, Scope.around(url))
    except NoConnectionError:
        # An address without a scheme is tried as http, but some hosts speak only https.
        if not url.startswith("http://") or url.split("/")[2].count(":"):
            raise
        home = await read(url.replace("http", "https", 1), Scope.around(url))
    for _ in range(_SIGNPOSTS):
        served = home.served
        onward = onward_address(served.page, served.reply, served.url, home.scope)
        if onward is None:
            break
        placeholders.check_destination(onward)
        home = await read(onward, home.scope)
    return home
