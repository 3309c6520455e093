"""What people decide about tours and operators. No crawl and no rebuild writes here."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from catalog.models.tours import TourNumber
from crawler.models import Site


class Signed(models.Model):
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    made_at = models.DateTimeField("when", default=timezone.now)

    class Meta:
        abstract = True


class Act(Signed):
    """One key press, form or file, which may decide many tours. It is undone as a whole."""

    title = models.CharField("what", max_length=300)
    origin = models.CharField("file", max_length=200, blank=True)  # if it is an import
    undone_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.title


class Verdict(models.TextChoices):
    NONE = "", "No verdict"
    ACCEPTED = "accepted"
    HIDDEN = "hidden"
    MERGED = "merged"
    ADDED = "added"  # published whether or not the extractor finds it


class TourStatement(models.Model):
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    merged_into = models.ForeignKey(TourNumber, models.CASCADE, null=True, related_name="+")
    changes = models.JSONField(default=dict, blank=True)  # a partial TourRecord
    imported = models.JSONField(default=list, blank=True)  # the changes that came from a file
    # What an added tour is about: the site as it then was, and the stored page that showed it.
    portrait = models.JSONField(default=dict, blank=True)
    page = models.TextField(blank=True)
    revision = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True


class TourCorrection(TourStatement, Signed):
    """All that curators now say of a tour."""

    number = models.OneToOneField(
        TourNumber, models.CASCADE, primary_key=True, related_name="correction", verbose_name="tour"
    )

    def __str__(self) -> str:
        return f"Correction of tour {self.pk}"


class TourRevision(TourStatement):
    """A correction as it stood after one act."""

    number = models.ForeignKey(TourNumber, models.CASCADE, related_name="history", db_index=False)
    act = models.ForeignKey(Act, models.CASCADE, related_name="revisions")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["number", "revision"], name="tour_revision")]

    def __str__(self) -> str:
        return f"Revision {self.revision} of tour {self.number_id}"


class OperatorCorrection(Signed):
    """An operator's name and summary. A site's newest row is in force; empty says nothing."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200, blank=True)
    summary = models.TextField(blank=True)
    portrait = models.JSONField(default=dict)  # of the site as it then was

    def __str__(self) -> str:
        return f"Correction of operator {self.site_id}"


class TourAudit(Signed):
    """A random sample of the published tours."""

    population = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Tour audit {self.pk}"


class TourAuditItem(models.Model):
    audit = models.ForeignKey(TourAudit, models.CASCADE, related_name="items")
    # Deleting a bad site must not delete the evidence that it was published.
    number = models.ForeignKey(TourNumber, models.SET_NULL, null=True, related_name="+")
    shown = models.JSONField()  # a TourRecord: what was published at the draw
    is_real = models.BooleanField(null=True)  # null until it is checked
    wrong = models.JSONField(default=list)  # the names of the facts that were wrong

    def __str__(self) -> str:
        return f"Tour {self.number_id} in audit {self.audit_id}"
