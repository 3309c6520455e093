from django.conf import settings
from django.db import models
from django.db.models import Q

from crawler.models import Site
from travelsite.core.models import StoredModel


class TourType(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=80)
    description = models.TextField(
        help_text="What tours of this type do, in the words that operators use. "
        "The tagger reads it."
    )
    # Slugs that were renamed to this one or merged into it. Labels that carry them still count.
    formerly = models.JSONField(default=list, editable=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Statement(models.Model):
    """What a person says of a site or a text. Null or an empty list says nothing."""

    class Source(models.TextChoices):
        CURATOR = "curator"
        BULK = "bulk"
        IMPORT = "import"

    is_operator = models.BooleanField("tour operator", null=True, blank=True)
    types = models.JSONField(default=list, blank=True)  # slugs, main one first
    places = models.JSONField(default=list, blank=True)  # name, country, lat, lon and level of each
    less_trusted = models.JSONField(default=list, blank=True)  # names of the three fields above
    source = models.CharField(max_length=10, choices=Source, default=Source.CURATOR)
    sources = models.JSONField(default=dict, blank=True)  # by field, where it may not be `source`
    origin = models.CharField(max_length=200, blank=True)  # such as the name of an imported file
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    content_hash = models.CharField(max_length=32, blank=True)  # of the site as it was then
    revision = models.PositiveIntegerField(default=0)
    made_at = models.DateTimeField(db_index=True)

    class Meta:
        abstract = True


class Label(Statement):
    """The current label. No crawl and no training writes here."""

    site = models.OneToOneField(Site, models.CASCADE, null=True, blank=True, related_name="label")
    text = models.TextField(blank=True)
    text_hash = models.CharField(max_length=32, blank=True, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["text_hash"], condition=Q(site=None), name="one_label_a_text"
            )
        ]

    def __str__(self) -> str:
        return str(self.site or self.text[:60])


class LabelRevision(Statement):
    """A label as it stood after one change."""

    label = models.ForeignKey(Label, models.CASCADE, related_name="history")

    class Meta:
        ordering = ["-revision"]
        constraints = [models.UniqueConstraint(fields=["label", "revision"], name="label_revision")]

    def __str__(self) -> str:
        return f"Revision {self.revision}"


class Prediction(models.Model):
    """What the tagger made of a site's pages. The JSON fields hold classifier.records."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True, related_name="prediction")
    is_operator = models.BooleanField()
    confidence = models.FloatField(db_index=True)
    evidence = models.JSONField(null=True)
    types = models.JSONField(default=list)
    places = models.JSONField(default=list)
    name = models.CharField(max_length=200, blank=True)
    summary = models.TextField(blank=True)
    language = models.CharField(max_length=3, blank=True)
    contacts = models.JSONField(default=dict)
    portrait = models.JSONField(default=dict)
    looked_for_tours = models.BooleanField(default=True)  # not if it is surely no operator
    # A label's `content_hash`, if the site that it was about has since become another.
    outlived_hash = models.CharField(max_length=32, null=True, db_index=True)  # noqa: DJ001

    # What it was made from. It is stale when one of these differs from the present.
    source_hash = models.CharField(max_length=32, blank=True)
    label_revision = models.PositiveIntegerField(default=0)
    code_hash = models.CharField(max_length=32, blank=True)  # of the code and the knowledge
    model_hash = models.CharField(max_length=32, blank=True)  # of the version and the tour types
    version = models.ForeignKey(StoredModel, models.SET_NULL, null=True)  # null: built-in knowledge
    made_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Prediction for site {self.pk}"


class FailedPrediction(models.Model):
    """A site that could not be tagged. It is tried again later, or when an input changes."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True, related_name="+")
    code_hash = models.CharField(max_length=32)
    model_hash = models.CharField(max_length=32)
    failed_at = models.DateTimeField()
    retry_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Failed prediction for site {self.pk}"


class LabelledContent(models.Model):
    """What a site was like when it was labelled. Labels name it by `content_hash`."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="+", db_index=False)
    content_hash = models.CharField(max_length=32, blank=True)
    portrait = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["site", "content_hash"], name="one_labelled_content")
        ]

    def __str__(self) -> str:
        return f"Labelled content of site {self.site_id}"
