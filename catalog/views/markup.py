"""schema.org descriptions, for search engines."""

from catalog.models import Listing, Place, Tour

JsonLd = dict[str, object]


def tour_markup(tour: Tour, origin: str) -> JsonLd:
    offer = {"@type": "Offer", "url": tour.url, "price": tour.price, "priceCurrency": tour.currency}
    provider = {"name": tour.listing.name, "url": origin + tour.listing.get_absolute_url()}
    return _thing("TouristTrip", tour, origin, offers=offer if tour.price else None) | _given(
        provider={"@type": "TravelAgency"} | provider, itinerary=_place(tour.place)
    )


def operator_markup(listing: Listing, origin: str) -> JsonLd:
    return _thing("TravelAgency", listing, origin, areaServed=_place(listing.place))


def _thing(kind: str, entry: Listing | Tour, origin: str, **more: object) -> JsonLd:
    return {"@context": "https://schema.org", "@type": kind} | _given(
        name=entry.name,
        description=entry.summary,
        url=origin + entry.get_absolute_url(),
        sameAs=entry.url,
        image=entry.thumbnail_url and origin + entry.thumbnail_url,
        **more,
    )


def _place(place: Place | None) -> JsonLd | None:
    if place is None:
        return None
    return {
        "@type": "Place",
        "name": place.name,
        "address": {"@type": "PostalAddress"} | _given(addressCountry=place.country),
        "geo": {"@type": "GeoCoordinates", "latitude": place.lat, "longitude": place.lon},
    }


def _given(**properties: object) -> JsonLd:
    return {name: value for name, value in properties.items() if value}
