"""Give every page of the demo something to show. All of it is invented."""

from catalog.models import Listing, SuggestedSite
from catalog.thumbnails.store import fetch_missing_if_due
from classifier.labels import set_site_label
from classifier.models import Label
from classifier.training import compare_methods
from crawler.models import Site
from curation.demo.web import SampleWeb
from curation.pipeline.steps import publish_decided
from curation.review.clusters import cluster_sites
from recommender.demo.bookings import load_invented_log
from recommender.evaluation.report import evaluate_recommender
from travelsite.core.work.jobs import Log, start_job

_ORIGIN = "the demo's model-written labels"
_QUICK_RECOMMENDERS = ["popularity", "naive-bayes", "similarity-4"]


def furnish(web: SampleWeb) -> None:
    """Only the first time. The slower parts are jobs, which run once the demo is up."""
    if Label.objects.exists():
        return
    # Enough labels for training to start by itself, and a third of the sites left to review.
    for number, site in enumerate(Site.objects.filter(url__in=web.urls).exclude(page_count=0)):
        if number % 3:
            is_operator, types = web.truth[site.url]
            values = {"is_operator": is_operator, "types": types}
            set_site_label(site.pk, values, None, source=Label.Source.IMPORT, origin=_ORIGIN)
            publish_decided([site.pk])
    unlisted = next(url for url in web.truth if url not in web.urls)
    SuggestedSite.objects.create(url=unlisted, note="An invented suggestion, for the demo.")

    start_job("Invent a booking log", invent_bookings)
    fetch_missing_if_due()
    start_job("Cluster the sites", cluster_sites, scope="all", count=None)
    start_job("Compare the tagging methods", compare_methods)
    start_job("Compare the recommenders", evaluate_recommender, methods=_QUICK_RECOMMENDERS)


def invent_bookings(log: Log) -> None:
    places = Listing.objects.exclude(place=None).order_by("place")
    rows = places.values_list("place__name", "place__lat", "place__lon").distinct()
    load_invented_log(list(rows))
    log("Hotel suggestions now come from an invented log.")
