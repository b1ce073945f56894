from django.db import models
from django.utils import timezone


class Release(models.Model):
    """The record of a trained recogniser. Its files, and which one is active, are in storage."""

    identifier = models.CharField(max_length=100, unique=True)
    created = models.DateTimeField(default=timezone.now)
    manifest = models.JSONField(default=dict)

    class Meta:
        ordering = ("-created",)

    def __str__(self) -> str:
        return self.identifier
