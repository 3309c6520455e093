"""The rows that the requests are about."""

import random
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile

from benchmarks.catalog import Generator
from benchmarks.installation import Installation
from catalog import corrections
from catalog.models import Act, Listing, SuggestedSite, Thumbnail, Tour
from catalog.place_chooser import place_line
from classifier.models import Label
from classifier.taggers import versions
from crawler.models import Block, Page, Site
from curation.audits.samples import draw_audit
from curation.models import Cluster
from curation.review.copies import undecided_copies
from curation.tours import audits as tour_audits
from recommender.models import BookingImport, Destination

_RARE = 50  # one site in so many is suggested, blocked or corrected


class Subjects:
    def __init__(self, product: Installation, generator: Generator, user: Any) -> None:
        self._generator, self._chance = generator, random.Random(0)
        self._labels_file = (product.folder / "labels.jsonl").read_bytes()
        self._urls = list(Site.objects.order_by("pk").values_list("url", flat=True))
        self._furnish(user)
        labels = Label.objects.filter(revision=1, site__page_count__gt=0)
        self._choices: dict[str, list[Any]] = {
            "tour": list(Tour.objects.only("name")),
            "operator": list(Listing.objects.exclude(place=None).only("name", "place", "tags")),
            "label": list(labels.values_list("pk", "site")),
        }
        keys = {
            "page": Page.objects.all(),
            "cluster": Cluster.objects.all(),
            "copy": undecided_copies(),
            "suggestion": SuggestedSite.objects.all(),
            "thumbnail": Thumbnail.objects.filter(
                is_ready=True, pk__in=Tour.objects.values("thumbnail")
            ),
            "version": versions(),
            "log": BookingImport.objects.filter(status=BookingImport.Status.COMPLETE),
            "act": Act.objects.filter(origin=""),
            "audited": Tour.objects.filter(pk__in=self._tour_audit.items.values("number")),
        } | {x._meta.db_table: x._default_manager.all() for x in admin.site._registry}
        self._keys = {name: list(x.values_list("pk", flat=True)) for name, x in keys.items()}
        self._destinations = list(Destination.objects.values_list("key", "name"))

    def restart(self) -> None:
        """Both sizes then get the same searches."""
        self._generator.chance.seed(2)

    def draw(self) -> dict[str, Any]:
        """Others each time, so that no cache flatters a page."""
        choose = self._chance.choice
        tour, operator, (label, site) = map(choose, self._choices.values())
        destination, town = choose(self._destinations)
        return {name: choose(keys) for name, keys in self._keys.items() if keys} | {
            "criteria": urlencode(self._generator.criteria()),
            "type": self._generator.chance.choice(self._generator.models).types[0],
            "text": self._generator.chance.choice(self._generator.models).about,
            "tour": tour.pk,
            "tour_path": tour.get_absolute_url().removeprefix("/tours/"),
            "operator": operator.pk,
            "operator_path": operator.get_absolute_url().removeprefix("/operators/"),
            "place": operator.place_id,
            # A town's bare name would be refused if it has a namesake.
            "place_line": place_line(operator.tags["places"][0]),
            "label": label,
            "site": site,
            "address": choose(self._urls).split("/")[2],
            "url": choose(self._urls) + "new/",
            "urls": self._urls[:100],
            "list": "\n".join(self._urls),
            "labels_file": SimpleUploadedFile("again.jsonl", self._labels_file),
            "deep_page": len(self._urls) // 100,
            "destination": destination,
            "town": town,
            "audit": self._audit.pk,
            "tour_audit": self._tour_audit.pk,
        }

    def _furnish(self, user: Any) -> None:
        self._audit = draw_audit("published", 100, user)
        self._tour_audit = tour_audits.draw_audit(100, user)
        rare = self._urls[::_RARE]
        SuggestedSite.objects.bulk_create(SuggestedSite(url=url) for url in rare)
        Block.objects.bulk_create(Block(pattern=f"blocked-{n}.example") for n in range(len(rare)))
        for tour in Tour.objects.all()[: len(rare)]:
            corrections.correct(tour.pk, {"name": f"{tour.name}, corrected"}, user)
