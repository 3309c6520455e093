"""Tours' lasting numbers, and what the extractor has found for each."""

from django.db import models

from crawler.models import Site


class TourNumber(models.Model):
    """A tour's identity, and so its address. What is found and what is decided both refer to it."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Tour {self.pk}"


class ExtractedTour(models.Model):
    """A tour as it was last found. The row stays when the tour goes, to know it if it returns."""

    number = models.OneToOneField(
        TourNumber, models.CASCADE, primary_key=True, related_name="extracted"
    )
    site = models.ForeignKey(Site, models.CASCADE, related_name="+")
    found_at = models.DateTimeField()  # for the first time
    lost_at = models.DateTimeField(null=True)  # since when it is no longer found
    successor = models.BigIntegerField(null=True)  # the tour of which it proved to be a repeat
    score = models.FloatField(null=True, db_index=True)  # the chance that it is a real tour
    is_doubtful = models.BooleanField(default=False)  # held back until a curator accepts it
    page = models.TextField(blank=True)  # the address that its name was read from
    position = models.PositiveIntegerField(default=0)  # among that page's tours
    design = models.TextField(blank=True)  # equal for a site's tours that are laid out alike
    facts = models.JSONField()  # a TourRecord
    clues = models.JSONField(default=dict)  # TourClues

    def __str__(self) -> str:
        return str(self.facts["name"])
