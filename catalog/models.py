from django.db import models

from crawler.models import Site


class PublishingRule(models.Model):
    """The newest row is in force."""

    min_confidence = models.FloatField()  # below it, an unlabelled operator waits for review
    made_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Publish from {self.min_confidence:.0%} confidence"


class Listing(models.Model):
    """A published operator. It can be rebuilt from its site's label and prediction."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True, related_name="listing")
    url = models.TextField()
    name = models.CharField(max_length=200, db_index=True)
    summary = models.TextField(blank=True)
    types = models.JSONField(default=list)
    places = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.name


class Tour(models.Model):
    listing = models.ForeignKey(Listing, models.CASCADE, related_name="tours")
    name = models.CharField(max_length=200)
    url = models.TextField()
    price = models.FloatField(null=True)
    currency = models.CharField(max_length=3, blank=True)
    duration_minutes = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return self.name
