"""Everything that the guide holds on one species, for its page and for the API."""

from dataclasses import dataclass
from typing import NamedTuple

from birdsnap.pages.description import compose
from birdsnap.pages.pictures import Bird, birds_by_code
from fieldmarks.models import LookAlike, Plate
from fieldmarks.queries import look_alikes
from sightings.maps import range_words
from species.models import OtherName, Recording, ReferencePhoto, Species

MOST_PHOTOS = 12


class Description(NamedTuple):
    text: str
    composed: bool
    credit: str = ""
    licence: str = ""
    link: str = ""


@dataclass(frozen=True)
class Portrait:
    bird: Bird
    former_names: list[str]
    description: Description
    similar: list[LookAlike]
    similar_birds: list[Bird]
    plates: list[Plate]
    photos: list[ReferencePhoto]
    recordings: list[Recording]

    @property
    def plates_to_show(self) -> list[Plate]:
        """Beside real photos, a borrowed shape is not worth showing."""
        return [p for p in self.plates if p.kind == Plate.Kind.COMPOSITE or not self.photos]

    @property
    def only_relatives(self) -> bool:
        return all(one.by_kinship for one in self.similar)


def portrait_of(species: Species) -> Portrait:
    plates = list(species.plates.all())
    similar = look_alikes(species)
    birds = birds_by_code([species.code, *(one.other.code for one in similar)])
    former = species.other_names.filter(kind=OtherName.Kind.NAME)
    if species.description:
        credit = species.description_credit, species.description_licence, species.description_link
        description = Description(species.description, False, *credit)
    else:
        description = Description(compose(species, plates, range_words(species), similar), True)
    return Portrait(
        bird=birds[species.code],
        former_names=list(former.values_list("name", flat=True)),
        description=description,
        similar=similar,
        similar_birds=[birds[one.other.code] for one in similar],
        plates=plates,
        photos=list(species.photos.for_display()[:MOST_PHOTOS]),
        recordings=list(species.recordings.all()),
    )
