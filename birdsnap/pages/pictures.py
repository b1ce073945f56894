"""A species as lists show it: its names and its leading picture."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery
from django.templatetags.static import static
from django.urls import reverse

from fieldmarks.models import Plate
from species.models import ReferencePhoto, Species

MOST_SPECIES = 16_384  # More than there are birds: the bound of the caches that hold one each.


class Picture(NamedTuple):
    kind: str
    url: str


class Bird(NamedTuple):
    """Far cheaper to read by the hundred than a ``Species``, and usable as a cache key."""

    code: str
    slug: str
    common_name: str
    scientific_name: str
    banding_code: str
    order: str
    family: str
    family_common: str
    subfamily: str
    photo_digest: str | None
    plate_digest: str | None

    @property
    def genus(self) -> str:
        return self.scientific_name.partition(" ")[0]

    @property
    def url(self) -> str:
        return _address("species", self.slug)

    @property
    def thumbnail(self) -> Picture:
        return self._picture(160)

    @property
    def picture(self) -> Picture:
        return self._picture(480)

    def _picture(self, photo_size: int) -> Picture:
        if self.photo_digest:
            return Picture("photo", _address("reference-photo", self.photo_digest, photo_size))
        if self.plate_digest:
            return Picture("plate", _address("plate", self.plate_digest))
        return Picture("none", static("icons/no-picture.svg"))


def birds_of(species: QuerySet[Species]) -> list[Bird]:
    """In one query, and in the queryset's order."""
    photos = ReferencePhoto.objects.filter(species=OuterRef("pk")).for_display()
    plates = Plate.objects.filter(species=OuterRef("pk"))
    pictured = species.annotate(
        photo_digest=Subquery(photos.values("digest")[:1]),
        plate_digest=Subquery(plates.values("digest")[:1]),
    )
    return list(map(Bird._make, pictured.values_list(*Bird._fields)))


def birds_by_code(codes: Iterable[str]) -> dict[str, Bird]:
    return {bird.code: bird for bird in birds_of(Species.objects.filter(code__in=set(codes)))}


@lru_cache(maxsize=3 * MOST_SPECIES)
def _address(name: str, *arguments: str | int) -> str:
    return reverse(name, args=arguments)
