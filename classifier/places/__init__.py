"""Where a site's tours go: a gazetteer, and a tagger in which place names vote."""

from classifier.places.gazetteer import Gazetteer
from classifier.places.rows import COUNTRY, LEVELS, PLACE, REGION, TOWN, contains, distances_km
from classifier.places.words import name_keys

__all__ = [
    "COUNTRY",
    "LEVELS",
    "PLACE",
    "REGION",
    "TOWN",
    "Gazetteer",
    "contains",
    "distances_km",
    "name_keys",
]
