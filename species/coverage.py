"""How well the active release knows each species of the guide."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count

from ml_core.recogniser.answer import FEW_PHOTOS
from species.models import ReferencePhoto, Species


@dataclass(frozen=True)
class Coverage:
    species: Species
    learned_from: int
    """Training photos behind the active release, the starter's among them."""
    photos_here: int
    accuracy: float | None
    confused_with: Species | None

    @property
    def is_thin(self) -> bool:
        return self.learned_from < FEW_PHOTOS


def coverage() -> list[Coverage]:
    """Worst first: the species that it cannot name, then by accuracy, then by photos."""
    from species.releases import active_release

    learned = active_release().species
    by_code = Species.objects.only("code", "common_name").by_code(one.code for one in learned)
    entries = defaultdict(list)
    for one in sorted(learned, key=lambda one: -one.training_photos):
        if one.code in by_code:
            entries[by_code[one.code].pk].append(one)
    counts = ReferencePhoto.objects.for_training().values_list("species").annotate(Count("pk"))
    photos_here = dict(counts)
    rows = []
    for species in Species.objects.only("code", "common_name"):
        own = entries[species.pk]
        confused_with = by_code.get(own[0].confused_with or "") if own else None
        rows.append(
            Coverage(
                species=species,
                learned_from=sum(one.training_photos for one in own),
                photos_here=photos_here.get(species.pk, 0),
                accuracy=own[0].accuracy if own else None,
                confused_with=None if confused_with == species else confused_with,
            )
        )
    return sorted(rows, key=lambda row: (row.accuracy or 0, row.learned_from))


def thinnest_first(chosen: Iterable[Species]) -> list[Species]:
    photos = {row.species.pk: max(row.learned_from, row.photos_here) for row in coverage()}
    return sorted(chosen, key=lambda species: photos.get(species.pk, 0))
