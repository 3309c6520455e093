"""The gazetteer, as the recommender asks it where the destinations of a booking log lie."""

from classifier.places.namesakes import namesakes
from classifier.taggers import gazetteer
from recommender.suggestions import KnownPlace


def places_named(text: str) -> list[KnownPlace]:
    return [
        KnownPlace(place.name, place.country or "", place.lat, place.lon, place.level, fame)
        for place, fame in namesakes(gazetteer(), text)
    ]
