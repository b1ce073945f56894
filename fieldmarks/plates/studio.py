"""The painter as a site sets it up, and its paintings as rows."""

from functools import cached_property
from pathlib import Path

import numpy as np
from django.conf import settings

from fieldmarks.models.plates import Plate
from fieldmarks.plates.store import attach_picture, picture_of
from ml_core.array_files import load_arrays
from ml_core.arrays import Pixels
from ml_core.colours import to_hex
from ml_core.geometry import PARTS
from ml_core.imaging import Photo
from ml_core.plates.contact_sheets import PAPER
from ml_core.plates.foreground import Foreground
from ml_core.plates.painter import Painter
from ml_core.plates.painting import Painting, on_background, read_picture
from ml_core.plates.sketches import Shape
from ml_core.recogniser.reader import Networks
from ml_core.recogniser.recogniser import Recogniser
from species.models import Species
from species.releases import active_release

THREADS = 1
"""Painting is a background job, and identification needs the other cores."""


def painter_file(name: str) -> Path:
    return Path(settings.STARTER_DIR, "painter", name)


class Studio:
    """Loads the networks only if something needs painting, and takes them with it when it goes."""

    @cached_property
    def _networks(self) -> Networks:
        return Networks(settings.MODEL_CACHE_DIR, THREADS)

    @cached_property
    def _recogniser(self) -> Recogniser:
        return Recogniser(active_release(), self._networks)

    @cached_property
    def painter(self) -> Painter:
        return Painter(
            self._networks.small, load_arrays(painter_file("foreground.npz"), Foreground)
        )

    def top_five(self, pixels: Pixels) -> list[str]:
        """The codes that the site's recogniser gives when it is shown a plate."""
        photo = Photo.from_pixels(on_background(pixels, PAPER, margin=40))
        return [each.code for each in self._recogniser.identify([photo], top=5).results]

    def recognises(self, species: Species, painting: Painting) -> bool:
        return species in Species.objects.by_code(self.top_five(painting.pixels)).values()


def shape_of(plate: Plate) -> Shape:
    return Shape(read_picture(picture_of(plate)), plate.parts_array())


def as_plate(species: Species, painting: Painting) -> Plate:
    """Unsaved, though its picture is stored."""
    height, width = painting.pixels.shape[:2]
    parts = zip(PARTS, painting.parts.round(1), strict=True)
    colours = zip(PARTS, painting.colours, strict=True)
    plate = Plate(
        species=species,
        kind=painting.kind,
        plumage=painting.plumage[:80],
        width=width,
        height=height,
        parts={name: point.tolist() for name, point in parts if np.isfinite(point).all()},
        colours={name: to_hex(lab) for name, lab in colours if np.isfinite(lab).all()},
        photo_count=len(painting.photos),
        led_by=painting.photos[0] if painting.photos else "",
        painted_here=True,
    )
    return attach_picture(plate, painting.to_webp())
