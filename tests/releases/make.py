"""Keep a small home of this release, which every later one must open. All in it is invented.

Run once for each release: python -m tests.releases.make
"""

import gzip
import json
import os
from pathlib import Path

import django

os.environ |= {"DJANGO_SETTINGS_MODULE": "tests.settings", "DATABASE_URL": "", "REDIS_URL": ""}
django.setup()

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection

from catalog.corrections import add_tour, correct, correct_operator, merge, set_hidden
from catalog.models import ApiToken, SuggestedSite, Tour
from classifier.models import TourType
from crawler.models import Block, Site
from crawler.sites import add_sites
from curation.audits.samples import draw_audit, record_check
from curation.models import Audit, Guidance
from curation.pipeline import steps
from curation.pipeline.tagger_versions import train_and_retag
from curation.review.label_files import import_label_file
from curation.review.labels import label_site
from recommender.demo.invented_log import InventedLog
from recommender.ingest.imports import import_bookings
from recommender.serve.jobs import train_recommender
from tests.classifier.labelled_texts import json_lines, label_rows
from tests.curation.operators import kayak_operator, law_firm
from tests.releases.observing import CODE_WORDS, observe
from tests.web import Website
from travelsite import __version__


def crawl():
    websites = [Website(x) for x in (kayak_operator(), kayak_operator("Isle Kayaks"), law_firm())]
    add_sites(x.url for x in websites)
    steps.crawl_due_sites()
    steps.tag_due_sites()


def curate():
    curator = User.objects.create_user("curator", is_staff=True)  # with no usable password
    TourType.objects.create(slug="kite-flying", name="Kite flying", description="Flying kites.")
    audit = draw_audit(Audit.Scope.PUBLISHED, 2, curator)
    first, _, last = Site.objects.order_by("pk").values_list("pk", flat=True)
    label_site(first, {"is_operator": True, "types": ["sailing"]}, curator, 0)
    record_check(audit, label_site(first, {"types": ["water", "kite-flying"]}, curator, 1))
    label_site(last, {"is_operator": False}, curator, 0)
    corrected, hidden = Tour.objects.order_by("pk").values_list("pk", flat=True)[:2]
    correct(corrected, {"name": "Midnight paddle to Øygarden", "price": 950}, curator)
    set_hidden([hidden], True, curator)
    repeat, kept = Tour.objects.order_by("-pk").values_list("pk", flat=True)[:2]
    merge(repeat, kept, curator)
    added = {"name": "Winter paddle", "url": Site.objects.get(pk=first).url + "winter"}
    add_tour(first, added, curator)
    correct_operator(first, "Fjord Paddlers AS", "", curator)
    Guidance.objects.create(text="A rental shop is no operator.", author=curator)
    Block.objects.create(pattern="spam.example", note="Asked not to be listed.")
    SuggestedSite.objects.create(url="https://suggested.example/", note="Walks in the hills.")
    ApiToken(name="Shop", scopes=["submit", "tag", "stays"]).issue()  # the secret is thrown away


def train():
    kinds = [(None, (slug,), (), f"{word} outings") for word, slug in CODE_WORDS.items()]
    import_label_file(json_lines(settings.HOME / "labels.jsonl", label_rows(60, kinds)))
    assert train_and_retag(print)["outcome"] == "activated"
    steps.tag_due_sites()
    log = InventedLog(600, destinations=3, clusters=8, booking_share=0.25)
    import_bookings(log.write(settings.HOME / "log.csv"), name="bookings.csv", invented=True)
    train_recommender(print)


def keep(folder):
    folder.mkdir()  # a released home is never made again
    seen = observe()
    (folder / "seen.json").write_text(json.dumps(seen, ensure_ascii=False) + "\n")
    call_command("backup", folder / "backup.zip")
    connection.cursor().execute("VACUUM INTO %s", [str(copy := settings.HOME / "copy")])
    (folder / "tourscout.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes()))


call_command("migrate", verbosity=0)
crawl()
curate()
train()
keep(Path(__file__).parent / __version__)
