from django.db import models

from crawler.models import Site
from travelsite.core.leases import Leased


class Tagging(Leased):
    """A site that is to be tagged and published. The row is deleted together with doing so."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True)
    is_routine = models.BooleanField(default=False)  # goes after sites with new content

    class Meta:
        indexes = [models.Index(fields=["is_routine", "site"], name="tagging_order")]

    def __str__(self) -> str:
        return f"Tagging of site {self.pk}"
