"""Discovery against breadth-first order, on a generated web where one site in ten is an operator.

python -m benchmarks.discovery --help
"""

import argparse
import json
import random
import sys
from dataclasses import dataclass
from functools import partial
from itertools import islice

from benchmarks.generated_web import serve
from benchmarks.installation import installation
from benchmarks.measures import measure

_SITES = 3000
_LINKS = 10  # from each site; the directory has ten times as many
# How often an operator's link leads to another operator. For any other site it is one in ten.
_OPERATOR_TO_OPERATOR = 0.25
_MISLEADING_SHARE = 0.1  # of links to other sites

_TELLING = ["Kayak tours", "Day trips", "Whale safaris", "Mountain guides", "Excursiones", "Heli"]
_MISLEADING = ["Tour de France results", "Trip insurance", "Adventure novels", "Travel adapters"]
_PLAIN = ["Website", "Our friends", "Visit", "Partner", "Berg & Sons", "Blue Door", "Read more"]
_TRADES = {
    "Hotel": "Our hotel has forty rooms and suites. Check-in is at two and breakfast is included.",
    "Law firm": "Our attorneys give legal advice on contracts, litigation and family law.",
    "Restaurant": "Reserve a table at our restaurant and see the dinner menu and opening hours.",
    "Software": "Our software platform has an API, a dashboard and a free trial for your team.",
}
_OFFER = "We run small-group guided kayak tours around Bergen. Book your tour: from €60 per person."


@dataclass
class Web:
    seed: int
    telling_share: float  # of links to an operator, whose text gives that away

    def page(self, site: int, path: str, urls: list[str]) -> str | None:
        if path != "/" and not path.startswith("/page"):
            return None
        trade = list(_TRADES)[site % len(_TRADES)]
        title, text = ("Kayak tours", _OFFER) if _is_operator(site) else (trade, _TRADES[trade])
        menu = "".join(f'<a href="/page{n}">Page {n}</a> ' for n in range(8))
        links = "".join(
            f'<li><a href="{urls[to]}">{anchor}</a>' for to, anchor in self._links(site)
        )
        return (
            f"<title>{title} {site}{path}</title><p>{text}<p>{menu}{links if path == '/' else ''}"
        )

    def _links(self, site: int) -> list[tuple[int, str]]:
        chance, links = random.Random(f"{self.seed} {site}"), []
        for _ in range(_LINKS if site else 10 * _LINKS):
            to_operator = chance.random() < (_OPERATOR_TO_OPERATOR if _is_operator(site) else 0.1)
            target = chance.randrange(_SITES)
            while _is_operator(target) != to_operator:
                target = chance.randrange(_SITES)
            telling = chance.random() < (self.telling_share if to_operator else _MISLEADING_SHARE)
            # As many other sites as operators are named for their trade.
            if not to_operator and not telling and chance.random() < self.telling_share:
                links.append((target, list(_TRADES)[target % len(_TRADES)]))
            else:
                anchors = (_TELLING if to_operator else _MISLEADING) if telling else _PLAIN
                links.append((target, chance.choice(anchors)))
        return links


def _is_operator(site: int) -> bool:
    return site % 10 == 5


def _discover_breadth_first(start: str, budget: int) -> None:
    """The product's discovery with nothing changed but the order."""
    import django

    django.setup()
    from curation.discovery.explorer import Discovery
    from curation.discovery.leads import Lead, Leads

    class FirstComeFirstTried(Leads):
        def take(self, count: int) -> dict[str, Lead]:
            return {key: self._waiting.pop(key) for key in list(islice(self._waiting, count))}

    say = partial(print, file=sys.stderr)
    print(json.dumps(Discovery(say, budget, FirstComeFirstTried()).run([start])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--budget", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--telling", type=float, default=0.5, help="share of telling link texts")
    parser.add_argument("--breadth-first-from", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.breadth_first_from:
        _discover_breadth_first(options.breadth_first_from, options.budget)
        return
    with serve(_SITES, Web(options.seed, options.telling).page, latency=0) as urls:
        operators = {url for site, url in enumerate(urls) if _is_operator(site)}
        for order in ("most promising first", "breadth-first"):
            with installation(
                TOURSCOUT_CRAWL_DELAY="0", DJANGO_SETTINGS_MODULE="travelsite.settings"
            ) as product:
                if order == "breadth-first":
                    words = ("--breadth-first-from", urls[0], "--budget", options.budget)
                    run = measure(sys.executable, "-m", __spec__.name, *words, env=product.env)
                else:
                    run = product.run("discover", urls[0], "--budget", options.budget)
            result = json.loads(run.output)
            found = len(operators.intersection(result["operators"]))
            print(f"{order:<22}{found:>4} operators in {result['fetches']:,} fetches", flush=True)


if __name__ == "__main__":
    main()
