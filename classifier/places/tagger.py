"""The default place tagger."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from classifier.documents import Document
from classifier.examples import Learned
from classifier.places.gazetteer import Gazetteer
from classifier.places.mentions import Scan
from classifier.places.reading import read
from classifier.places.voting import Candidates, Election
from classifier.tags import PlaceTag

BIAS = 0.3
MOST_CANDIDATES = 120
LEAST = 0.02


class PlaceTagger:
    def __init__(self, gazetteer: Gazetteer, learned: "Learned | None" = None) -> None:
        self._gazetteer = gazetteer

    def tag(self, documents: Sequence[Document]) -> list[list[PlaceTag]]:
        return [self._tag(document) for document in documents]

    def tag_within(
        self, texts: Sequence[str], site_places: Sequence[PlaceTag]
    ) -> list[PlaceTag | None]:
        found = self.tag([Document.from_text(text) for text in texts])
        countries = {place.country for place in site_places}
        return [next((p for p in places if p.country in countries), None) for places in found]

    def _tag(self, document: Document) -> list[PlaceTag]:
        scan = Scan(read(document), self._gazetteer.frequencies)
        mentions = scan.mentions(self._gazetteer.names)
        if not len(mentions.keys):
            return []
        keys, firsts, names = np.unique(mentions.keys, return_index=True, return_inverse=True)
        weights = np.bincount(names, mentions.weights)
        cues = np.log10(np.bincount(names, mentions.weights * 10**mentions.cues) / weights)
        owners, rows, fames = self._gazetteer.names.meanings(keys)
        odds = 10 ** (fames + (cues - mentions.zipfs[firsts])[owners] + BIAS)
        strengths = weights[owners] ** 0.6
        promise = odds / (1 + np.bincount(owners, odds))[owners] * strengths
        kept = np.argsort(-promise)[:MOST_CANDIDATES]
        owners, rows = owners[kept], rows[kept]
        election = Election(
            Candidates(
                owners,
                rows,
                self._gazetteer.places[rows],
                odds[kept],
                strengths[kept],
                np.zeros((len(kept), len(kept)), bool),
            )
        )
        return [
            replace(
                self._gazetteer.place(rows[n]),
                confidence=confidence,
                evidence=scan.reading.evidence(mentions.offsets[firsts[owners[n]]]),
            )
            for n, confidence in election.winners()
            if confidence > LEAST
        ]
