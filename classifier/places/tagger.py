"""The default place tagger: where a site's tours go, with the sentence that says so."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from classifier.documents import Document
from classifier.methods.examples import Learned
from classifier.places.context import CountryHints, Hints, map_position
from classifier.places.election import Candidates, Election, chances, support
from classifier.places.excerpt import Excerpt, Weighted, read
from classifier.places.gazetteer import Gazetteer
from classifier.places.guesses import without_weak_guesses
from classifier.places.learner import train
from classifier.places.meanings import Lexicon, Meanings
from classifier.places.mentions import Mentions, Scan
from classifier.places.rows import distances_km
from classifier.places.tour_choice import MODEL, PlaceChoice, place_choice
from classifier.places.words import Indexes
from classifier.site_name import site_name
from classifier.tags import Evidence, PlaceTag
from classifier.tour_wording import TourWording
from classifier.trees import shipped

__all__ = ["PlaceTagger", "train"]

MOST_CANDIDATES = 70  # the election's time grows with the square of this
REPETITION = 0.55  # a name's voice is its weight to this power
LEAST_CONFIDENCE = 0.005
LEAST_FOR_A_SITE = 0.2  # its places are published, so it gets none rather than a wild guess
SURE_ENOUGH = 0.77  # below this confidence, more of the site is read
DEEPER_READING = 5
HOME_COUNTRY_CONFIDENCE = 0.3
MAP_ODDS = 20
MAP_STRENGTH = 1.0
OPENING, OPENING_CHARACTERS = 0.5, 80  # extra weight for the first words, which are a title


class PlaceTagger:
    def __init__(self, gazetteer: Gazetteer, learned: "Learned | None" = None) -> None:
        self._gazetteer = gazetteer
        self._lexicon = Lexicon(gazetteer, learned)
        self._hints = CountryHints(gazetteer)

    def tag(self, documents: Sequence[Document]) -> list[list[PlaceTag]]:
        """For each document its places, the main one first; none if nothing tells."""
        return [self._tag(document) for document in documents]

    def tag_tours(
        self,
        tours: Sequence[TourWording],
        operators: Sequence[PlaceTag],
        overruled: Sequence[PlaceTag] | None = None,
    ) -> list[PlaceTag | None]:
        """The place of each of a site's tours, or None where it is too doubtful.

        `operators` are the site's places. If a label gave them, `overruled` are the model's.
        """
        if not tours:
            return []
        choice = self.tour_choice(tours, operators, overruled)
        return choice.chosen(shipped(MODEL).predict(choice.table))

    def tour_choice(
        self,
        tours: Sequence[TourWording],
        operators: Sequence[PlaceTag],
        overruled: Sequence[PlaceTag] | None = None,
    ) -> PlaceChoice:
        return place_choice(self._gazetteer, self._lexicon, tours, operators, overruled)

    def _tag(self, document: Document) -> list[PlaceTag]:
        if not document.pages:
            return []
        excerpt = read(document)
        tags = self._elect(document, excerpt)
        if not tags or tags[0].confidence < SURE_ENOUGH:
            deeper = read(document, DEEPER_READING)
            if len(deeper.text) > len(excerpt.text):
                tags = self._elect(document, deeper)
        if not (document.is_site and tags):
            return tags
        return (
            self._without_namesakes(document, tags)
            if tags[0].confidence >= LEAST_FOR_A_SITE
            else []
        )

    def _without_namesakes(self, document: Document, tags: list[PlaceTag]) -> list[PlaceTag]:
        """A lone foreign place that the firm is named after, as Kyoto in "Kyoto Tours Peru"."""
        countries = Counter(tag.country for tag in tags)
        if not (lone := [tag for tag in tags[1:] if countries[tag.country] == 1]):
            return tags
        mentions = Scan(Excerpt([Weighted(site_name(document))]), self._gazetteer).mentions()
        rows = self._gazetteer.names.meanings(mentions.keys)[1]
        named = {self._gazetteer.place(row).name for row in rows}
        return [tag for tag in tags if tag not in lone or tag.name not in named]

    def _elect(self, document: Document, excerpt: Excerpt) -> list[PlaceTag]:
        scan = Scan(excerpt, self._gazetteer)
        mentions = scan.mentions(*self._lexicon.taught_names)
        mentions.weights *= 1 + OPENING * (mentions.offsets < OPENING_CHARACTERS)
        names, weights, meanings = self._lexicon.meanings_of(mentions)
        strengths = weights**REPETITION
        if position := map_position(document):  # one more name, which has a single meaning
            row = self._gazetteer.nearest_row(*position[:2])
            meanings = meanings.joined(self._lexicon.single(len(weights), row, MAP_ODDS))
            strengths = np.append(strengths, MAP_STRENGTH)
        meanings = without_weak_guesses(meanings, strengths)
        hints = self._hints.of(document, excerpt.text, scan.language)
        if not len(meanings.owners):
            return self._home_country(hints)

        hints.weigh(meanings)
        meanings, candidates = _shortlist(meanings, strengths, mentions, names)
        tags = []
        for winner, confidence in Election(candidates, list(hints.home)).winners():
            if confidence < LEAST_CONFIDENCE:
                break
            if position and meanings.owners[winner] == len(weights):
                evidence = Evidence("Map position: {:.4f}, {:.4f}".format(*position), position[2])
            else:
                clarity = (names == meanings.owners[winner]) * mentions.weights * 2**mentions.cues
                evidence = excerpt.evidence(mentions.offsets[clarity.argmax()])
            tags.append(self._as_tag(meanings, winner, confidence, evidence))
        if tags and (tags[0].confidence > HOME_COUNTRY_CONFIDENCE or hints.is_home(tags[0])):
            return tags
        return self._home_country(hints) or tags

    def _home_country(self, hints: Hints) -> list[PlaceTag]:
        """For a site that names no place. A shared code stands for the country with most towns."""
        rows, towns = self._gazetteer.country_rows, self._gazetteer.town_counts
        if not (known := [code for code in hints.home if code in rows]):
            return []
        code = max(known, key=lambda code: (hints.cues[code], towns[code]))
        country = self._gazetteer.place(rows[code])
        return [replace(country, confidence=HOME_COUNTRY_CONFIDENCE, evidence=hints.home[code])]

    def _as_tag(
        self, meanings: Meanings, meaning: int, confidence: float, evidence: Evidence
    ) -> PlaceTag:
        tag = self._lexicon.place(meanings.rows[meaning])
        return replace(tag, confidence=round(float(confidence), 3), evidence=evidence)


def _shortlist(
    meanings: Meanings, strengths: np.ndarray, mentions: Mentions, names: Indexes
) -> tuple[Meanings, Candidates]:
    """The most promising meanings. A long shot gets in if it lies near a favourite."""
    owners, places = meanings.owners, meanings.places
    promise = chances(owners, meanings.odds) * strengths[owners]
    if len(owners) > MOST_CANDIDATES:
        favourites = np.argsort(-promise)[:8]
        near = support(places, places[favourites], distances_km(places, places[favourites]))
        near *= owners[:, None] != owners[favourites]
        backed = meanings.odds * (1 + near @ np.minimum(promise[favourites], 1))
        promise += chances(owners, backed) * strengths[owners]
        meanings = meanings.only(np.argsort(-promise)[:MOST_CANDIDATES])
    owners = meanings.owners
    kept, positions = np.unique(owners, return_inverse=True)
    seconds = np.flatnonzero(mentions.qualifies)
    pairs = (kept[:, None] == names[seconds - 1]) @ (names[seconds, None] == kept).astype("f4") > 0
    qualified = (pairs | pairs.T)[positions][:, positions]
    return meanings, Candidates(
        owners, meanings.places, meanings.odds, strengths[owners], qualified
    )
