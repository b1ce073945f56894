"""Plates for species with too few photos, on the outline of a relative."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from ml_core.arrays import Floats, Pixels
from ml_core.geometry import PARTS
from ml_core.plates.alignment import Canvas, align
from ml_core.plates.cutouts import Cutout
from ml_core.plates.filters import blur, depth, distance_to, glow, quantise, ramp, resize
from ml_core.plates.finishing import brushed, daylight, framed, inked, part_colours
from ml_core.plates.legs import leg_colour
from ml_core.plates.outlines import values_at
from ml_core.plates.painting import Painting
from ml_core.plates.specimens import BEAK, EYE, LEG, visible
from ml_core.plates.warps import warp

WASHES = 9
FACE_ON = 22
"""A bill this many pixels inside the outline points at the viewer."""
GRAY = (72.0, 0.0, 2.0)


@dataclass(frozen=True)
class Shape:
    """A relative's composite, as a sketch needs it."""

    pixels: Pixels
    parts: Floats

    @property
    def alpha(self) -> Floats:
        return self.pixels[..., 3].astype(np.float32) / 255


def paint_outline(shape: Shape) -> Painting:
    lab = np.full((*shape.alpha.shape, 3), GRAY, np.float32)
    pixels, parts = framed(_drawn(lab, shape), shape.alpha, shape.parts)
    return Painting("outline", pixels, parts, np.full((len(PARTS), 3), np.nan))


def paint_sketch(shape: Shape, canvas: Canvas, model: Cutout, birds: Sequence[Cutout]) -> Painting:
    """Flat washes of the birds' colours. ``model`` is the shape cut out, and ``canvas`` its own.

    Nothing of the relative's pattern is kept, since that would be another species' field marks.
    """
    layers = align(canvas, model, birds, by_colour=False)[1:]
    weights = [(blur(layer.clear, 2) + 0.01)[..., None] / (1 + n) for n, layer in enumerate(layers)]
    mean = sum(layer.lab * weight for layer, weight in zip(layers, weights, strict=True))
    lab = _washes(daylight(mean / np.sum(weights, axis=0), shape.alpha), shape.alpha)

    legs = ramp(warp(distance_to(model.body), canvas.mapping), 1, 4)
    legs *= glow(legs.shape, shape.parts[LEG], 90) > 0.3
    lab += (leg_colour(birds).astype(np.float32) - lab) * legs[..., None]
    colours = part_colours(lab, shape.alpha, shape.parts)
    pixels, parts = framed(_drawn(lab, shape), shape.alpha, shape.parts)
    keys = tuple(bird.view.specimen.key for bird in birds)
    return Painting("sketch", pixels, parts, colours, keys, plumage=birds[0].view.specimen.plumage)


def _washes(lab: Floats, alpha: Floats) -> Floats:
    for _ in range(2):
        lab = cast(Floats, cv2.bilateralFilter(lab, 9, 22, 4))
    lab = brushed(lab, 6)
    inside = alpha > 0
    palette, entries = quantise(lab[inside], WASHES)
    flat = lab.copy()
    flat[inside] = palette[entries]
    return blur(0.55 * flat + 0.45 * lab, 0.9)


def _drawn(lab: Floats, shape: Shape) -> Floats:
    """Washes with a paper's grain, an eye and a pen line."""
    height, width = shape.alpha.shape
    grain = np.random.default_rng(0).normal(size=(height // 3, width // 3)).astype(np.float32)
    lab = lab.copy()
    lab[..., 0] += 1.1 * resize(grain, width, height)
    inside, eye = depth(shape.alpha > 0.5), shape.parts[EYE]
    # An owl looks straight at us, and its one eye part lies between its eyes.
    in_profile = (values_at(inside, visible(shape.parts[[BEAK]])) < FACE_ON).all()
    if in_profile and not np.isnan(eye).any():
        radius = float(np.clip(0.15 * values_at(inside, eye[None])[0], 2.2, 4.5))
        for centre, size, light in ((eye, radius, 8), (eye - 0.3 * radius, 0.27 * radius, 92)):
            spot = ramp(glow(lab.shape, centre, size), 0.48, 0.7)[..., None]
            lab += (np.array([light, 0, 0], np.float32) - lab) * spot
    return inked(lab, shape.alpha, 0.62)
