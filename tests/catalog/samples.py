"""A small invented directory."""

from catalog.publishing import publish
from classifier.models import Prediction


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


def recrawl(site, **predicted):
    Prediction.objects.filter(site=site).update(**predicted)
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
