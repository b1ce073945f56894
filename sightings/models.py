import zlib

import numpy as np
from django.db import models

from ml_core.arrays import Ints
from ml_core.ranges import NORTH_AMERICA
from ml_core.ranges.projection import Frame
from species.models import Species


class Source(models.Model):
    """One imported file of sightings."""

    class Kind(models.TextChoices):
        GENERAL = "general", "General birding"
        SURVEY = "survey", "A survey that finds some birds far more readily than others"
        BACKYARD = "backyard", "A survey of backyards or feeders"

    name = models.CharField(max_length=200, unique=True)
    credit = models.CharField(
        max_length=300,
        blank=True,
        help_text="Shown to the public under the maps. If blank: “local records”.",
    )
    layout = models.CharField("format", max_length=40, editable=False)
    kind = models.CharField(
        max_length=8,
        choices=Kind,
        default=Kind.GENERAL,
        help_text="A survey shows where birds occur, not how common they are.",
    )
    scope = models.ManyToManyField(
        Species,
        related_name="+",
        blank=True,
        help_text="The sightings count for or against these species alone.",
    )
    imported = models.DateTimeField(auto_now_add=True)
    rows = models.BigIntegerField(editable=False)
    accepted = models.BigIntegerField(editable=False)
    skipped = models.JSONField(default=dict, editable=False)
    checklists = models.BigIntegerField(
        "complete checklists in its sampling file", default=0, editable=False
    )
    tally = models.JSONField(default=dict, editable=False)
    """Sightings by species code. Its counts number the species in the codes' sorted order."""
    fingerprint = models.JSONField(default=dict, editable=False)

    class Meta:
        ordering = ("name",)
        verbose_name = "source of sightings"
        verbose_name_plural = "sources of sightings"

    def __str__(self) -> str:
        return self.name


class Counts(models.Model):
    """A source's sightings by cube and species, for one patch of the map."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="counts")
    patch_row = models.SmallIntegerField()
    patch_column = models.SmallIntegerField()
    packed = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=("source", "patch_row", "patch_column"), name="one_row_a_patch"
            )
        ]

    def __str__(self) -> str:
        return f"{self.source}, patch {self.patch_row}, {self.patch_column}"


class Baseline(models.Model):
    """The atlas that this site's sightings are blended with, when it is not the starter's."""

    atlas = models.FileField(upload_to="baselines")

    def __str__(self) -> str:
        return str(self.atlas.name)


class ExpertRange(models.Model):
    """A drawn range, which takes the place of the computed one on the still map."""

    species = models.OneToOneField(Species, models.CASCADE, related_name="expert_range")
    credit = models.CharField(max_length=300, help_text="Who drew it. Shown under the map.")
    cells = models.BinaryField()

    class Meta:
        ordering = ("species__taxonomic_order",)

    def __str__(self) -> str:
        return str(self.species)

    @property
    def kinds(self) -> Ints:
        """An ``Occurrence`` for each cell of North America."""
        return np.frombuffer(zlib.decompress(self.cells), np.uint8).reshape(NORTH_AMERICA.shape)

    @kinds.setter
    def kinds(self, kinds: Ints) -> None:
        self.cells = zlib.compress(kinds.astype(np.uint8).tobytes())


class RangeMap(models.Model):
    """Both maps of a species, ready to show."""

    species = models.OneToOneField(Species, models.CASCADE, primary_key=True, related_name="+")
    version = models.CharField(max_length=16)
    """A digest of all that it was drawn from."""
    animation = models.BinaryField()
    """Empty for a species with an expert's range and nothing else. See ``maps/animation.py``."""
    drawing = models.JSONField()
    """A ``maps.drawing.Drawing``."""

    def __str__(self) -> str:
        return f"Maps of {self.species}"

    @property
    def frame(self) -> Frame:
        return Frame(*self.drawing["frame"])


class OfferedSet(models.Model):
    """A derived set that this site has been given, whether or not it has kept it."""

    slug = models.SlugField(primary_key=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.slug
