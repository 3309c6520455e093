from django.conf import settings
from django.db import models
from django.db.models import Q

from travelsite.core.work.leases import Leased


class Job(Leased):
    """One long piece of work, such as a training run or an import, with its log and outcome."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    UNFINISHED = (Status.WAITING, Status.RUNNING)

    title = models.CharField(max_length=200)
    function = models.CharField(max_length=200)  # a name in some AppConfig.jobs
    arguments = models.JSONField(default=dict)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING, db_index=True)
    log = models.TextField(blank=True)
    result = models.JSONField(null=True, blank=True)
    error = models.TextField(blank=True)
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.title


class StoredModel(models.Model):
    """One immutable version of a trained model. It is in the database: workers share no disk."""

    kind = models.CharField(max_length=30)  # what it is for: one version of each kind is active
    method = models.CharField(max_length=50)
    data_hash = models.CharField(max_length=64)
    parameters = models.JSONField(default=dict)
    scores = models.JSONField(default=dict)
    arrays = models.BinaryField()  # NumPy's .npz
    is_active = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["kind"], condition=Q(is_active=True), name="one_active_model_of_a_kind"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk} ({self.method})"


class UploadPart(models.Model):
    """A piece of an uploaded file, kept here until a worker reads it: they share no disk."""

    upload = models.UUIDField(db_index=True)
    content = models.BinaryField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"part of {self.upload}"
