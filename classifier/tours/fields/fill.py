"""Give each tour the price, duration, summary, picture and details that its pages state."""

from collections.abc import Sequence
from itertools import islice

from classifier.tags import FoundTour, Support
from classifier.tours.fields.details import fill_details
from classifier.tours.fields.findings import Findings, SeenTour, gather
from classifier.tours.fields.price import price_per
from classifier.tours.fields.values import SiteValues
from classifier.trees import Features, Trees, shipped

# Below these chances a field is left out: no fact rather than a wrong one.
LEAST_PRICE_CHANCE = 0.5
LEAST_DURATION_CHANCE = 0.5


def fill_fields(tours: Sequence[SeenTour], values: SiteValues) -> None:
    found = [tour for tour, _ in tours]
    findings = gather(tours, values)
    choose_values(found, findings, shipped("price"), shipped("duration"))
    fill_details(found, [x.excerpts for x in findings])


def choose_values(
    tours: Sequence[FoundTour], findings: Sequence[Findings], price: Trees, duration: Trees
) -> None:
    fares = _best(price, [[fare.mention.features for fare in x.fares] for x in findings])
    lengths = _best(duration, [[length.features for length in x.lengths] for x in findings])
    for tour, own, (chance, n) in zip(tours, findings, fares, strict=True):
        if chance >= LEAST_PRICE_CHANCE:
            tour.price, tour.currency = own.fares[n].price
            tour.price_per = price_per(own.fares[n], own.fares)
            tour.support["price"] = Support(chance, own.fares[n].mention.evidence)
    for tour, own, (chance, n) in zip(tours, findings, lengths, strict=True):
        if chance >= LEAST_DURATION_CHANCE:
            tour.duration_minutes = own.lengths[n].value.minutes
            tour.support["duration_minutes"] = Support(chance, own.lengths[n].evidence)


def _best(trees: Trees, tours: list[list[Features]]) -> list[tuple[float, int]]:
    """For each tour, the chance and the index of its likeliest row."""
    chances = iter(trees.predict([row for rows in tours for row in rows]).tolist())
    numbered = (zip(islice(chances, len(rows)), range(len(rows)), strict=True) for rows in tours)
    best = (max(rows, key=lambda row: row[0], default=(0.0, 0)) for rows in numbered)
    return [(round(chance, 3), n) for chance, n in best]
