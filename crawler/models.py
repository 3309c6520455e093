from django.db import models
from django.utils import timezone

from crawler.outcomes import Stage, Status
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
    failing_since = models.DateTimeField(null=True, blank=True)
    requests = models.PositiveIntegerField(default=0)  # in all its crawls
    checked_at = models.DateTimeField("last tried", null=True, blank=True)
    crawled_at = models.DateTimeField("last read", null=True, blank=True)
    next_crawl_at = models.DateTimeField("next crawl", null=True, blank=True, db_index=True)

    home = models.CharField("home page", max_length=MAX_URL_LENGTH, blank=True)  # after any move
    home_key = models.CharField(max_length=MAX_URL_LENGTH, blank=True, db_index=True)
    title = models.CharField(max_length=300, blank=True)
    page_count = models.PositiveSmallIntegerField("pages", default=0)
    # Of the text of its first pages, so reading on does not change it.
    content_hash = models.CharField(max_length=32, blank=True, db_index=True)
    # Of every page's address and HTML. When it changes, the site is to be tagged again.
    source_hash = models.CharField(max_length=32, blank=True)
    complete = models.BooleanField(default=False)  # if not, `reason` says why
    unread_pages = models.PositiveIntegerField(default=0)  # of those that may hold tours
    rendered = models.BooleanField("read in a browser", default=False)
    duplicate_of = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="duplicates"
    )

    class Meta:
        indexes = [models.Index(fields=["status", "reason"], name="site_outcome")]

    def __str__(self) -> str:
        return self.url


class Page(models.Model):
    """An address's last good content, and how its last request went. Each crawl writes it anew."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="pages", db_index=False)
    position = models.PositiveSmallIntegerField()  # in the order read; the home page is first
    url = models.CharField("address", max_length=MAX_URL_LENGTH)
    title = models.CharField(max_length=300, blank=True)
    content_hash = models.CharField(max_length=32)  # of its title and text
    html_hash = models.CharField(max_length=32, blank=True)
    rendered = models.BooleanField(default=False)  # the HTML is what a browser made of it
    seen_at = models.DateTimeField("last read", default=timezone.now)
    problem = models.CharField(max_length=300, blank=True)  # empty if the last request went well
    misses = models.PositiveSmallIntegerField(default=0)  # crawls in a row with a problem
    missed_since = models.DateTimeField(null=True, blank=True)
    etag = models.CharField(max_length=200, blank=True)
    last_modified = models.CharField(max_length=200, blank=True)
    robots_tag = models.TextField(blank=True)
    text = models.TextField()
    links = models.TextField(blank=True)  # one a line: the address, a tab, the anchor text
    html = models.BinaryField()  # UTF-8, gzipped

    class Meta:
        ordering = ["site_id", "position"]
        indexes = [models.Index(fields=["site", "position"], name="page_order")]

    def __str__(self) -> str:
        return self.url


class Reading(models.Model):
    """How far a site has been read since its crawl last began at the home page."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True)
    frontier = models.BinaryField(default=b"")  # its known addresses, and what became of each
    started_at = models.DateTimeField(null=True)
    needs_browser = models.BooleanField(default=False, db_index=True)  # and waits for one
    # What the pipeline has found:
    is_operator = models.BooleanField(null=True)
    tour_pages = models.TextField(blank=True)  # addresses, one a line

    def __str__(self) -> str:
        return f"Reading of site {self.pk}"


class Crawl(Leased):
    """A site that is due for a visit. The row goes together with storing the last one's result."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True)
    host = models.ForeignKey(Host, models.PROTECT)
    is_routine = models.BooleanField(default=False)  # goes after what people asked for
    stage = models.PositiveSmallIntegerField(default=Stage.START.value)
    request_limit = models.PositiveSmallIntegerField(null=True)  # its share of a budget
    due_at = models.DateTimeField(default=timezone.now)
    pauses = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["is_routine", "stage", "due_at", "site"], name="crawl_order")
        ]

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
