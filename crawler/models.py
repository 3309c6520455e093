from django.db import models
from django.utils import timezone

from crawler.outcomes import Status
from crawler.urls.normalize import MAX_URL_LENGTH
from travelsite.core.work.leases import Leased


class Host(Leased):
    """A host name. Its lease keeps two workers off it."""

    name = models.CharField(primary_key=True, max_length=MAX_URL_LENGTH)
    next_request_at = models.FloatField(default=0)  # seconds since 1970

    def __str__(self) -> str:
        return self.name


class Site(models.Model):
    url = models.CharField("address", max_length=MAX_URL_LENGTH)  # as first given, normalised
    key = models.CharField(max_length=MAX_URL_LENGTH, unique=True)  # equal for its other spellings
    found_on = models.CharField(max_length=MAX_URL_LENGTH, blank=True)  # if it was discovered
    is_glimpse = models.BooleanField(default=False)  # a candidate, of which two pages are read
    added_at = models.DateTimeField(default=timezone.now)
    asked_at = models.DateTimeField(null=True, db_index=True)  # when a person last asked for it

    status = models.CharField(
        max_length=12,
        choices=[(status.value, status.replace("_", " ").capitalize()) for status in Status],
        default=Status.WAITING.value,
        db_index=True,
    )
    reason = models.CharField(max_length=300, blank=True)
    failures = models.PositiveSmallIntegerField("failures in a row", default=0)
    requests = models.PositiveIntegerField(default=0)  # in all its crawls
    checked_at = models.DateTimeField("last tried", null=True, blank=True)
    crawled_at = models.DateTimeField("last read", null=True, blank=True)
    next_crawl_at = models.DateTimeField("next crawl", null=True, blank=True, db_index=True)

    home = models.CharField("home page", max_length=MAX_URL_LENGTH, blank=True)  # after any move
    home_key = models.CharField(max_length=MAX_URL_LENGTH, blank=True, db_index=True)
    title = models.CharField(max_length=300, blank=True)
    page_count = models.PositiveSmallIntegerField("pages", default=0)
    content_hash = models.CharField(max_length=32, blank=True, db_index=True)
    duplicate_of = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="duplicates"
    )

    class Meta:
        indexes = [models.Index(fields=["status", "reason"], name="site_outcome")]

    def __str__(self) -> str:
        return self.url


class Page(models.Model):
    site = models.ForeignKey(Site, models.CASCADE, related_name="pages", db_index=False)
    position = models.PositiveSmallIntegerField()  # in the order read; the home page is first
    url = models.CharField("address", max_length=MAX_URL_LENGTH)
    title = models.CharField(max_length=300, blank=True)
    content_hash = models.CharField(max_length=32)
    etag = models.CharField(max_length=200, blank=True)
    last_modified = models.CharField(max_length=200, blank=True)
    robots_tag = models.TextField(blank=True)
    text = models.TextField()
    links = models.TextField(blank=True)  # one a line: the address, a tab, the anchor text
    html = models.BinaryField()  # UTF-8, gzipped

    class Meta:
        ordering = ["site_id", "position"]
        constraints = [models.UniqueConstraint(fields=["site", "position"], name="page_position")]

    def __str__(self) -> str:
        return self.url


class Crawl(Leased):
    """A site that is to be read. The row is deleted together with storing the result."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True)
    host = models.ForeignKey(Host, models.PROTECT)
    is_routine = models.BooleanField(default=False)  # goes after what people asked for
    request_limit = models.PositiveSmallIntegerField(null=True)  # its share of a budget
    due_at = models.DateTimeField(default=timezone.now)
    pauses = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["is_routine", "due_at", "site"], name="crawl_order")]

    def __str__(self) -> str:
        return f"Crawl of site {self.pk}"


class SavedReply(models.Model):
    """What a paused crawl has fetched, so that it goes on without asking again."""

    crawl = models.ForeignKey(Crawl, models.CASCADE, related_name="replies")
    url = models.CharField(max_length=MAX_URL_LENGTH)
    head = models.JSONField()
    body = models.BinaryField()
    fetched_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.url


class Block(models.Model):
    pattern = models.CharField(
        "domain or address",
        max_length=MAX_URL_LENGTH,
        unique=True,
        help_text="A domain covers its subdomains. An address with a folder covers that folder.",
    )
    note = models.CharField(max_length=300, blank=True)
    added_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "blocklist entry"
        verbose_name_plural = "blocklist"

    def __str__(self) -> str:
        return self.pattern
