"""A small invented directory."""

from django.db import transaction

from catalog.publishing import publish, store_tours
from classifier.models import Prediction
from classifier.tags import Evidence, FoundTour, PlaceTag, TourDetails, TypeTag


def town(name, country, lat, lon, level="town"):
    return {"name": name, "country": country, "lat": lat, "lon": lon, "level": level}


BERGEN = town("Bergen", "NO", 60.393, 5.324)
VOSS = town("Voss", "NO", 60.63, 6.42)
TROMSO = town("Tromsø", "NO", 69.65, 18.96)
SIENA = town("Siena", "IT", 43.32, 11.33)
SPLIT = town("Split", "HR", 43.51, 16.44)
KYOTO = town("Kyoto", "JP", 35.02, 135.75)
INNSBRUCK = town("Innsbruck", "AT", 47.26, 11.39)
EAST_OF_THE_LINE = town("Vuna", "FJ", -16.9, -179.95)
WEST_OF_THE_LINE = town("Waiyevo", "FJ", -16.8, 179.95)


def tour(name, price=None, currency=None, minutes=None, **more):
    url = f"https://tours.example/{name.encode().hex()[:60]}"
    fields = {"summary": "", "picture": "", "types": [], "place": None, "url": url}
    priced = {"price": price, "currency": currency, "duration_minutes": minutes}
    return {"name": name} | fields | priced | more


def found_tour(tour, prediction):
    """One that names no type or place gets its operator's, as the tagger would give it."""

    def tag(kind, record):
        evidence = record.get("evidence")
        return kind(**record | {"evidence": evidence and Evidence(**evidence)})

    types = [TypeTag(slug, 0.8) for slug in tour["types"]]
    places = [tour["place"]] if tour["place"] else prediction.places
    tags = {
        "types": types or [tag(TypeTag, {"confidence": 0.9} | x) for x in prediction.types[:1]],
        "place": tag(PlaceTag, places[0]) if places else None,
    }
    details = {name: x for name, x in tour.items() if name in TourDetails.__slots__}
    own = {name: x for name, x in tour.items() if name not in details}
    return FoundTour(**own | tags, details=TourDetails(**details))


@transaction.atomic
def recrawl(site, tours=None, **predicted):
    if predicted:
        Prediction.objects.filter(site=site).update(**predicted)
    if tours is not None:
        prediction = Prediction.objects.get(site=site)
        store_tours({site.pk: [found_tour(x, prediction) for x in tours]})
    publish([site.pk])


DIRECTORY = [
    {
        "name": "Fjord Paddlers",
        "tours": [
            tour("Øygarden kayak day", 1200, "NOK", 480),
            tour("Sunset kayaking", 500, "NOK", 180),
            tour("River paddle", 900, "NOK", 240, summary="Kayaks for all.", place=VOSS),
            tour("Ridge walk", minutes=300, types=["hiking"]),
        ],
    },
    {
        "name": "Arctic Oars",
        "place": TROMSO,
        "tours": [tour("Arctic kayak week", 990, "EUR", 9000)],
    },
    {
        "name": "Cantina Rossa",
        "place": SIENA,
        "types": ["culinary"],
        "tours": [tour("Wine tasting", 60, "EUR", 120), tour("Café and wine walk", 30, "EUR", 90)],
    },
    {
        "name": "Jadran Sails",
        "place": SPLIT,
        "types": ["sailing"],
        "tours": [tour("Yacht charter", 800, "USD", 4000), tour("Yacht regatta", 200, "USD", 400)],
    },
    {
        "name": "Gams Bergtouren",
        "place": INNSBRUCK,
        "types": ["hiking"],
        "language": "de",
        "tours": [tour("Wanderungen zur Großen Alm", 45, "EUR", 200)],
    },
    {
        "name": "京都さんぽ",
        "place": KYOTO,
        "types": ["cultural"],
        "language": "ja",
        "tours": [tour("早朝の寺社めぐり", 5500, "JPY", 180)],
    },
    {"name": "Quiet Anglers", "place": TROMSO, "types": ["fishing"]},
]
