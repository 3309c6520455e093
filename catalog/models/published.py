"""What is published, and the record of how it has changed."""

import uuid
from datetime import datetime
from typing import NotRequired, TypedDict

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify

from catalog.models.tours import TourNumber
from classifier.records import Attribution, PlaceRecord, TypeRecord
from crawler.models import Site


def address_slug(name: str) -> str:
    return slugify(name, allow_unicode=True)[:70].strip("-") or "unnamed"


class EntryTags(TypedDict):
    types: list[TypeRecord]
    places: list[PlaceRecord]
    verdict: NotRequired[Attribution]  # of an operator
    corrected: NotRequired[list[str]]  # the fields that a curator has corrected


class PublishingRule(models.Model):
    """The newest row is in force."""

    min_confidence = models.FloatField()  # below it, an unlabelled operator waits for review
    made_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Publish from {self.min_confidence:.0%} confidence"


class Edition(models.Model):
    """One row. Publishers lock it until they commit, so changes become visible in time order."""

    series = models.UUIDField(default=uuid.uuid4)  # a new one makes readers load everything again
    changed_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Edition of {self.changed_at}"


class Place(models.Model):
    """A place that has a page. It keeps its address when its last tour goes."""

    path = models.CharField(primary_key=True, max_length=100)  # "no" or "no/bergen"
    name = models.CharField(max_length=200)
    country = models.CharField(max_length=2, blank=True, db_index=True)
    level = models.CharField(max_length=10)
    lat = models.FloatField()
    lon = models.FloatField()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("catalog:place", args=[self.path])


class Thumbnail(models.Model):
    """A small copy of an operator's picture. It is in the database: workers share no disk."""

    key = models.CharField(primary_key=True, max_length=32)  # a hash of the address
    url = models.TextField()
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)  # since the last answer
    is_ready = models.BooleanField(default=False)
    data = models.BinaryField(default=b"")  # WebP

    def __str__(self) -> str:
        return self.url


class Entry(models.Model):
    """What operators and tours have in common. All of it can be rebuilt."""

    name = models.CharField(max_length=200, db_index=True)
    url = models.TextField("link")
    summary = models.TextField(blank=True)
    language = models.CharField(max_length=3, blank=True)
    types = models.CharField(max_length=600, blank=True)  # slugs between spaces, main one first
    place = models.ForeignKey(Place, models.PROTECT, null=True, related_name="+", db_index=False)
    price = models.FloatField(null=True)  # for an operator, that of its cheapest tour
    currency = models.CharField(max_length=3, blank=True)
    price_per = models.CharField(max_length=6, blank=True)  # a PricePer, or empty if not stated
    duration_minutes = models.PositiveIntegerField(null=True)
    thumbnail = models.ForeignKey(
        Thumbnail, models.DO_NOTHING, null=True, related_name="+", db_constraint=False
    )
    digest = models.CharField(max_length=32)  # of the row and its search terms, to spare a write
    changed_at = models.DateTimeField(default=timezone.now, db_index=True)
    tags = models.JSONField(default=dict)  # EntryTags

    class Meta:
        abstract = True

    @property
    def type_slugs(self) -> list[str]:
        return self.types.split()

    @property
    def thumbnail_url(self) -> str | None:
        if settings.THUMBNAILS and self.thumbnail and self.thumbnail.is_ready:
            return reverse("catalog:thumbnail", args=[self.thumbnail_id])
        return None


class Listing(Entry):
    """A published operator."""

    # Deleting a site withdraws its listing (see apps.py); a cascade would leave no trace of it.
    site = models.OneToOneField(Site, models.DO_NOTHING, primary_key=True, related_name="listing")
    tour_count = models.PositiveIntegerField(default=0)
    contacts = models.JSONField(default=dict)  # a ContactsRecord; not for the public

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("catalog:operator", args=[self.pk, address_slug(self.name)])

    @property
    def key(self) -> int:
        """Search knows operators by negative numbers, and tours by positive ones."""
        return -self.site_id

    @property
    def checked_at(self) -> datetime | None:
        return self.site.crawled_at


class Tour(Entry):
    number = models.OneToOneField(TourNumber, models.DO_NOTHING, primary_key=True)
    listing = models.ForeignKey(Listing, models.DO_NOTHING, related_name="tours")
    picture = models.TextField(blank=True)
    score = models.FloatField(null=True)  # the chance that it is a real tour; null if unknown
    booking_url = models.TextField("booking link", blank=True)
    booking_provider = models.CharField(max_length=60, blank=True)
    meeting_point = models.TextField(blank=True)
    group_size = models.PositiveIntegerField(null=True)
    excerpt = models.TextField(blank=True)  # all of the description that the public sees
    texts = models.JSONField(default=dict)  # description, itinerary, inclusions; not for the public

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("catalog:tour", args=[self.pk, address_slug(self.name)])

    @property
    def key(self) -> int:
        return self.number_id

    @property
    def checked_at(self) -> datetime | None:
        return self.listing.site.crawled_at


class Reason(models.TextChoices):
    """Why an operator or a tour is not in the directory."""

    GONE = "gone", "No longer found on the website"
    DOUBTFUL = "doubtful", "Held back for a curator"
    HIDDEN = "hidden", "Hidden by a curator"
    MERGED = "merged", "Merged into another tour"
    NO_OPERATOR = "no_operator", "The site is not a tour operator"
    CHANGED_HANDS = "changed_hands", "The site has become another"
    COPY = "copy", "The site is a copy or a part of another"
    UNREADABLE = "unreadable", "The site can no longer be read"
    BLOCKED = "blocked", "The site is on the blocklist"
    DELETED = "deleted", "The site was deleted"


class Withdrawal(models.Model):
    """An operator or a tour that was published and is no longer."""

    key = models.BigIntegerField(primary_key=True)
    changed_at = models.DateTimeField(db_index=True)
    reason = models.CharField(max_length=15, choices=Reason, blank=True)
    operator = models.BigIntegerField(null=True)  # the id of its site, which may be deleted
    successor = models.BigIntegerField(null=True)  # the tour that it was merged into

    def __str__(self) -> str:
        return f"Withdrawal of {self.key}"


class Change(models.Model):
    """One line of the change log."""

    class Kind(models.TextChoices):
        NEW = "new"
        REPRICED = "repriced"
        CHANGED = "changed"
        WITHDRAWN = "withdrawn"

    operator = models.BigIntegerField(db_index=True)  # the id of its site, which may be deleted
    tour = models.BigIntegerField(null=True)  # null for a change of the operator itself
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, choices=Kind)
    differences = models.JSONField(default=dict)  # by field, the old value and the new
    reason = models.CharField(max_length=15, choices=Reason, blank=True)
    changed_at = models.DateTimeField("when", db_index=True)

    def __str__(self) -> str:
        return f"{self.name}: {self.kind}"


class Word(models.Model):
    """A word that the directory has used. Misspelt searches are compared with these."""

    text = models.CharField(max_length=40, unique=True)

    def __str__(self) -> str:
        return self.text
