"""Decides what becomes of a downloaded photo."""

from functools import cached_property

import numpy as np

from ml_core.arrays import Floats
from ml_core.imaging import Photo, UnreadablePhoto, open_photo
from ml_core.recogniser.answer import Answer
from species.models import ReferencePhoto, Species
from species.photo_store import digest_of

WELL_LEARNED = 10
"""With fewer training photos, an odd photo is likelier a new plumage than a wrong label."""
_CONTRADICTED_BELOW = 0.05
_SAME_PICTURE_ABOVE = 0.99


class Dropped(Exception):
    """The photo is of no use; the message says why, as a plural to count under."""


class Screen:
    """Judges the photos offered for one species."""

    def __init__(self, species: Species) -> None:
        self._species = species

    def doubt(self, content: bytes) -> str:
        """Why a curator should look at the photo first; empty if none need. Or ``Dropped``."""
        try:
            photo = open_photo(content)
            miniature = _miniature(photo)
            if ReferencePhoto.objects.filter(digest=digest_of(content)).exists() or any(
                miniature @ seen > _SAME_PICTURE_ABOVE for seen in self._miniatures
            ):
                raise Dropped("duplicates")
            answer = identify(photo)
        except UnreadablePhoto:
            raise Dropped("unreadable files") from None
        if answer.verdict == "no_bird":
            raise Dropped("photos without a bird")
        self._miniatures.append(miniature)
        agreement = sum(one.probability for one in answer.results if one.code in self._codes)
        if agreement < _CONTRADICTED_BELOW and training_photos(self._codes) >= WELL_LEARNED:
            return f"Looks more like {answer.results[0].common_name}."
        return ""

    @cached_property
    def _codes(self) -> set[str]:
        return {self._species.code, *self._species.merged_codes.values_list("code", flat=True)}

    @cached_property
    def _miniatures(self) -> list[Floats]:
        miniatures = []
        for known in self._species.photos.only("image", "species").iterator():
            try:
                miniatures.append(_miniature(known.open_photo()))
            except UnreadablePhoto, FileNotFoundError:
                continue
        return miniatures


def identify(photo: Photo) -> Answer:
    from species.releases import active_recogniser

    return active_recogniser().identify([photo])


def training_photos(codes: set[str]) -> int:
    from species.releases import active_release

    return sum(one.training_photos for one in active_release().species if one.code in codes)


def _miniature(photo: Photo) -> Floats:
    """A unit vector of the picture's edges, which resizing and re-encoding hardly change."""
    gray = photo.render(photo.frame, 24, 24).mean(axis=2)
    edges = np.concatenate([np.diff(gray, axis=axis).ravel() for axis in (0, 1)])
    unit: Floats = edges / max(float(np.linalg.norm(edges)), 1e-6)
    return unit
