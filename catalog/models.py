"""What is published, and the few things that must outlast it: addresses and corrections."""

import hashlib
import secrets
import uuid
from datetime import datetime
from typing import NotRequired, TypedDict

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify

from classifier.records import (
    Attribution,
    PlaceRecord,
    TypeRecord,
)
from crawler.models import Site
from crawler.urls.normalize import MAX_URL_LENGTH


def address_slug(name: str) -> str:
    return slugify(name, allow_unicode=True)[:70].strip("-") or "unnamed"


class EntryTags(TypedDict):
    types: list[TypeRecord]
    places: list[PlaceRecord]
    verdict: NotRequired[Attribution]  # of an operator
    corrected: NotRequired[list[str]]  # of a tour: the fields that a curator has corrected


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
    duration_minutes = models.PositiveIntegerField(null=True)
    thumbnail = models.ForeignKey(
        Thumbnail, models.DO_NOTHING, null=True, related_name="+", db_constraint=False
    )
    digest = models.CharField(max_length=32)  # of what is published, to tell a change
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


class TourNumber(models.Model):
    """Gives a tour the same number, and so the same address, whenever it is found again."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)  # as last found, before any correction
    url = models.TextField()

    def __str__(self) -> str:
        return self.name


class Tour(Entry):
    number = models.OneToOneField(TourNumber, models.DO_NOTHING, primary_key=True)
    listing = models.ForeignKey(Listing, models.DO_NOTHING, related_name="tours")
    picture = models.TextField(blank=True)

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


class Withdrawal(models.Model):
    """An operator or a tour that was published and is no longer."""

    key = models.BigIntegerField(primary_key=True)
    changed_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Withdrawal of {self.key}"


class Word(models.Model):
    """A word that the directory has used. Misspelt searches are compared with these."""

    text = models.CharField(max_length=40, unique=True)

    def __str__(self) -> str:
        return self.text


class TourCorrection(models.Model):
    """What a curator says of a tour. No crawl and no rebuild writes here."""

    number = models.OneToOneField(
        TourNumber, models.CASCADE, primary_key=True, related_name="correction", verbose_name="tour"
    )
    is_hidden = models.BooleanField("hidden", default=False)
    changes = models.JSONField(default=dict, blank=True)  # a partial TourRecord
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    made_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Correction of {self.number}"


class SuggestedSite(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting"
        ACCEPTED = "accepted"
        REJECTED = "rejected"

    url = models.CharField("address", max_length=MAX_URL_LENGTH)
    note = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING, db_index=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True, editable=False)
    sender = models.CharField(max_length=32, blank=True, editable=False)  # a keyed hash, no address

    def __str__(self) -> str:
        return self.url


class ApiToken(models.Model):
    """Only a hash is kept: the token is shown once, when it is made."""

    name = models.CharField(max_length=100, help_text="Who or what uses it.")
    is_active = models.BooleanField("active", default=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    used_on = models.DateField("last used", null=True, editable=False)

    class Meta:
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name

    def issue(self) -> str:
        """Save with a new secret, and return that."""
        secret = secrets.token_urlsafe(32)
        self.digest = self.digest_of(secret)
        self.save()
        return secret

    @staticmethod
    def digest_of(secret: str) -> str:
        return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
