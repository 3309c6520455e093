"""Which links lead to other websites that could be tour operators."""

import re
from urllib.parse import parse_qsl

from crawler.urls.normalize import host_of, path_of, split
from crawler.urls.page_kind import NOT_A_PAGE
from crawler.urls.typed import address_or_none, registered_domain

# By the first label of the registered domain, so that every country's edition is covered.
_PLATFORMS = frozenset(
    """adobe agoda airbnb amazon apple bing bit booking bootstrapmade calendly civitatis cloudflare
    colorlib creativecommons discord dropbox elementor eventbrite expedia facebook fareharbor fb
    flickr getbootstrap getyourguide github goo google hostelworld html5up htmlcodex instagram
    klook line linkedin mailchimp mastercard medium messenger microsoft mozilla openstreetmap paypal
    pexels pinterest reddit shopify skype snapchat soundcloud spotify squarespace stripe t telegram
    threads tiktok tourradar tripadvisor trustpilot tumblr twitter unsplash viator viber vimeo visa
    vk w3 wa waze weebly weibo whatsapp wikimedia wikipedia wix wordpress x yandex yelp youtu
    youtube""".split()
)
_HOSTS_OF_SITES = re.compile(
    r"sites\.google\.com|(?!www\.)[\w-]+\.(?:wordpress|weebly|squarespace)\.com"
)
# Shared hosts that give each site a folder.
_SITE_FOLDERS = re.compile(
    r"sites\.google\.com(/[^/]+/[^/]+/)|[^/]+\.(?:github\.io|wixsite\.com)(/[^/.]+/)|[^/]+(/~[^/]+/)"
)
_FORWARDING_PARAMETERS = ("url", "u", "to", "target", "dest", "link", "goto", "redirect", "website")


def outbound_site(link: str) -> str | None:
    """The site that a link leads to, past a directory's click counter; None for a platform."""
    for name, value in parse_qsl(split(link)[1].partition("?")[2]):
        forwards = name.lower() in _FORWARDING_PARAMETERS and value.startswith(("http", "www."))
        if forwards and not _is_platform(link) and (target := address_or_none(value)):
            link = target
            break
    return None if _is_platform(link) or NOT_A_PAGE.search(path_of(link)) else link


def _is_platform(url: str) -> bool:
    host = host_of(url)
    name = registered_domain(host).partition(".")[0]
    return name in _PLATFORMS and not _HOSTS_OF_SITES.fullmatch(host)


def site_root(link: str) -> str:
    """The home page of the site that a link leads into."""
    folders = _SITE_FOLDERS.match(f"{host_of(link)}{path_of(link)}/")
    return split(link)[0] + (folders[folders.lastindex or 0] if folders else "/")
