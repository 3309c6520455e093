from typing import Any

from django.db import models
from django.db.models import Q

from recommender.ingest.values import LONGEST_ID, LONGEST_NAME
from recommender.names import cluster_title, destination_title
from travelsite.core.models import StoredModel
from travelsite.core.text import fold_words
from travelsite.core.work.leases import Leased

LINES_PER_IMPORT = 1 << 32


class BookingImport(Leased):
    """One imported log. Its bookings are written in chunks and count only once it is complete."""

    class Status(models.TextChoices):
        IMPORTING = "importing"
        COMPLETE = "complete"
        UNDONE = "undone"

    name = models.TextField("file")
    content_hash = models.CharField(max_length=64)
    status = models.CharField(max_length=10, choices=Status, default=Status.IMPORTING)
    imported = models.PositiveBigIntegerField(default=0)
    rejected = models.PositiveBigIntegerField(default=0)
    repeated = models.PositiveBigIntegerField(default=0)  # rows that another import brought
    is_compared = models.BooleanField(default=False)  # whether its repeats are marked
    columns = models.JSONField(default=list)  # the names of those in which it has values
    is_invented = models.BooleanField("invented", default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "booking log"
        permissions = [("train_recommender", "Can train the recommender")]
        constraints = [
            models.UniqueConstraint(
                fields=["content_hash"], condition=Q(status="complete"), name="a_log_counts_once"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def first_key(self) -> int:
        return self.pk * LINES_PER_IMPORT

    @property
    def rows(self) -> int:
        return self.imported + self.repeated

    @property
    def is_undoable(self) -> bool:
        """Also if an undo failed half-way."""
        is_half_undone = self.status == self.Status.UNDONE and self.bookings().exists()
        return self.status == self.Status.COMPLETE or is_half_undone

    def bookings(self) -> models.QuerySet["Booking"]:
        end = self.first_key + LINES_PER_IMPORT
        return Booking.with_unfinished.filter(pk__gte=self.first_key, pk__lt=end)

    def booking_keys(self) -> range:
        """The primary keys among which this import's bookings lie."""
        last = self.bookings().order_by("-pk").values_list("pk", flat=True).first()
        return range(self.first_key, last + 1) if last else range(0)


class CompleteBookings(models.Manager["Booking"]):
    def get_queryset(self) -> models.QuerySet["Booking"]:
        complete = super().get_queryset().filter(source__status=BookingImport.Status.COMPLETE)
        return complete.filter(is_repeat=None)


def _id() -> "models.CharField[str, str]":
    return models.CharField(max_length=LONGEST_ID, blank=True)


def _detail() -> "models.CharField[str | None, str | None]":
    """Null, so that a log without the column spends neither time nor space on it."""
    return models.CharField(max_length=LONGEST_ID, null=True)


class Booking(models.Model):
    """A booking or a click, under the names in `recommender.columns`.

    The key is the import's `first_key` plus the line in its file. An import is thus one range of
    keys, and the table needs no second index, which would slow down loading.
    """

    id = models.BigAutoField(primary_key=True)  # on SQLite, only this type is the row id itself
    source = models.ForeignKey(
        BookingImport, models.DO_NOTHING, db_index=False, db_constraint=False, related_name="+"
    )
    date_time = models.DateTimeField(null=True)
    srch_ci = models.DateField(null=True)
    srch_co = models.DateField(null=True)
    srch_adults_cnt = models.SmallIntegerField(null=True)
    srch_children_cnt = models.SmallIntegerField(null=True)
    srch_rm_cnt = models.SmallIntegerField(null=True)
    is_mobile = models.BooleanField(null=True)
    is_package = models.BooleanField(null=True)
    is_booking = models.BooleanField(null=True)
    user_id = _id()
    site_name = _id()
    posa_continent = _id()
    user_location_country = _id()
    user_location_region = _id()
    user_location_city = _id()
    channel = _id()
    srch_destination_id = _id()
    srch_destination_type_id = _id()
    hotel_continent = _id()
    hotel_country = _id()
    hotel_market = _id()
    hotel_cluster = _id()
    hotel = _detail()
    hotel_location = _detail()
    hotel_stars = models.FloatField(null=True)
    hotel_km_to_centre = models.FloatField(null=True)
    hotel_latitude = models.FloatField(null=True)
    hotel_longitude = models.FloatField(null=True)
    price_per_night = models.FloatField(null=True)
    total_price = models.FloatField(null=True)
    currency = _detail()
    booking_reference = _detail()
    is_repeat = models.BooleanField(null=True)  # true while another import's row counts instead

    objects = CompleteBookings()
    with_unfinished = models.Manager["Booking"]()

    def __str__(self) -> str:
        return f"line {self.pk % LINES_PER_IMPORT} of import {self.source_id}"


class RejectedRow(models.Model):
    source = models.ForeignKey(BookingImport, models.CASCADE, related_name="rejected_rows")
    line = models.PositiveBigIntegerField()
    cause = models.TextField()

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"


class Destination(models.Model):
    key = models.CharField("name or id in the log", max_length=LONGEST_ID + 10, unique=True)
    name = models.CharField(max_length=LONGEST_NAME, blank=True)
    folded_name = models.TextField(editable=False)
    latitude = models.FloatField(null=True, blank=True, db_index=True)
    longitude = models.FloatField(null=True, blank=True)
    features = models.BinaryField(null=True)  # 32-bit floats
    feature_names = models.TextField(default="", editable=False)  # theirs, a space apart
    is_invented = models.BooleanField("invented", default=False, editable=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(latitude__isnull=True, longitude__isnull=True)
                | Q(latitude__isnull=False, longitude__isnull=False)
                & Q(latitude__range=(-90, 90), longitude__range=(-180, 180)),
                name="destination_is_on_earth",
                violation_error_message="Give a latitude (±90) and a longitude (±180), or neither.",
            )
        ]

    def __str__(self) -> str:
        return self.name or destination_title(self.key)

    def save(self, *args: Any, **options: Any) -> None:
        self.folded_name = fold_words(self.name)
        super().save(*args, **options)


class HotelCluster(models.Model):
    key = models.CharField("id in the log", max_length=LONGEST_ID, unique=True)
    name = models.CharField(max_length=LONGEST_NAME, blank=True)
    hotels = models.TextField(
        blank=True, help_text="One on each line. They are shown as examples, in any destination."
    )
    local_hotels = models.JSONField(default=dict, editable=False)  # by folded destination

    def __str__(self) -> str:
        return self.name or cluster_title(self.key)

    def examples(self) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, self.hotels.splitlines())))

    def hotels_in(self, destination: str) -> list[str]:
        return list(self.local_hotels.get(fold_words(destination), ()))


class Suggestion(models.Model):
    """One destination's public answers. They are served while their model version is active."""

    version = models.ForeignKey(StoredModel, models.CASCADE, db_index=False, related_name="+")
    destination = models.CharField(max_length=LONGEST_ID + 10)  # empty for any other
    travellers = models.PositiveIntegerField()  # 0 below the privacy floor
    picks = models.JSONField()  # the fields of a Pick for each cluster that is suggested
    rankings = models.JSONField()  # for each of TYPICAL_TRIPS, positions in `picks`
    folded_name = models.TextField(default="")  # empty if the log has a mere id for it
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "destination"], name="one_suggestion")
        ]
        indexes = [
            models.Index(fields=["version", "travellers"]),
            models.Index(fields=["version", "latitude"]),
        ]

    def __str__(self) -> str:
        return f"Suggestions for {self.destination or 'anywhere'}"


class Evaluation(models.Model):
    """A comparison of methods, with the data behind the paper's figures."""

    split = models.CharField(max_length=10)
    trained_rows = models.PositiveBigIntegerField()
    tested_bookings = models.PositiveIntegerField()
    is_invented = models.BooleanField("invented data", default=False)
    results = models.JSONField()
    figures = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Comparison {self.pk}"
