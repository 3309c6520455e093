"""Give each tour the price, duration, summary, picture and details that its pages state."""

from collections.abc import Sequence
from itertools import islice

from classifier.tags import FoundTour, Support
from classifier.tours.fields.details import fill_details
from classifier.tours.fields.duration import most_exact
from classifier.tours.fields.findings import Findings, SeenTour, gather
from classifier.tours.fields.price import lowest_tier, price_per
from classifier.tours.fields.values import SiteValues
from classifier.trees import Features, Trees, shipped

LEAST_CHANCE = 0.7  # below it a field is left out: no fact rather than a wrong one


def fill_fields(tours: Sequence[SeenTour], values: SiteValues) -> None:
    found = [tour for tour, _ in tours]
    findings = gather(tours, values)
    choose_values(found, findings, shipped("price"), shipped("duration"))
    fill_details(found, [x.excerpts for x in findings], values.document.url)


def choose_values(
    tours: Sequence[FoundTour], findings: Sequence[Findings], price: Trees, duration: Trees
) -> None:
    of_fares = _chances(price, [[fare.mention.features for fare in x.fares] for x in findings])
    of_lengths = _chances(duration, [[length.features for length in x.lengths] for x in findings])
    for tour, own, chances in zip(tours, findings, of_fares, strict=True):
        if (chance := max(chances, default=0)) >= LEAST_CHANCE:
            fare = lowest_tier(own.fares[chances.index(chance)], own.fares)
            tour.price, tour.currency = fare.price
            tour.price_per = price_per(fare, own.fares)
            tour.support["price"] = Support(chance, fare.mention.evidence)
    for tour, own, chances in zip(tours, findings, of_lengths, strict=True):
        if (chance := max(chances, default=0)) >= LEAST_CHANCE:
            length, chance = most_exact(own.lengths, chances)
            tour.duration_minutes = length.value.minutes
            tour.support["duration_minutes"] = Support(chance, length.evidence)


def _chances(trees: Trees, tours: list[list[Features]]) -> list[list[float]]:
    """Of each tour's rows, in one batch."""
    chances = (round(x, 3) for x in trees.predict([x for rows in tours for x in rows]).tolist())
    return [list(islice(chances, len(rows))) for rows in tours]
