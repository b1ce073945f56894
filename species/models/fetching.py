from django.db import models

from species.models.catalogue import Species


class Fetch(models.Model):
    """Something already asked of an outside service, so that it is never asked for again."""

    species = models.ForeignKey(Species, models.CASCADE, related_name="+")
    key = models.CharField(max_length=100)
    """Such as "inaturalist:observation:1234"."""
    outcome = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=("species", "key"), name="one_fetch")]

    def __str__(self) -> str:
        return self.key


class ServiceUse(models.Model):
    """How much this site has asked of a service today, across runs."""

    service = models.CharField(max_length=30, primary_key=True)
    day = models.DateField(null=True)
    requests = models.PositiveIntegerField(default=0)
    received_bytes = models.PositiveBigIntegerField(default=0)
    not_before = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.service
