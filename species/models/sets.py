from collections.abc import Iterable

from django.db import models, transaction

from species.models.catalogue import Species


class SpeciesSetQuerySet(models.QuerySet["SpeciesSet"]):
    @transaction.atomic
    def offer(self, slug: str, name: str, codes: Iterable[str], position: int = 0) -> SpeciesSet:
        """Create or update a computed set, keeping what curators have added to it or removed."""
        chosen, _ = self.get_or_create(slug=slug, defaults={"name": name, "position": position})
        before = set(chosen.offered_codes)
        offered = {species.code: species for species in Species.objects.by_code(codes).values()}
        chosen.species.remove(*Species.objects.filter(code__in=before - offered.keys()))
        chosen.species.add(*(offered[code] for code in offered.keys() - before))
        chosen.offered_codes = sorted(offered)
        chosen.save(update_fields=["offered_codes"])
        return chosen


class SpeciesSet(models.Model):
    """A choice of species to browse, such as the backyard birds."""

    name = models.CharField(max_length=60)
    slug = models.SlugField("address", unique=True)
    position = models.PositiveSmallIntegerField(default=0, help_text="Lower numbers come first.")
    species = models.ManyToManyField(Species, related_name="sets", blank=True)
    offered_codes = models.JSONField(default=list, editable=False)

    objects = SpeciesSetQuerySet.as_manager()

    class Meta:
        ordering = ("position", "name")

    def __str__(self) -> str:
        return self.name
