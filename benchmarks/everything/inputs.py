"""The files that the commands read, in proportion to the number of sites."""

import json
import random
from typing import Any

from benchmarks.everything.web import Web
from benchmarks.installation import Installation
from benchmarks.recommender import write_searches
from recommender.demo.invented_log import InventedLog

_LABELLED, _WRONG = 4, 0.05  # one site in four has a label; this share of labels is wrong
_LOG_ROWS_A_SITE, _SEARCHES_A_SITE, _CLUSTERS = 100, 10, 100


def write_inputs(product: Installation, web: Web, urls: list[str]) -> None:
    count, chance = web.listed, random.Random(0)
    product.file("sites.txt", urls[:count])

    def label(number: int) -> dict[str, Any]:
        site = chance.choice(web.sites) if chance.random() < _WRONG else web.sites[number]
        town = web.towns[number]
        places = [{"lat": town.lat, "lon": town.lon}] if site.is_operator else []
        return {"is_operator": site.is_operator, "types": site.types, "places": places}

    labels = [{"url": urls[n]} | label(n) for n in range(0, count, _LABELLED)]
    product.file("labels.jsonl", list(map(json.dumps, labels)))
    texts = [{"id": n, "text": f"{x.tagline}. {x.about}"} for n, x in enumerate(web.sites[:count])]
    product.file("texts.jsonl", list(map(json.dumps, texts)))

    log = InventedLog(_LOG_ROWS_A_SITE * count, count, _CLUSTERS).write(product.folder / "log.csv")
    write_searches(log, product.folder / "searches.csv", _SEARCHES_A_SITE * count)
    mistake = InventedLog(count, count, _CLUSTERS, seed=1).write(product.folder / "mistake.csv")
    for file in log, mistake:
        with file.open("a") as rows:
            rows.write("a,broken,row\n" * (count // 10))
    destinations = [f'{n},"{x.name}",{x.lat},{x.lon}' for n, x in enumerate(web.towns[:count])]
    product.file("destinations.csv", ["srch_destination_id,name,latitude,longitude", *destinations])
    clusters = [f"{n},Cluster {n},Example House {n}" for n in range(_CLUSTERS)]
    product.file("clusters.csv", ["hotel_cluster,name,hotels", *clusters])
