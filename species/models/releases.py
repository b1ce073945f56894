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

    @property
    def origin(self) -> str:
        if self.identifier.startswith("starter"):
            return "Came with Birdsnap"
        copy_of = self.manifest.get("copy_of")
        return f"{copy_of}, with new ranges" if copy_of else "Retrained or imported"

    @property
    def photos(self) -> int:
        return sum(self.manifest.get("learned_from", {}).values())

    @property
    def accuracy(self) -> str:
        accuracy = self.manifest.get("validation", {}).get("accuracy")
        return "" if accuracy is None else f"{accuracy:.1%}"
