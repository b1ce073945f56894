from django.db import models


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
