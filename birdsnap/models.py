from django.conf import settings
from django.db import models
from django.urls import reverse


class GuidePart(models.Model):
    """Which version of one part of a guide this site has loaded."""

    name = models.CharField(max_length=30, primary_key=True)
    digest = models.CharField(max_length=64)
    stamp = models.CharField(max_length=64, blank=True)
    """Its files' sizes and times, which spare hashing them again at every start."""
    imported = models.BooleanField(default=False)
    """It came from ``import_guide``, so the starter's part must not replace it."""

    def __str__(self) -> str:
        return self.name


class GuideChange(models.Model):
    """One of the latest transactions that changed the guide. Only a trigger writes it."""

    id = models.UUIDField(primary_key=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.id)


class Job(models.Model):
    """Something long that a curator asked for. This row is the record; Celery only carries it."""

    class Kind(models.TextChoices):
        ENRICH = "enrich", "Download photos, text and sound"
        PHOTOS = "photos", "Import photos"
        SIGHTINGS = "sightings", "Import sightings"
        RANGES = "ranges", "Redraw the ranges"
        TRAIN = "train", "Retrain"
        FOLLOW = "follow", "Catch up with another release"

    class State(models.TextChoices):
        QUEUED = "queued", "Waiting"
        RUNNING = "running", "Running"
        DONE = "done", "Done"
        FAILED = "failed", "Failed"
        STOPPED = "stopped", "Stopped"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=12, choices=Kind)
    options = models.JSONField(default=dict)
    files = models.JSONField(default=list)
    """The names in storage of its uploads, which are deleted when it ends."""
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED)
    report = models.TextField(blank=True)
    error = models.TextField(blank=True)
    requested_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    created = models.DateTimeField("asked for", auto_now_add=True)
    finished = models.DateTimeField("ended", null=True)

    class Meta:
        ordering = ("-created",)

    def __str__(self) -> str:
        return self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("admin:birdsnap_job_change", args=[self.pk])

    @property
    def is_unfinished(self) -> bool:
        return self.state in self.UNFINISHED
