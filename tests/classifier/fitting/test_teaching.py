from classifier.fitting.taught_finder import gained_and_lost, teach
from classifier.fitting.written.small_sites import small_sites
from classifier.tours.decisions import Lesson, TourDecision
from classifier.tours.extract import find_tours
from classifier.tours.fields.values import SiteValues
from classifier.tours.finder import Finder, shipped_finder
from classifier.trees import Trees

SITES = [site for site in small_sites(40) if site.tours]
LESSONS = [
    Lesson(x.document, x.country, [TourDecision(y.name, y.url, True) for y in x.tours])
    for x in SITES
]


def published(finder):
    found = (find_tours(SiteValues(x.document, x.country), finder) for x in SITES[25:])
    return sum(not tour.is_doubtful for tours in found for tour, _ in tours)


def test_accepting_tours_does_not_make_everything_a_tour():
    taught = teach(shipped_finder(), LESSONS[:25])
    assert published(taught) <= 1.1 * sum(len(site.tours) for site in SITES[25:])


def test_a_finder_that_publishes_everything_is_judged_worse():
    base, yes = shipped_finder(), Trees([], [], intercept=5)
    eager = Finder(yes, yes, base.names, base.pairs, yes)
    gained, lost = gained_and_lost(base, eager, base, LESSONS[:5])
    assert lost > gained
