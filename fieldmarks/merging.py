from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from fieldmarks.models import Comparison
from species.models import Species
from species.signals import species_merging


@receiver(species_merging)
def keep_curated_pairs(old: Species, new: Species, **kwargs: Any) -> None:
    """Curators' work on a merged species passes to the one that takes it in.

    Where that one already has marks against the same bird, only the notes pass.
    """
    curated = Comparison.objects.curated().filter(Q(first=old) | Q(second=old))
    for comparison in curated.exclude(Q(first=new) | Q(second=new)):
        side, other = ("first", "second") if comparison.first == old else ("second", "first")
        if heir := Comparison.objects.between(new, getattr(comparison, other)).first():
            comparison.notes.update(comparison=heir)
        else:
            setattr(comparison, side, new)
            comparison.save()
