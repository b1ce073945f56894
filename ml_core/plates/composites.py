"""Painting one plumage from four photos or more."""

from collections.abc import Sequence

import numpy as np

from ml_core.arrays import Floats
from ml_core.geometry import PARTS
from ml_core.plates.alignment import align, canvas_for
from ml_core.plates.blending import blend
from ml_core.plates.cutouts import Cutout
from ml_core.plates.feet import Feet
from ml_core.plates.finishing import brushed, daylight, framed, inked, over, part_colours
from ml_core.plates.labels import plumage_name
from ml_core.plates.legs import draw_legs, measure_legs
from ml_core.plates.painting import Painting
from ml_core.plates.silhouette import silhouette
from ml_core.plates.specimens import LEG

FEWEST_PHOTOS = 4
SMALLEST_SHARE = 0.04
"""A photo that gave less than this is not counted as one of the four."""
LARGEST_SHARE = 0.5


def paint_composite(lead: Cutout, others: Sequence[Cutout], feet: Feet) -> Painting | None:
    """None if the result would owe too much to one photo, or anything real to too few."""
    canvas = canvas_for(lead, others)
    layers = align(canvas, lead, others)
    lab, shares = blend(layers)
    counted = [
        layer.cutout.view.specimen
        for layer, share in zip(layers, shares, strict=True)
        if share >= SMALLEST_SHARE
    ]
    if len(counted) < FEWEST_PHOTOS or shares.max() > LARGEST_SHARE:
        return None

    legs = measure_legs(layers, feet)
    alpha = silhouette(canvas, layers, legs.hip if legs else np.full(2, np.nan))
    lab = brushed(daylight(lab, alpha), 3)
    parts = canvas.landmarks[: len(PARTS)].copy()
    parts[LEG] = np.nan
    colours = part_colours(lab, alpha, parts)
    lab = inked(lab, alpha, 0.3)
    if legs:
        room = int(np.sqrt(alpha.sum()) * (0.3 + feet.lengths[1]))
        lab, alpha = _with_room_below(lab, room), _with_room_below(alpha, room)
        drawn = draw_legs(legs, feet, alpha)
        showing = np.argwhere((drawn[1] > 0.9) & (alpha < 0.1))[:, ::-1]
        if len(showing):
            parts[LEG] = showing[np.linalg.norm(showing - showing.mean(0), axis=1).argmin()]
            colours[LEG] = legs.colour
        lab, alpha = over((lab, alpha), drawn)
    return Painting(
        "composite",
        *framed(lab, alpha, parts),
        colours,
        tuple(specimen.key for specimen in counted),
        float(shares.max()),
        plumage_name([specimen.plumage for specimen in counted]),
    )


def _with_room_below(picture: Floats, rows: int) -> Floats:
    return np.concatenate([picture, np.zeros((rows, *picture.shape[1:]), picture.dtype)])
