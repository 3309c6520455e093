from classifier.fitting.boosting import fold_of
from classifier.fitting.fields import examples_of, fit_examples, is_duration, is_price
from classifier.fitting.written.facts import fact_sheets
from classifier.tours.extract import find_tours
from classifier.tours.fields.fill import choose_values
from classifier.tours.fields.values import SiteValues


def test_the_scorers_learn_what_holds_on_other_sites():
    found = ((site, find_tours(SiteValues(site.document, None))) for site in fact_sheets(60))
    examples = [example for site, tours in found for example in examples_of(site, tours)]
    price, duration = fit_examples(examples)
    for x in examples:
        fold = fold_of(x.site)
        choose_values([x.found], [x.findings], price.folds[fold], duration.folds[fold])
    prices = [is_price(x.true, x.found.price, x.found.currency) for x in examples if x.true.price]
    lengths = [is_duration(x.true, x.found.duration_minutes) for x in examples if x.true.minutes]
    assert sum(prices) > 0.8 * len(prices) > 0
    assert sum(lengths) > 0.8 * len(lengths) > 0
