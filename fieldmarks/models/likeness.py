from django.db import models

from species.models import Species


class LookAlike(models.Model):
    """One of the species that look most like another."""

    species = models.ForeignKey(Species, models.CASCADE, related_name="look_alikes")
    other = models.ForeignKey(Species, models.CASCADE, related_name="+")
    rank = models.PositiveSmallIntegerField()
    distance = models.FloatField(null=True)
    """About one for an average pair. Null where, for want of photos, a near relative stands in."""

    class Meta:
        ordering = ("species_id", "rank")
        constraints = [models.UniqueConstraint(fields=("species", "other"), name="one_look_alike")]

    def __str__(self) -> str:
        return f"{self.species} looks like {self.other}"

    @property
    def by_kinship(self) -> bool:
        return self.distance is None


class SpeciesTree(models.Model):
    """A tree over the guide's species."""

    class Kind(models.TextChoices):
        LIFE = "life", "Tree of life"
        VISUAL = "visual", "Tree of visual similarity"

    kind = models.CharField(max_length=6, choices=Kind, primary_key=True)
    nodes = models.JSONField()
    """The fields of an ``ml_core.trees.Tree``."""
    guessed = models.JSONField(default=list)
    """Codes of the species that were put beside their relatives for want of a date or a photo."""
    matrix = models.BinaryField(default=b"")
    """The similarity of every two species, in the order of the tree of life, as a PNG."""
    source = models.CharField(max_length=64, blank=True)
    """A hash of what a visual tree was computed from, if it was computed on this site."""

    def __str__(self) -> str:
        return self.get_kind_display()


class UnrelatedPair(models.Model):
    """Two species that look alike though they parted long ago (thesis table 5.1)."""

    rank = models.PositiveSmallIntegerField(primary_key=True)
    first = models.ForeignKey(Species, models.CASCADE, related_name="+")
    second = models.ForeignKey(Species, models.CASCADE, related_name="+")
    million_years = models.FloatField()
    """Since their last common ancestor."""

    class Meta:
        ordering = ("rank",)

    def __str__(self) -> str:
        return f"{self.first} and {self.second}"
