"""From a species' photos to its plates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ml_core.arrays import Pixels
from ml_core.backbone import Tokens
from ml_core.colours import name_colours
from ml_core.imaging import Photo, UnreadablePhoto
from ml_core.plates.alignment import Canvas
from ml_core.plates.casting import Casting, shortlist
from ml_core.plates.composites import FEWEST_PHOTOS, paint_composite
from ml_core.plates.cutouts import Cutout, cut_out
from ml_core.plates.feet import Feet
from ml_core.plates.filters import pixel_grid, resize
from ml_core.plates.foreground import Foreground
from ml_core.plates.painting import Painting, on_background
from ml_core.plates.plumages import FEATHERED, colour_distances
from ml_core.plates.sketches import Shape, paint_sketch
from ml_core.plates.specimens import Specimen, View, view_of, viewing_size

MOST_PLATES = 3
TRIES = 2
CLEARLY_DIFFERENT = 19
PARTS_THAT_DIFFER = 3
BACKDROP = (150, 165, 140)


@dataclass(frozen=True)
class Painter:
    backbone: Callable[[Pixels], Tokens]
    foreground: Foreground

    def cast(self, specimens: Sequence[Specimen], preferred: Sequence[str] = ()) -> Casting | None:
        """Cut out the best of a species' photos; None if none will do.

        Any photos whose keys are ``preferred`` lead the only plates, in that order.
        """
        cutouts = []
        for specimen in shortlist(specimens, preferred):
            try:
                view = view_of(specimen)
            except FileNotFoundError, UnreadablePhoto:
                continue
            if cutout := cut_out(view, self.backbone(view.pixels).patches, self.foreground):
                cutouts.append(cutout)
        return Casting(cutouts, preferred) if cutouts else None

    def composites(
        self, casting: Casting, feet: Feet, passes: Callable[[Painting], bool]
    ) -> list[Painting]:
        """One for each clearly different plumage that ``passes``, the boldest first."""
        paintings: list[Painting] = []
        birds = list(range(len(casting.cutouts)))
        while len(birds) >= FEWEST_PHOTOS and len(paintings) < MOST_PLATES:
            for group in islice(casting.groups(birds), TRIES):
                lead, *others = (casting.cutouts[bird] for bird in group)
                painting = paint_composite(lead, others, feet)
                if (
                    painting
                    and not casting.chosen_leads
                    and not _clearly_differs(painting, paintings)
                ):
                    break
                if painting and passes(painting):
                    paintings.append(painting)
                    break
            else:
                break
            birds = casting.in_other_plumage(group, birds)
        return paintings if casting.chosen_leads else sorted(paintings, key=_boldness, reverse=True)

    def sketch(self, casting: Casting, shape: Shape) -> Painting | None:
        """None if the shape is no use."""
        model = self._cut_out_shape(shape)
        if model is None:
            return None
        height, width = shape.alpha.shape
        scale = np.divide(model.body.shape[::-1], (width, height)).astype(np.float32)
        mapping = (pixel_grid(height, width) + 0.5) * scale - 0.5
        canvas = Canvas((height, width), model.landmarks / scale, mapping)
        return paint_sketch(shape, canvas, model, casting.for_sketch())

    def _cut_out_shape(self, shape: Shape) -> Cutout | None:
        photo = Photo.from_pixels(on_background(shape.pixels, BACKDROP))
        size = viewing_size(photo.frame)
        parts = shape.parts * size / (photo.width, photo.height)
        specimen = Specimen("", lambda: photo, photo.frame, shape.parts)
        view = View(specimen, photo.render(photo.frame, *size), parts, 1)
        patches = self.backbone(view.pixels).patches
        return cut_out(view, patches, self.foreground, resize(shape.alpha, *size))


def _clearly_differs(painting: Painting, others: Sequence[Painting]) -> bool:
    colours = np.array([each.colours[FEATHERED] for each in (painting, *others)])
    far = colour_distances(colours)[0, 1:] > CLEARLY_DIFFERENT
    # Light alone can move a vivid blue or red far, but leaves it blue or red.
    words = name_colours(colours)
    renamed = (words[0] != words[1:]) & np.isfinite(colours[0] + colours[1:]).all(-1)
    return bool((far & (renamed.sum(1) >= PARTS_THAT_DIFFER)).all())


def _boldness(painting: Painting) -> float:
    """Guides show the drake before the duck: the bird of more colour and contrast."""
    colours = painting.colours[FEATHERED]
    contrast, chroma = np.nanstd(colours[:, 0]), np.nanmean(np.hypot(*colours[:, 1:].T))
    return float(contrast + chroma + 2.5 * len(painting.photos))
