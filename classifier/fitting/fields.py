"""Fit the scorers that choose a tour's price and duration."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from classifier.fitting.boosting import Fit, Settings, calibration, fit_trees, fold_of
from classifier.fitting.labelled_sites import LabelledSite, TrueTour
from classifier.fitting.matches import MOST_WEIGHT, match_tours, share_by_site
from classifier.fitting.tours import held_out_tours
from classifier.fitting.written.facts import fact_sheets
from classifier.tags import FoundTour
from classifier.tours.extract import Found, find_tours
from classifier.tours.fields.fill import choose_values
from classifier.tours.fields.findings import Findings, gather
from classifier.tours.fields.values import SiteValues
from classifier.trees import Features, Trees

_WRITTEN_TRUST = 0.25
# With few labelled sites, trees generalise only if told which way most features point.
_NEARER = "in_card in_name in_markup is_first pages name_score name_likeness"
_FARTHER = """in_smaller_card in_other_cards tours_between in_teaser after_related in_frame distance
    headings_between line_length shared_box"""
_LIKE_PRICE = """class_price before_from before_price label_from label_price has_basis is_announced
    markup_agrees is_only is_tours length_agrees is_stressed"""
_UNLIKE_PRICE = """other_cost other_heading other_in_line in_passing class_former struck_elsewhere
    is_hidden cheaper_beside over_lowest other_currency announced_rivals is_petty under_usual"""
_LIKE_DURATION = """is_labelled is_named is_stated class_time class_facts repeats label_agrees
    name_agrees itinerary_agrees is_of_tour is_this_tours"""
_UNLIKE_DURATION = "other_time after_step before_goods part_of_days rivals is_rough"


def _settings(like: str, unlike: str) -> Settings:
    rising, falling = f"{_NEARER} {like}".split(), f"{_FARTHER} {unlike}".split()
    return Settings(
        rounds=300,
        depth=5,
        rate=0.05,
        least_weight=0.5,
        column_share=0.2,
        rising=tuple(rising),
        falling=tuple(falling),
    )


_PRICE = _settings(_LIKE_PRICE, _UNLIKE_PRICE)
_DURATION = _settings(_LIKE_DURATION, _UNLIKE_DURATION)


class Example(NamedTuple):
    site: str
    true: TrueTour
    found: FoundTour
    findings: Findings
    weight: float


def fit(sites: Sequence[LabelledSite], log: Callable[[str], None]) -> dict[str, Trees]:
    # The shipped finder has seen these sites, and makes fewer slips on them than on new ones.
    found = held_out_tours(sites, log)
    examples = [
        x
        for site in sites
        if site.name in found and site.tours
        for x in examples_of(site, found[site.name])
    ]
    price, duration = fit_examples([*examples, *written_examples()])
    for example in examples:
        fold = fold_of(example.site)
        choose_values([example.found], [example.findings], price.folds[fold], duration.folds[fold])
    written = {site.name for site in sites if site.is_written}
    for line in report([x for x in examples if x.site not in written]):
        log(line)
    return {"price": price.trees, "duration": duration.trees}


def examples_of(site: LabelledSite, tours: Sequence[Found]) -> list[Example]:
    """The true ones among a site's published tours."""
    values = SiteValues(site.document, site.country)
    findings = {id(tour): x for (tour, _), x in zip(tours, gather(tours, values), strict=True)}
    matches = match_tours(site.tours, [tour for tour, _ in tours])
    weight = min(1.0, MOST_WEIGHT / len(site.tours))
    return [
        Example(site.name, true, found, findings[id(found)], weight)
        for true, found in matches
        if true and found and not found.is_doubtful
    ]


def written_examples() -> list[Example]:
    """They show the trees the wordings that the labelled sites are too few to show."""
    found = ((site, find_tours(SiteValues(site.document, None))) for site in fact_sheets())
    examples = (example for site, tours in found for example in examples_of(site, tours))
    return [example._replace(weight=_WRITTEN_TRUST) for example in examples]


def fit_examples(examples: Sequence[Example]) -> tuple[Fit, Fit]:
    fares = [
        [(y.mention.features, is_price(x.true, *y.price)) for y in x.findings.fares]
        for x in examples
    ]
    lengths = [
        [(y.features, is_duration(x.true, y.value.minutes)) for y in x.findings.lengths]
        for x in examples
    ]
    return _fit(examples, fares, _PRICE), _fit(examples, lengths, _DURATION)


def is_price(true: TrueTour, amount: float | None, currency: str | None) -> bool:
    prices = filter(None, (true.price, *true.other_prices))
    return true.currency in (None, currency) and any(abs(x - (amount or 0)) < 0.011 for x in prices)


def is_duration(true: TrueTour, minutes: int | None) -> bool:
    return bool(true.minutes and minutes and abs(minutes / true.minutes - 1) <= 0.1)


def report(examples: Sequence[Example]) -> list[str]:
    prices = [
        (x, x.true.price, is_price(x.true, x.found.price, x.found.currency)) for x in examples
    ]
    lengths = [(x, x.true.minutes, is_duration(x.true, x.found.duration_minutes)) for x in examples]
    sites = list(dict.fromkeys(example.site for example in examples))
    lines = []
    for name, judged in (("price", prices), ("duration_minutes", lengths)):
        given = [(x, is_right) for x, _, is_right in judged if name in x.found.support]
        stated = [(x, is_right) for x, true, is_right in judged if true and not x.true.is_optional]
        right, read = (
            share_by_site([hit for x, hit in hits if x.site == site] for site in sites)
            for hits in (given, stated)
        )
        chances = [x.found.support[name].confidence for x, _ in given]
        lines += [
            f"{name}: {right:.3f} of {len(given):,} given are right, "
            f"{read:.3f} of {len(stated):,} stated are given right",
            f"  confidence -> share right: {calibration(chances, [hit for _, hit in given])}",
        ]
    return lines


def _fit(
    examples: Sequence[Example],
    tours: Sequence[Sequence[tuple[Features, bool]]],
    settings: Settings,
) -> Fit:
    """A page full of amounts must not outweigh many cards with one each."""
    rows = [
        (features, answer, example.site, example.weight * min(1, 4 / len(found)))
        for example, found in zip(examples, tours, strict=True)
        for features, answer in found
    ]
    features, answers, sites, weights = zip(*rows, strict=True)
    return fit_trees(features, answers, sites, weights, settings)
