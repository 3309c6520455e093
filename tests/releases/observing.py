"""What an installation shows of all that people have entered or trained."""

import io
import json
from datetime import date

from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from catalog.models import ApiToken, SuggestedSite, TourCorrection
from classifier.documents import Document
from classifier.predictions import stored_documents
from classifier.taggers import active_tagger
from classifier.tour_types import TourTypes
from crawler.models import Block, Site
from curation.models import Audit, Guidance
from recommender.models import Booking
from recommender.suggestions import Search, suggest, suggest_for_user

# Only a tagger that has learned from the labels knows these words.
CODE_WORDS = {"Zorvex": "golf", "Quilpat": "air"}
_TRIP = Search(date(2027, 7, 1), date(2027, 7, 4))


def _printed(*words):
    output = io.StringIO()
    call_command(*words, stdout=output, stderr=io.StringIO())
    return [json.loads(line) for line in output.getvalue().splitlines()]


def _stays(answer):
    return {"clusters": [x.name for x in answer.stays], "personalised": answer.personalised}


def observe():
    labels = _printed("export_labels")  # like every command, it first upgrades an older home
    tags = active_tagger().tag([Document.from_text(word) for word in CODE_WORDS])
    documents = stored_documents(list(Site.objects.values_list("pk", flat=True)))
    booking = Booking.objects.order_by("pk").first()
    destination = booking.srch_destination_id
    found = Client(SERVER_NAME="localhost").get("/api/v1/search", {"q": "midnight"}).json()
    seen = {
        "labels": labels,
        "pages": [[x["url"], x["text"]] for x in _printed("export_pages")],
        "html": [x.html.decode() for pk in sorted(documents) for x in documents[pk].pages],
        "tours": [[x["id"], x["name"], x["price"]] for x in _printed("export_tours")],
        "found": sorted(x["name"] for x in found["results"]),
        "corrections": [
            {"changes": x.changes, "is_hidden": x.verdict == "hidden"}
            for x in TourCorrection.objects.order_by("pk")
        ],
        "types": [kind.name for kind in TourTypes().definitions if kind.slug == "kite-flying"],
        "taggers": _printed("tagger_versions", "--json"),
        "learned": [x.types[0].slug for x in tags],
        "bookings": Booking.objects.count(),
        "stays": _stays(suggest(destination, _TRIP)),
        "personal stays": _stays(suggest_for_user(booking.user_id, destination, _TRIP)),
        "users": list(User.objects.values("username", "is_staff")),
        "tokens": list(ApiToken.objects.values("name", "digest")),
        "blocked": list(Block.objects.values("pattern", "note")),
        "suggested": list(SuggestedSite.objects.values("url", "note")),
        "guidance": list(Guidance.objects.values("text", "author__username")),
        "audits": list(Audit.objects.order_by("items").values("scope", "items__operator_right")),
    }
    return json.loads(json.dumps(seen))
