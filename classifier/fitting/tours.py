"""Fit the finder's five models, each on what the earlier ones make of sites that they never saw."""

from collections.abc import Callable, Sequence

from classifier.fitting.boosting import Fit, Settings, calibration, fit_trees, fold_of
from classifier.fitting.labelled_sites import LabelledSite
from classifier.fitting.matches import found_and_real, match_tours
from classifier.fitting.tour_examples import (
    Examples,
    Truth,
    group_examples,
    mention_examples,
    name_examples,
    pair_examples,
    sieve_examples,
)
from classifier.fitting.written.small_sites import small_sites
from classifier.tours.extract import DOUBTFUL, SURE, Found, as_tours
from classifier.tours.fields.values import SiteValues
from classifier.tours.finder import Finder
from classifier.tours.search import Search
from classifier.trees import Trees

_SMALL_SITES_TRUST = 0.3
_FOR = tuple(
    prefix + name
    for prefix in ("", "list.")
    for name in ("balance", "own_evidence", "own_values", "says_tour", "context", "has_price")
)
_AGAINST = ("says_other", "list.says_other", "card.ahead", "list.card.ahead", "name.like_brand")
SETTINGS = {
    "sieve": Settings(160, 4, 0.12, 1, 0.2, _FOR, _AGAINST),
    "mentions": Settings(320, 4, 0.05, 2, 0.12, (*_FOR, "score"), _AGAINST),
    "names": Settings(rounds=40, depth=4, rate=0.15, least_weight=3, column_share=0.3),
    "pairs": Settings(rounds=100, depth=4, rate=0.1, least_weight=2),
    "groups": Settings(
        rounds=100,
        depth=3,
        rate=0.06,
        least_weight=4,
        column_share=1,
        rising=(
            "score",
            "second_page",
            "own_page_score",
            "priced_score",
            "timed_score",
            "best_list",
        ),
        falling=(
            "repeats",
            "like_other",
            "is_part",
            "behind_best",
            "is_plural",
            "name.like_brand",
            "says_other",
        ),
    ),
}


_Result = tuple[Finder, dict[str, list[Found]]]
_last: list[tuple[Sequence[LabelledSite], _Result]] = []  # so that one run fits the finder once


def fit(sites: Sequence[LabelledSite], log: Callable[[str], None]) -> dict[str, Trees]:
    finder, _ = _fitted(sites, log)
    return {f"tour_{name}": trees for name, trees in finder.steps.items()}


def held_out_tours(
    sites: Sequence[LabelledSite], log: Callable[[str], None]
) -> dict[str, list[Found]]:
    """Each operator's tours as found by models that never saw it, for later steps to learn from."""
    return _fitted(sites, log)[1]


def _fitted(sites: Sequence[LabelledSite], log: Callable[[str], None]) -> _Result:
    if _last and _last[0][0] is sites:
        return _last[0][1]
    operators = [site for site in sites if site.is_operator]
    small = small_sites()
    trusts = [1.0] * len(operators) + [_SMALL_SITES_TRUST] * len(small)
    finder, held_out = fit_finder([*operators, *small], trusts, log)
    report([x for x in zip(operators, held_out, strict=False) if not x[0].is_written], log)
    _last[:] = [(sites, (finder, {x.name: y for x, y in zip(operators, held_out, strict=False)}))]
    return _last[0][1]


def fit_finder(
    sites: Sequence[LabelledSite], trusts: Sequence[float], log: Callable[[str], None]
) -> tuple[Finder, list[list[Found]]]:
    """The finder, and each site's tours as found by models that never saw that site."""
    searches = [Search(SiteValues(site.document, site.country)) for site in sites]
    truths = [Truth(x.tours, trust=y) for x, y in zip(sites, trusts, strict=True)]
    folds = [fold_of(site.name) for site in sites]

    def fitted(name: str, examples: Sequence[Examples]) -> Fit:
        rows, answers, weights = Examples.joined(examples)
        owners = [site.name for site, x in zip(sites, examples, strict=True) for _ in x.answers]
        log(f"Fitting {name} on {len(answers):,} rows.")
        return fit_trees(rows, answers, owners, weights, SETTINGS[name])

    readings = [list(search.read()) for search in searches]
    sieve = fitted("sieve", [*map(sieve_examples, readings, truths)])
    for search, its_readings, fold in zip(searches, readings, folds, strict=True):
        search.sift(its_readings, sieve.folds[fold])
    mentions = fitted("mentions", [*map(mention_examples, searches, truths)])
    names = fitted("names", [*map(name_examples, searches, truths)])
    for search, fold in zip(searches, folds, strict=True):
        search.score(mentions.folds[fold], names.folds[fold])
    pairs = fitted("pairs", [*map(pair_examples, searches, truths)])
    for search, fold in zip(searches, folds, strict=True):
        search.merge(pairs.folds[fold])
    groups = fitted("groups", [*map(group_examples, searches, truths)])
    held_out = [
        as_tours(x.judge(groups.folds[fold])) for x, fold in zip(searches, folds, strict=True)
    ]
    return Finder(sieve.trees, mentions.trees, names.trees, pairs.trees, groups.trees), held_out


def report(sites: Sequence[tuple[LabelledSite, list[Found]]], log: Callable[[str], None]) -> None:
    for title, least in (("Published", SURE), ("With the doubtful", DOUBTFUL)):
        matches = [
            match_tours(site.tours, [tour for tour, _ in tours if tour.score >= least])
            for site, tours in sites
        ]
        log("{}: found {:.3f}, real {:.3f}".format(title, *found_and_real(matches)))
    pairs = [(x.found.score, bool(x.true)) for site in matches for x in site if x.found]
    log(f"Scores, and the share of real tours: {calibration(*zip(*pairs, strict=True))}")
