from species.models.catalogue import OtherName, RetiredCode, Species, SpeciesQuerySet
from species.models.fetching import Fetch, ServiceUse
from species.models.photos import ReferencePhoto, ReferencePhotoQuerySet
from species.models.recordings import Recording
from species.models.releases import Release
from species.models.sets import SpeciesSet
from species.models.site import SiteIdentity

__all__ = [
    "Fetch",
    "OtherName",
    "Recording",
    "ReferencePhoto",
    "ReferencePhotoQuerySet",
    "Release",
    "RetiredCode",
    "ServiceUse",
    "SiteIdentity",
    "Species",
    "SpeciesQuerySet",
    "SpeciesSet",
]
