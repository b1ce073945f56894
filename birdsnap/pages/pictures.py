"""A species as lists show it: its names and its leading picture."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from django.db.models import OuterRef, Subquery
from django.db.models.expressions import RawSQL
from django.templatetags.static import static
from django.urls import reverse

from fieldmarks.models import Plate
from species.models import ReferencePhoto, Species


class Picture(NamedTuple):
    kind: str
    url: str


class Bird(NamedTuple):
    """Far cheaper to read by the hundred than a ``Species``."""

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


def birds_by_code(codes: Iterable[str]) -> dict[str, Bird]:
    """In one query, and in the order of the codes."""
    codes = list(codes)
    photos = ReferencePhoto.objects.filter(species=OuterRef("pk")).for_display()
    plates = Plate.objects.filter(species=OuterRef("pk"))
    # As one array, since Django prepares each value of a list by itself.
    species = Species.objects.filter(code__in=RawSQL("SELECT unnest(%s::text[])", [codes]))
    pictured = species.order_by().annotate(
        photo_digest=Subquery(photos.values("digest")[:1]),
        plate_digest=Subquery(plates.values("digest")[:1]),
    )
    rows = {row[0]: row for row in pictured.values_list(*Bird._fields)}
    return {code: Bird._make(rows[code]) for code in codes if code in rows}


def _address(name: str, key: str, *rest: int) -> str:
    """As ``reverse``, which is too slow to call for every species."""
    return _pattern(name, *rest).replace("KEY", key)


@cache
def _pattern(name: str, *rest: int) -> str:
    return reverse(name, args=["KEY", *rest])
