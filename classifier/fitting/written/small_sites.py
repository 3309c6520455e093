"""Small sites, put together at random from model-written layouts and words."""

import json
import random
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from classifier.documents import Document
from classifier.fitting.labelled_sites import LabelledSite, TrueTour, linked_pages
from classifier.tags import PlaceTag
from travelsite.core.text import fold_words

_HOME = "https://written.example/"
_GROUPS = ("categories", "destinations")
_LANGUAGES = "en en en en en en en en es es fr de it pt ru ja zh".split()


def small_sites(count: int = 600) -> list[LabelledSite]:
    words, layouts = (
        tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))
        for name in ("words.toml", "layouts.toml")
    )
    return [
        _Writer(words[_LANGUAGES[n % len(_LANGUAGES)]], layouts, n).site() for n in range(count)
    ]


class _Writer:
    def __init__(self, words: dict[str, Any], layouts: dict[str, Any], seed: int) -> None:
        self.words, self.layouts, self.seed = words, layouts, seed
        self.random = random.Random(seed)
        self.brand, self.money = self.pick("brands"), self.pick("money")
        self.is_priced, self.is_timed, self.is_bare = map(self.chance, (0.75, 0.5, 0.4))
        self.files: dict[str, str] = {}
        self.menu: dict[str, str] = {}

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def pick(self, key: str) -> str:
        return self.random.choice(str(self.words[key]).split("|"))

    def some(self, choices: Sequence[str], least: int, most: int) -> list[str]:
        return self.random.sample(choices, min(len(choices), self.random.randint(least, most)))

    def site(self) -> LabelledSite:
        tours = self.tours()
        has_none = self.chance(0.06)  # then the best of the rest must not pass for tours
        sections = [self.others() for _ in range(self.random.randint(1, 3) * (not self.is_bare))]
        sections += [x() for x in (self.blog, self.rentals, self.services) if self.chance(0.1)]
        heading = self.brand if self.chance(0.5) else self.pick("slogans")
        intro = f"<h1>{heading}</h1><p>{self.pick('texts')}</p>"
        intro = self.random.choice([intro, f"<h1>{heading}</h1>", ""]) if self.is_bare else intro
        if has_none:
            tours, sections = [], sections or [self.others()]
        elif len(tours) == 1 and not tours[0].url and self.is_priced and self.chance(0.5):
            intro = self.description(tours[0])
        else:
            sections += [self.groups(x, tours) for x in _GROUPS if self.chance(0.1)]
            sections.insert(self.random.randint(0, 1), self.catalogue(tours))
        self.add("", self.pick("slogans"), intro + "".join(sections))
        files = {_HOME + path: self.framed(html).encode() for path, html in self.files.items()}
        document = Document(linked_pages(_HOME, files), _HOME)
        place = PlaceTag("", self.words["country"], 0, 0)
        name = f"written {self.seed}"
        return LabelledSite(name, document, True, (), (place,), tuple(tours), is_written=True)

    def tours(self) -> list[TrueTour]:
        places = self.some(self.words["places"].split("|"), 1, self.random.choice([2, 4, 10]))
        folder = self.random.choice(["", "tours/", None, None, None])
        with_pages = 0 if folder is None else self.random.choice([1, 1, 0.6])
        tours = []
        for number, place in enumerate(places):
            name, other = (self.pick("names").format(place) for _ in range(2))
            url = f"{_HOME}{folder}{self.slug(name, number)}" * self.chance(with_pages)
            price = self.random.randrange(25, 400, 5)
            tours.append(TrueTour(name, (other,) * (bool(url) and self.chance(0.3)), url, price))
        if self.is_priced and len(tours) > 1 and folder is None and self.chance(0.12):
            tiers = self.some(self.words["tiers"].split("|"), 2, 3)
            return [TrueTour(name, price=90 * n) for n, name in enumerate(tiers, 1)]
        if self.is_priced and self.chance(0.05):  # told apart by a number and a price alone
            numbers = range(1, self.random.choice([4, 7, 30]))
            return [TrueTour(f"{tours[0].name} {n}", price=20 + 5 * n) for n in numbers]
        if self.chance(0.15):  # two that differ only in length, price and page
            first = tours[0]
            name = first.name if first.url else f"{first.name} ({self.pick('lengths')})"
            tours.append(TrueTour(name, url=first.url and f"{first.url}-2", price=425))
        return tours

    def catalogue(self, tours: Sequence[TrueTour]) -> str:
        """Write the tours' pages, and return what the home page shows of them."""
        for tour in tours:
            if tour.url:
                others = [x for x in tours if x is not tour][:3] if self.chance(0.3) else []
                related = self.section(self.pick("related"), others, self.is_priced)
                named = replace(tour, name=(tour.name, *tour.other_names)[-1])
                self.add(
                    tour.url.removeprefix(_HOME), named.name, self.description(named) + related
                )
        title = (
            self.pick("lists")
            if self.chance(0.45 if self.is_bare and self.is_priced else 0.9)
            else ""
        )
        if self.chance(0.04):  # the text is drawn by a script, and only the markup is there
            trips = [{"@type": "TouristTrip", "name": x.name, "url": x.url} for x in tours]
            return f"<script type='application/ld+json'>{json.dumps(trips)}</script>"
        if self.chance(0.35):
            label = self.pick("lists")
            self.menu[label] = path = self.random.choice(["tours", "page2", "offers"])
            self.add(path, label, f"<h1>{label}</h1>{self.section('', tours, self.is_priced)}")
            tours = tours[:3] if self.chance(0.4) else []
        return self.section(title, tours, self.is_priced)

    def slug(self, name: str, number: int) -> str:
        return fold_words(name).replace(" ", "-") if name.isascii() else f"p{number}"

    def price(self, thing: TrueTour) -> str:
        return self.money.format(thing.price or self.random.randrange(10, 90))

    def fares(self, thing: TrueTour) -> str:
        first, *others = self.words["fares"].split("|")
        prices = {first: thing, **dict.fromkeys(self.some(others, 1, 2), TrueTour(""))}
        opening, row, closing = self.random.choice(
            [
                ("<table>", "<tr><td>{}<td>{}", "</table>"),
                ("", "<h4>{}</h4><p>{}</p>", ""),
                ("<ul>", "<li>{}: {}", "</ul>"),
            ]
        )
        return opening + "".join(row.format(x, self.price(y)) for x, y in prices.items()) + closing

    def section(
        self, title: str, things: Sequence[TrueTour], is_priced: bool, is_tours: bool = True
    ) -> str:
        if not things:
            return ""
        kind = "priced" if is_priced and self.chance(0.35) else "cards"
        opening, entry, closing = self.random.choice(self.layouts[kind])
        book, more, part, fare = map(self.pick, ("book", "more", "parts", "fares"))
        has_pictures, has_text, has_button = map(
            self.chance, (0.2 if self.is_bare else 0.7, 0.7, 0.5 if is_tours else 0.15)
        )
        columns = self.words["columns"].split("|")
        tiers = self.words["tiers"].split("|")[-2:]
        entries = []
        for number, thing in enumerate(things, 1):
            label = more if thing.url else book if has_button else ""
            linked = f"<a href='{thing.url}'>{thing.name}</a>" if thing.url else thing.name
            entries.append(
                entry.format(
                    name=thing.name if "{button}" in entry or "{link}" in entry else linked,
                    linked=linked,
                    link=thing.url or "#",
                    button=f"<a href='{thing.url or '#book'}'>{label}</a>",
                    picture=f"<img src='/{len(thing.name)}-{thing.price}.jpg'>" * has_pictures,
                    text=self.pick("texts") * (has_text or not is_priced),
                    price=self.price(thing) * is_priced,
                    fares=self.fares(thing),
                    length=self.pick("lengths") * (is_tours and self.is_timed),
                    place=self.pick("places") * is_tours,
                    remark=self.pick("remarks"),
                    item=self.pick("items"),
                    other_item=self.pick("items"),
                    days=self.days("h2") * is_tours,
                    tiers="".join(f"<div><h3>{x}</h3>{self.price(thing)}</div>" for x in tiers),
                    book=book * is_tours,
                    more=more * is_tours,
                    part=part * is_tours,
                    kind=columns[0] * is_tours,
                    fare=fare,
                    number=number,
                )
            )
        header = "<tr><th>" + "<th>".join(columns) if is_tours else ""
        heading = f"<h2>{title}</h2>" if title else ""
        listed = opening.format(header=header, more=more) + "".join(entries) + closing
        return f"<section>{heading}{listed}</section>"

    def description(self, tour: TrueTour) -> str:
        tag = self.random.choice(["h1", "h1", "h1", "h2"])
        html = f"<{tag}>{tour.name}</{tag}><p>{self.pick('texts')}</p>"
        html += f"<p>{self.pick('lengths')}</p>" * self.is_timed
        if self.is_priced:
            html += self.fares(tour) if self.chance(0.3) else f"<p>{self.price(tour)}</p>"
        for part in self.some(self.words["parts"].split("|"), 0, 3):
            html += f"<h2>{part}</h2><p>{self.pick('texts')}</p>"
        if self.chance(0.3):
            html += self.days("h3")
        if self.chance(0.15):
            kind = self.random.choice(["TouristTrip", "Product"])
            trip = json.dumps({"@type": kind, "name": tour.name})
            html += f"<script type='application/ld+json'>{trip}</script>"
        return html + f"<a href='#book'>{self.pick('book')}</a>" * self.chance(0.6)

    def days(self, tag: str) -> str:
        day = self.pick("day")
        return "".join(f"<{tag}>{day.format(n)}</{tag}><p>{self.pick('texts')}</p>" for n in (1, 2))

    def others(self) -> str:
        is_priced = self.chance(0.4)
        listed = self.random.choice(self.words["priced_others" if is_priced else "others"])
        title, *names = listed.split("|")
        things = [TrueTour(name) for name in self.some(names, 2, 4)]
        return self.section(title, things, is_priced, is_tours=False)

    def pages(
        self, listed: str, folder: str, body: Callable[[str], str], is_priced: bool = False
    ) -> str:
        """A page for each of some things that are no tours, and the list that leads to them."""
        title, *names = listed.split("|")
        things = []
        for number, pattern in enumerate(self.some([*names, *names[-1:]], 2, 4)):
            name = pattern.format(self.pick("places"))
            path = f"{folder}/{self.slug(name, number)}"
            self.add(path, name, f"<h1>{name}</h1><p>{self.pick('texts')}</p>{body(name)}")
            things.append(TrueTour(name, url=_HOME + path))
        return self.section(title, things, is_priced, is_tours=False)

    def blog(self) -> str:
        return self.pages(self.words["articles"], self.random.choice(["blog", "p"]), lambda _: "")

    def rentals(self) -> str:
        listed = self.random.choice(self.words["priced_others"][:3])
        offer = f"<p>{self.price(TrueTour(''))}</p><a href='#book'>{self.pick('book')}</a>"
        return self.pages(listed, self.slug(listed.partition("|")[0], 0), lambda _: offer, True)

    def services(self) -> str:
        return self.pages(self.words["services"], "services", lambda _: "")

    def groups(self, kind: str, tours: Sequence[TrueTour]) -> str:
        def some_tours(name: str) -> str:
            return self.section("", self.random.sample(tours, min(len(tours), 3)), self.is_priced)

        return self.pages(self.words[kind], self.random.choice([kind, "tours"]), some_tours)

    def add(self, path: str, title: str, html: str) -> None:
        titles = (title, self.brand) if path else (self.brand, title)
        self.files[path] = (
            f"<title>{' | '.join(titles)}</title>" * (not self.is_bare or self.seed % 2)
            + "\0"
            + html
        )

    def framed(self, html: str) -> str:
        """With the menu and footer, which are known only once every page is."""
        labels = [] if self.is_bare else self.words["menu"].split("|")
        links = dict.fromkeys(labels, "#") | {x: _HOME + path for x, path in self.menu.items()}
        menu = "".join(f"<li><a href='{url}'>{label}</a>" for label, url in links.items())
        footer = "" if self.is_bare else f"<footer><h4>{self.brand}</h4><ul>{menu}</ul></footer>"
        return html.replace("\0", f"<nav><ul>{menu}</ul></nav>") + footer
