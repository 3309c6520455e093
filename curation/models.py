from django.conf import settings
from django.db import models
from django.utils import timezone

from crawler.models import Site
from travelsite.core.work.leases import Leased


class Tagging(Leased):
    """A site that is to be tagged and published. The row is deleted together with doing so."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True)
    is_routine = models.BooleanField(default=False)  # goes after sites with new content

    class Meta:
        indexes = [models.Index(fields=["is_routine", "site"], name="tagging_order")]

    def __str__(self) -> str:
        return f"Tagging of site {self.pk}"


class Digest(models.Model):
    """The part of a prediction that queues and filters need, in a row small enough to scan."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True, related_name="digest")
    is_operator = models.BooleanField()
    confidence = models.FloatField()
    is_copy = models.BooleanField(default=False)
    doubt = models.FloatField(db_index=True)  # see review/order.py
    types = models.JSONField(default=list)  # slugs, main one first
    text = models.TextField(blank=True)  # name, summary, title and places, in lower case

    class Meta:
        # The dashboard counts operators by type from it alone.
        indexes = [
            models.Index(
                fields=["types", "site"],
                condition=models.Q(is_operator=True),
                name="operator_types",
            )
        ]

    def __str__(self) -> str:
        return f"Digest of site {self.pk}"


class Handout(models.Model):
    """A site on one curator's screen, which no other is given meanwhile."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True, related_name="+")
    curator = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"Handout of site {self.pk}"


class Skip(models.Model):
    """A site that one curator does not want to see for a while."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="+")
    curator = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"Skip of site {self.site_id}"


class Dispute(models.Model):
    """A label that a model trained without it contradicts. It lapses when the label is revised."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True, related_name="+")
    revision = models.PositiveIntegerField()
    strength = models.FloatField()
    claim = models.CharField(max_length=200)  # what the model says instead

    def __str__(self) -> str:
        return self.claim


class Record(models.Model):
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    made_at = models.DateTimeField("when", default=timezone.now, editable=False)

    class Meta:
        abstract = True


class CopyVerdict(Record):
    """Whether a site that was flagged as a duplicate is one. It outlasts recrawls."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True, related_name="+")
    is_copy = models.BooleanField()

    def __str__(self) -> str:
        return "A duplicate" if self.is_copy else "A site of its own"


class Guidance(Record):
    """What the review screen tells curators. The newest row is in force."""

    text = models.TextField()

    def __str__(self) -> str:
        return f"Guidance {self.pk}"


class BulkChange(Record):
    title = models.CharField("sites", max_length=200)
    values = models.JSONField()
    is_trusted = models.BooleanField(default=True)
    undone_at = models.DateTimeField("undone", null=True)

    def __str__(self) -> str:
        return f"Bulk change {self.pk}"


class BulkItem(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        LABELLED = "labelled"
        SPARED = "left as they were"
        UNDONE = "undone"
        OVERTAKEN = "changed since"

    change = models.ForeignKey(BulkChange, models.CASCADE, related_name="items")
    site = models.ForeignKey(Site, models.CASCADE, related_name="+")
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    revision = models.PositiveIntegerField(default=0)  # of the label that the change made

    def __str__(self) -> str:
        return f"Site {self.site_id} in bulk change {self.change_id}"


class Cluster(Record):
    """A group of similar sites, from the latest clustering."""

    scope = models.CharField(max_length=200)  # which sites were clustered
    name = models.CharField(max_length=200, blank=True)  # empty when no good one was found
    terms = models.JSONField()

    def __str__(self) -> str:
        return self.name or "Mixed sites"


class Membership(models.Model):
    site = models.OneToOneField(Site, models.CASCADE, primary_key=True, related_name="membership")
    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="members")

    def __str__(self) -> str:
        return f"Site {self.pk} in cluster {self.cluster_id}"


class Audit(Record):
    """A random sample. Only what is drawn here counts towards accuracy and the threshold."""

    class Scope(models.TextChoices):
        PUBLISHED = "published", "The published directory"
        UNREVIEWED = "unreviewed", "Unreviewed operators, published or held back"

    scope = models.CharField(max_length=12, choices=Scope)
    population = models.PositiveIntegerField()
    floor = models.FloatField()  # no unreviewed site of lower confidence could be drawn
    version = models.BigIntegerField(null=True)  # of the active tagger; null: built-in knowledge

    def __str__(self) -> str:
        return f"Audit {self.pk}"


class AuditItem(models.Model):
    audit = models.ForeignKey(Audit, models.CASCADE, related_name="items")
    # Deleting a bad site must not delete the evidence that it was published.
    site = models.ForeignKey(Site, models.SET_NULL, null=True, related_name="+")
    confidence = models.FloatField(null=True)  # null if a label decided
    types = models.JSONField()  # as they stood at the draw
    places = models.JSONField()
    operator_right = models.BooleanField(null=True)  # null until it is checked
    type_right = models.BooleanField(null=True)  # null also when there is nothing to judge
    place_right = models.BooleanField(null=True)

    def __str__(self) -> str:
        return f"Site {self.site_id} in audit {self.audit_id}"


class Worker(models.Model):
    name = models.CharField(primary_key=True, max_length=300)
    queues = models.JSONField()
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
