import pytest
from django.utils import timezone

from catalog import corrections
from catalog.models import Tour, Withdrawal
from catalog.publishing import publish, store_tours
from classifier.tags import FoundTour
from tests.catalog.samples import recrawl, tour

HOME = "https://tours.example/"
TAPAS = "Four bars, local cheese and cured ham, with a glass of sherry at each stop."
LANES = "Medieval lanes, the cathedral and its orange courtyard, told by a historian."
GHOSTS = "Lantern-lit legends of plague doctors and haunted convents after midnight."


def on_home(name, position, *values, **more):
    return tour(name, *values, url=HOME, page=HOME, position=position, **more)


def at(path, name, *values, **more):
    return tour(name, *values, url=HOME + path, **more)


ONE_PAGE = [
    on_home("Tapas and Wine Tour", 0, 65, "EUR", 180, summary=TAPAS),
    on_home("Old Town Walking Tour", 1, 25, "EUR", 120, summary=LANES),
]
KERALA = [at(f"k{days}", "Kerala Tour", 90 * days, "USD", 1440 * days) for days in (5, 8, 15)]
# What a site had, what it has now, and for each tour now the one that it was.
CASES = {
    "reworded": (
        ONE_PAGE,
        [
            on_home("Old Town Walking Tour 2027", 0, 29, "EUR", 120, summary=LANES),
            on_home("Tapas & Wine Tour", 1, 65, "EUR", 180),
        ],
        [1, 0],
    ),
    "renamed altogether": (ONE_PAGE, [ONE_PAGE[0] | {"name": "Taste of Seville"}], [0]),
    "replaced in its slot": (
        ONE_PAGE,
        [ONE_PAGE[0], on_home("Ghost Walking Tour", 1, 25, "EUR", 120, summary=GHOSTS)],
        [0, None],
    ),
    "replaced at its address": (
        [at("1", "Tapas Tour", 65, "EUR", summary=TAPAS)],
        [at("1", "Ghost Tour", 20, "EUR", summary=GHOSTS)],
        [None],
    ),
    "moved, repriced and rewritten": (
        [at("1", "Tapas Tour", 65, "EUR", summary=TAPAS)],
        [at("2", "Tapas Tour", 70, "EUR", summary="Eat your way through Triana by evening.")],
        [0],
    ),
    "addresses swapped": (
        [at("1", "Tapas Tour", summary=TAPAS), at("2", "Ghost Tour", summary=GHOSTS)],
        [at("1", "Ghost Tour", summary=GHOSTS), at("2", "Tapas Tour", summary=TAPAS)],
        [1, 0],
    ),
    "namesakes moved": (KERALA, [x | {"url": x["url"] + "/new"} for x in KERALA[::-1]], [2, 1, 0]),
    "namesakes on one page": (
        [x | {"url": HOME} for x in KERALA],
        [x | {"url": HOME} for x in KERALA[:0:-1]],
        [2, 1],
    ),
    "a namesake replaced": (KERALA, [at("k21", "Kerala Tour", 2000, "USD", 30240)], [None]),
    "another number": ([on_home("3-day trek", 0)], [on_home("5-day trek", 0)], [None]),
    "no spaces": ([on_home("早朝の寺社めぐり", 0)], [on_home("【新】早朝の寺社めぐり", 0)], [0]),
}


def numbers():
    return list(Tour.objects.order_by("number__extracted__design").values_list("pk", flat=True))


def in_order(tours):
    return [x | {"design": str(n)} for n, x in enumerate(tours)]


@pytest.mark.parametrize(("before", "now", "were"), CASES.values(), ids=CASES)
def test_a_tour_is_known_by_all_its_marks_together(operator, before, now, were):
    site = operator("Paseos", in_order(before))
    old = numbers()
    recrawl(site, tours=in_order(now))
    assert [old.index(x) if x in old else None for x in numbers()] == were


@pytest.mark.parametrize("decision", ["none", "corrected", "hidden"])
def test_of_two_that_a_new_extractor_finds_to_be_one_the_right_number_lives_on(operator, decision):
    twins = [at("tapas", "Tapas Tour", 65, "EUR"), on_home("Evening Tapas Tour", 0, 65, "EUR")]
    site = operator("Paseos", in_order(twins))
    first, second = numbers()
    if decision == "corrected":
        corrections.correct(second, {"price": 60})
    elif decision == "hidden":
        corrections.set_hidden([first], True)
    recrawl(site, tours=[twins[0] | {"other_names": ["Evening Tapas Tour"]}])
    assert numbers() == [first if decision == "none" else second]
    assert Withdrawal.objects.get().successor == (None if decision == "hidden" else numbers()[0])


@pytest.mark.parametrize(("crawl", "count"), [("later", 1), ("same", 0), ("another tagger's", 0)])
def test_a_tour_published_in_an_earlier_crawl_is_not_held_back_again(operator, crawl, count):
    before = timezone.now()
    site = operator("Paseos", ONE_PAGE[:1])
    began = {"later": {site.pk: timezone.now()}, "same": {site.pk: before}}
    unsure = FoundTour(ONE_PAGE[0]["name"], HOME, is_doubtful=True)
    store_tours({site.pk: [unsure]}, began.get(crawl))
    publish([site.pk])
    assert Tour.objects.count() == count
