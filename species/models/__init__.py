from species.models.catalogue import OtherName, RetiredCode, Species, SpeciesQuerySet
from species.models.photos import ReferencePhoto, ReferencePhotoQuerySet
from species.models.recordings import Recording
from species.models.releases import Release
from species.models.sets import SpeciesSet
from species.models.site import SiteIdentity

__all__ = [
    "OtherName",
    "Recording",
    "ReferencePhoto",
    "ReferencePhotoQuerySet",
    "Release",
    "RetiredCode",
    "SiteIdentity",
    "Species",
    "SpeciesQuerySet",
    "SpeciesSet",
]
