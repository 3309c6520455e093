"""Fill in a tour that a curator is adding, from a stored page or from an address."""

from classifier.documents import Document, DocumentPage
from classifier.labels import decide
from classifier.records import TourRecord, place_tag, tour_record
from classifier.tour_types import TourTypes
from crawler.models import Page, Site
from crawler.outcomes import CrawlError, unpack
from crawler.urls.normalize import site_key
from crawler.urls.typed import read_address
from travelsite.core.errors import InputError


def suggested_tour(site: Site, url: str, name: str) -> TourRecord:
    """`name` is one that stands on the page, or empty for the page's own tour."""
    from classifier.taggers import active_tagger
    from classifier.tours.fields.chosen import tour_on_page

    page, decided = _page(site, url), decide(site, TourTypes())
    home = Page.objects.filter(site=site).first()
    document = Document(
        [_stored(home), page] if home and home.url != page.url else [page], site.home
    )
    places = [*map(place_tag, decided.places)]
    tour = tour_on_page(document, page, name, places[0].country if places else None)
    tagger, text = active_tagger(), Document.from_text(f"{tour.name}\n{tour.summary}")
    [tags] = tagger.tag([text])
    near = [x for x in tags.places if x.country in {place.country for place in places}]
    tour.types, tour.place = tags.types[:1], near[0] if near else None
    return tour_record(tour)


def _page(site: Site, url: str) -> DocumentPage:
    from crawler.http.single_page import fetch_page

    try:
        address = read_address(url)
    except ValueError as error:
        raise InputError(str(error)) from error
    stored = Page.objects.filter(site=site)
    by_url = dict(stored.values_list("url", "pk"))
    by_key = {site_key(x): pk for x, pk in by_url.items()}
    if pk := by_url.get(url) or by_key.get(site_key(address)):  # a route has a page of its own
        return _stored(stored.get(pk=pk))
    try:
        page = fetch_page(address)
    except CrawlError as error:
        raise InputError(error.reason) from error
    return DocumentPage(page.url, page.title, page.text, html=page.html)


def _stored(page: Page) -> DocumentPage:
    return DocumentPage(page.url, page.title, page.text, html=unpack(page.html))
