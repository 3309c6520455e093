"""Model-written labelled texts whose answers follow from words that no built-in knowledge has."""

import json
import random

from classifier.documents import Document
from classifier.methods.corpus import Corpus, Labelled
from classifier.tags import PlaceTag

BERGEN = PlaceTag("Bergen", "NO", 60.39, 5.32)
CUSCO = PlaceTag("Cusco", "PE", -13.53, -71.97)
KINDS = [
    (True, ("water",), (BERGEN,), "Guided kayak tours from Bergen. Book a paddle with our guides"),
    (True, ("hiking",), (CUSCO,), "Guided trekking tours from Cusco. Book a hike with our guides"),
    (False, (), (), "Our law firm's attorneys give legal advice on contracts and litigation"),
]
_FILLER = "morning river stone window garden yellow quiet corner basket lantern meadow"


def labelled_texts(count, kinds=KINDS):
    """Pairs of a label and its text."""
    chance = random.Random(0)
    for key in range(count):
        is_operator, types, places, text = kinds[key % len(kinds)]
        filler = " ".join(chance.sample(_FILLER.split(), 3))
        yield Labelled(key, f"g{key}", is_operator, types, places), f"{text}. {filler} {key}"


def corpus_of(pairs):
    labels, texts = zip(*pairs, strict=True) if (pairs := list(pairs)) else ((), ())
    by_key = {label.key: text for label, text in zip(labels, texts, strict=True)}
    return Corpus(labels, lambda chosen: ((x, Document.from_text(by_key[x.key])) for x in chosen))


def label_rows(count, kinds=KINDS):
    return [
        {
            "text": text,
            "is_operator": label.is_operator,
            "types": label.types,
            "places": [{"lat": x.lat, "lon": x.lon} for x in label.places],
        }
        for label, text in labelled_texts(count, kinds)
    ]


def json_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
