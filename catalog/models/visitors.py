"""What people and programs outside hold or send: API tokens and suggested sites."""

import hashlib
import secrets

from django.db import models
from django.utils import timezone

from crawler.urls.normalize import MAX_URL_LENGTH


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

    class Scope(models.TextChoices):
        SUBMIT = "submit", "Submit sites"
        TAG = "tag", "Tag texts"
        DETAILS = "details", "Read tours' full descriptions, itineraries and inclusions"
        CONTACTS = "contacts", "Read operators' contacts"
        CHANGES = "changes", "Read the change log"
        STAYS = "stays", "Read hotel suggestions that rest on one person's bookings"

    name = models.CharField(max_length=100, help_text="Who or what uses it.")
    scopes = models.JSONField(default=list)
    is_active = models.BooleanField("active", default=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    # Of the form that made it, so that sending the form again makes no second one.
    form_key = models.UUIDField(null=True, unique=True, editable=False)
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
