"""The painter as a site sets it up, and its paintings as rows."""

from functools import cached_property
from pathlib import Path

import numpy as np
from django.conf import settings

from fieldmarks.models.plates import Plate
from fieldmarks.plates.store import attach_picture, picture_of
from ml_core.arrays import Pixels
from ml_core.colours import to_hex
from ml_core.geometry import PARTS
from ml_core.imaging import Photo
from ml_core.plates.contact_sheets import PAPER
from ml_core.plates.foreground import Foreground
from ml_core.plates.painter import Painter
from ml_core.plates.painting import Painting, on_background, read_picture
from ml_core.plates.sketches import Shape
from species.models import Species
from species.releases import active_recogniser, networks

THREADS = 1
"""Painting is a background job, and identification needs the other cores."""


def painter_file(name: str) -> Path:
    return Path(settings.STARTER_DIR, "painter", name)


class Studio:
    """Loads the networks only if something needs painting."""

    @cached_property
    def painter(self) -> Painter:
        foreground = Foreground.load(painter_file("foreground.npz"))
        return Painter(networks(THREADS).small, foreground)

    def recognises(self, species: Species, painting: Painting) -> bool:
        """Whether the site's recogniser, shown the plate, has the species in its top five."""
        return species in Species.objects.by_code(top_five(painting.pixels)).values()


def top_five(pixels: Pixels) -> list[str]:
    photo = Photo.from_pixels(on_background(pixels, PAPER, margin=40))
    return [each.code for each in active_recogniser(THREADS).identify([photo], top=5).results]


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
