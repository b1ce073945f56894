from typing import ClassVar

import numpy as np
from django.db import models
from django.urls import reverse

from ml_core.arrays import Floats
from ml_core.geometry import PARTS


class Plate(models.Model):
    """A computed painting of one plumage of a species, facing left on a clear background."""

    class Kind(models.TextChoices):
        COMPOSITE = "composite", "Composite"
        SKETCH = "sketch", "Sketch"
        OUTLINE = "outline", "Outline"

    species = models.ForeignKey("species.Species", models.CASCADE, related_name="plates")
    order = models.PositiveSmallIntegerField(default=0, help_text="The lowest leads.")
    kind = models.CharField(max_length=10, choices=Kind)
    plumage = models.CharField(
        max_length=80, blank=True, help_text="Named only where the photos' labels name it."
    )
    image = models.FileField(upload_to="plates/")
    digest = models.CharField(max_length=64, db_index=True, help_text="SHA-256 of the image.")
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    parts = models.JSONField(default=dict, help_text="Each visible part's x and y, in pixels.")
    colours = models.JSONField(
        default=dict, blank=True, help_text="Each visible part's colour, as #rrggbb."
    )
    photo_count = models.PositiveIntegerField(default=0, help_text="Photos painted into it.")
    led_by = models.CharField(
        max_length=64, blank=True, help_text="Digest of the photo that the others were fitted to."
    )
    shape_from = models.ForeignKey(
        "species.Species",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="The relative whose outline a sketch or an outline borrows.",
    )
    photos_seen = models.PositiveIntegerField(
        default=0, help_text="Photos of the species that there were to choose from."
    )
    photos_digest = models.CharField(
        max_length=64, blank=True, help_text="Identifies those photos, to tell when they change."
    )
    painted_here = models.BooleanField(
        default=False, help_text="Made from this site's photos, not loaded with a guide."
    )

    objects: ClassVar[models.Manager[Plate]] = models.Manager()

    class Meta:
        ordering = ["species_id", "order", "id"]

    def __str__(self) -> str:
        return f"{self.species}: {self.plumage or self.get_kind_display().lower()}"

    def get_absolute_url(self) -> str:
        return reverse("plate", args=[self.digest])

    @property
    def caption(self) -> str:
        """What the picture is, in words for a reader."""
        photos = f"{self.photo_count} photo{'' if self.photo_count == 1 else 's'}"
        if self.kind == self.Kind.COMPOSITE:
            return f"Composite of {photos}"
        if self.kind == self.Kind.SKETCH:
            return f"Sketch: colors from {photos}, shape of a relative"
        return "Outline of a relative: no usable photo yet"

    @property
    def merit(self) -> tuple[int, int]:
        """Of two plates of a species, the one with more is expected to be the better."""
        return -self.Kind.values.index(self.kind), self.photos_seen

    def parts_array(self) -> Floats:
        return np.array([self.parts.get(name, (np.nan, np.nan)) for name in PARTS], dtype=float)
