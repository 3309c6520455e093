import pytest

from crawler.urls.page_kind import PageKind, page_kind

PATHS = {
    PageKind.TOUR: "tours/cartagena-city-tour tours/basket-boat-tour tours/ghost-stories"
    " legal-london-tour.html de/Kajaktouren/ %E3%83%84%E3%82%A2%E3%83%BC tours/search-for-wolves",
    PageKind.SMALL_PRINT: "privacy cart my-account/ tours/terms cookie-policy.php log-in?next=1",
    PageKind.ARTICLE: "blog/best-tours safari-blog 2024/05/a-day-out news/new-boat",
    PageKind.OPINIONS: "reviews tours/reviews",
    PageKind.ABOUT: "about-us.html %C3%BCber-uns",
    PageKind.OFFER: "prices tarifs",
    PageKind.SIDE: "contact fahrradverleih",
    PageKind.OTHER: "basket-boat cartagena index.html",
}


@pytest.mark.parametrize(("path", "kind"), [(x, k) for k, v in PATHS.items() for x in v.split()])
def test_an_address_tells_the_kind_of_its_page(path, kind):
    assert page_kind(path) is kind
