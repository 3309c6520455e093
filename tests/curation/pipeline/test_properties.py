"""For any sequence of failures, recoveries and rewordings of a site, its directory stays true."""

import random
from dataclasses import dataclass

import pytest

from catalog import corrections
from catalog.models import Change, ExtractedTour, Tour
from tests.crawler.conftest import let_time_pass
from tests.web import Answer, page

OFFERS = {
    "Sunset Kayak and Picnic Tour": "Glide past lighthouses while evening colours the skerries.",
    "Glacier Hiking Tour": "Strap on crampons and explore crevasses of ancient blue ice.",
    "Salmon Fishing Trip": "Cast flies into clear pools beneath roaring waterfalls.",
    "Old Town Walking Tour": "Wander timber alleys where merchants once traded stockfish.",
    "Island Cycling Tour": "Pedal quiet lanes between orchards, farms and ferry piers.",
    "Whale Watching Cruise": "Search offshore banks for orcas, humpbacks and porpoises.",
    "Cider and Cheese Tasting Tour": "Meet growers and sample pressed apples in their cellars.",
}
REWORDINGS = [
    lambda name: name.replace(" and ", " & "),
    lambda name: f"{name} 2027",
    lambda name: f"Guided {name}",
    lambda name: name.replace("Tour", "Excursion"),
    str.upper,
]
FAILURES = [
    *(Answer("Error", status) for status in (403, 500, 502)),
    Answer("<h1>Error establishing a database connection</h1>"),
    Answer("<title>Maintenance</title><p>We'll be back soon.</p>"),
    lambda handler: None,  # the connection is closed
]
STEPS = 12


@dataclass
class Offer:
    key: str  # its name as first written
    name: str
    path: str
    price: int
    hours: int


class Shop:
    """An operator that shows its tours on one page, or in a list with a page for each."""

    def __init__(self, chance, has_own_pages):
        self.chance, self.has_own_pages, self.failing = chance, has_own_pages, {}
        self.stock = chance.sample(sorted(OFFERS), len(OFFERS))
        self.offers = [self._new(f"/tours/{n}") for n in range(4)]

    def _new(self, path):
        name = self.stock.pop()
        return Offer(name, name, path, 100 * self.chance.randint(4, 20), self.chance.randint(2, 8))

    def routes(self):
        def facts(x):
            terms = f"Duration: {x.hours} hours. From NOK {x.price} per person"
            return f"<p>{OFFERS[x.key]}</p><p>{terms}</p>"

        cards = "".join(
            f"<div class=tour><h2>{x.name.replace('&', '&amp;')}</h2>{facts(x)}"
            f"<a href={x.path if self.has_own_pages else '/book'}>Book now</a></div>"
            for x in self.offers
        )
        welcome = "We run small-group guided tours around Bergen, Norway. Book your tour today."
        home = page("Fjord Guides | Tours in Bergen", welcome, ["/tours"] * self.has_own_pages)
        if not self.has_own_pages:
            return {"/": home + cards} | self.failing
        own = {x.path: page(x.name) + facts(x) for x in self.offers}
        return {"/": home, "/tours": page("Our tours") + cards} | own | self.failing

    def fail(self):
        paths = self.chance.sample([*self.routes()], self.chance.randint(1, len(self.routes())))
        self.failing |= dict.fromkeys(paths, self.chance.choice(FAILURES))

    def recover(self):
        self.failing = {}

    def reword(self):
        for offer in self.chance.sample(self.offers, 2):
            offer.name = self.chance.choice(REWORDINGS)(offer.key)

    def reprice_and_reorder(self):
        self.chance.choice(self.offers).price += 50
        self.chance.shuffle(self.offers)

    def replace(self):
        """Another tour takes the place and the address of one."""
        if self.stock:
            position = self.chance.randrange(len(self.offers))
            self.offers[position] = self._new(self.offers[position].path)


def keys_by_number():
    """Each tour by what its website says, whatever a curator has made of it."""
    found = ExtractedTour.objects.filter(lost_at=None, is_doubtful=False)
    return {
        x.pk: next(key for key in OFFERS if key.split()[0].lower() in x.facts["name"].lower())
        for x in found
    }


@pytest.mark.parametrize("seed", range(6))
def test_no_tour_is_lost_no_address_changes_and_no_correction_moves(run, website, seed):
    chance = random.Random(seed)
    shop = Shop(chance, has_own_pages=seed % 2)
    server = website(shop.routes())
    run(server.url)
    known = keys_by_number()
    assert sorted(known.values()) == sorted(x.key for x in shop.offers)
    hidden, corrected, *_ = known
    corrections.set_hidden([hidden], True)
    corrections.correct(corrected, {"name": "The curator's name"})

    events = [
        shop.fail,
        shop.fail,
        shop.recover,
        shop.reword,
        shop.reprice_and_reorder,
        shop.replace,
    ]
    for event in [*chance.choices(events, k=STEPS), shop.recover]:
        event()
        server.routes = shop.routes()
        let_time_pass(hours=6)
        run(server.url)
        on_sale, now = {x.key for x in shop.offers}, keys_by_number()
        assert all(known.setdefault(number, key) == key for number, key in now.items())
        assert len(set(known.values())) == len(known), "a tour has a second address"
        withdrawn = Change.objects.filter(kind="withdrawn").exclude(tour=hidden)
        assert not {known.get(x.tour, "the operator") for x in withdrawn} & {
            *on_sale,
            "the operator",
        }
        names = dict(Tour.objects.values_list("pk", "name"))
        assert names.keys() == now.keys() - {hidden}
        assert all(
            (name == "The curator's name") == (pk == corrected) for pk, name in names.items()
        )
    assert set(now.values()) == on_sale
