"""Legs, which are measured in the photos and then drawn.

They are too thin, and stand too differently, to survive blending, and toes cut from a photo bring
the perch along.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ml_core.arrays import Floats
from ml_core.plates.alignment import Layer, located
from ml_core.plates.cutouts import Cutout
from ml_core.plates.feet import Feet
from ml_core.plates.filters import blur, depth, distance_to, ramp, resize, squared_length
from ml_core.plates.outlines import outline_of, values_at
from ml_core.plates.specimens import LEG, visible

FINENESS = 3
LONG = 0.42
"""Legs longer than this, against the root of the body's area, show their joint."""


@dataclass(frozen=True)
class Legs:
    hip: Floats
    """Where they leave the body, on the canvas."""
    lean: float
    """Radians forward of straight down."""
    length: float
    """Against the root of the body's area."""
    colour: Floats


def measure_legs(layers: Sequence[Layer], feet: Feet) -> Legs | None:
    """None if the first bird is swimming or flying, or too few show a leg."""
    shown = [layer for layer in layers if not np.isnan(layer.cutout.view.parts[LEG, 0])]
    if len(shown) < (1 if shown and shown[0] is layers[0] else 0.7 * len(layers)):
        return None
    if feet.webbed and len(shown) < 0.85 * len(layers) and not _stands(layers[0].cutout):
        return None
    hips, leans, lengths = [], [], []
    for layer in shown:
        hip, foot = _hip_and_foot(layer.cutout)
        hips.append(located(hip[None], layer.mapping)[0])
        leans.append(np.arctan2(hip[0] - foot[0], foot[1] - hip[1]))
        lengths.append(np.linalg.norm(foot - hip) / layer.cutout.size)
    return Legs(
        np.median(hips, axis=0),
        float(np.median(leans)),
        float(np.quantile(lengths, 0.85)),
        leg_colour([layer.cutout for layer in shown]),
    )


def _stands(cutout: Cutout) -> bool:
    clearance = values_at(distance_to(cutout.body), visible(cutout.view.parts[[LEG]]))
    return bool((clearance > 0.06 * cutout.size).any() and cutout.legs.any())


def leg_colour(cutouts: Sequence[Cutout]) -> Floats:
    """Over the birds whose legs were cut out, else a neutral horn."""
    colours = []
    for cutout in cutouts:
        bare = (depth(cutout.legs) > 1.2) & (distance_to(cutout.body) > 0.04 * cutout.size)
        if bare.sum() >= 25:
            # The mask is a little wide, so take the half that is least like the background.
            around = (distance_to(cutout.legs) < 8) & ~cutout.legs & ~cutout.body
            pixels = cutout.lab[bare]
            unlike = squared_length(pixels - np.median(cutout.lab[around], axis=0))
            colours.append(np.median(pixels[unlike >= np.median(unlike)], axis=0))
    if not colours:
        return np.array([32.0, 4.0, 6.0])
    # Shade and the greenery behind pull thin legs toward dark green, so lean the other way.
    light, red, yellow = np.transpose(colours)
    colour = np.median(light), np.quantile(red, 0.65), np.quantile(yellow, 0.65)
    return np.asarray(np.clip(colour, (14, 0, 0), (72, 70, 70)))


def _hip_and_foot(cutout: Cutout) -> tuple[Floats, Floats]:
    points = np.vstack([np.argwhere(cutout.legs)[:, ::-1], cutout.view.parts[[LEG] * 10]])
    reach = values_at(distance_to(cutout.body), points)
    foot = points[reach >= np.quantile(reach, 0.93)].mean(0)
    outline = outline_of(cutout.body)
    roots = points[reach < 3]
    near = roots.mean(0) if len(roots) > 10 else foot
    return outline[np.linalg.norm(outline - near, axis=1).argmin()], foot


def draw_legs(legs: Legs, feet: Feet, body: Floats) -> tuple[Floats, Floats]:
    """Colour and opacity of both legs, to go behind a body with room below it."""
    size = float(np.sqrt(body.sum()))
    outline = outline_of(body > 0.5)
    # A bird that stands on straight legs has them under its weight.
    balanced = np.nonzero(body > 0.5)[1].mean() + 0.05 * size, legs.hip[1]
    wanted = (legs.hip + balanced) / 2 if feet.leans[1] < 0.4 else legs.hip
    hip = complex(*outline[np.linalg.norm(outline - wanted, axis=1).argmin()])
    length = size * np.clip(legs.length, *feet.lengths)
    wading = length > LONG * size
    lean = np.clip(legs.lean, *((0.02, 0.12) if wading else feet.leans))
    width, toe = size * feet.width, size * feet.toe
    slope = 1.7 * max(lean - 0.7, 0)

    lab = np.zeros((*body.shape, 3), np.float32)
    alpha = np.zeros_like(body)
    for shift, turn, shade in ((-0.075, 0.12, 0.78), (0.035, -0.04, 1.0)):
        top = hip + size * shift * np.exp(1j * lean / 2)
        foot = top + length * np.exp(1j * (np.pi / 2 + lean + turn)) - 0.02j * size * (shade < 1)
        mask = _leg_mask(body.shape, top, foot, width, toe, feet.webbed, wading, slope)
        rounded = blur(mask, 0.3 * width)
        lit = rounded - np.roll(rounded, (1, 1), (0, 1))
        light = legs.colour[0] * shade * (0.62 + 0.48 * rounded) + 40 * lit + 3
        light *= 0.7 + 0.3 * ramp(distance_to(body > 0.5), 0, 0.08 * size)
        colour = np.dstack([light, *(np.full_like(light, 1.2 * c) for c in legs.colour[1:])])
        lab += (colour - lab) * np.where(alpha > 0, mask, mask > 0)[..., None]
        alpha = np.maximum(alpha, mask)
    return lab, alpha


def _leg_mask(
    shape: tuple[int, ...],
    top: complex,
    foot: complex,
    width: float,
    toe: float,
    webbed: bool,
    wading: bool,
    slope: float,
) -> Floats:
    """One leg, with points as complex numbers. ``slope`` tips the toes up, as on a trunk."""
    canvas = np.zeros((shape[0] * FINENESS, shape[1] * FINENESS), np.uint8)

    def fine(point: complex) -> tuple[int, int]:
        return round(point.real * FINENESS), round(point.imag * FINENESS)

    def stroke(points: list[complex], widths: list[float]) -> None:
        along = np.linspace(0, len(points) - 1, 40 * len(points))
        steps = range(len(points))
        for point, thickness in zip(
            np.interp(along, steps, points), np.interp(along, steps, widths), strict=True
        ):
            cv2.circle(canvas, fine(point), round(thickness * width * FINENESS / 2), 1, -1)

    down = (foot - top) / abs(foot - top)
    root = top - 7 * width * down
    if wading:
        joint = top + 0.38 * (foot - top) + 0.07 * abs(foot - top)
        knob = 1.8 * width * down
        stroke([root, top, joint - knob, joint, joint + knob, foot], [2.2, 1.4, 1, 1.5, 1, 0.9])
    else:
        stroke([root, top, foot - 1.5 * width * down, foot], [1.6, 1.15, 0.9, 1.25])

    reach = toe * np.exp(1j * slope)
    ends = [-0.72 - 0.1j, -1 + 0.1j, -0.62 + 0.3j]
    for end in ends:
        knuckle, claw = 0.55 * end - 0.04j, 1.1 * end + 0.09j
        stroke([foot + reach * at for at in (0, knuckle, end, claw)], [0.9, 0.68, 0.55, 0.15])
    if webbed:
        cv2.fillPoly(canvas, [np.array([fine(foot + reach * at) for at in (0, *ends)])], 1)
    hind = 0.2 if webbed else 0.35 if wading else 0.6
    stroke([foot + reach * hind * at for at in (0, 0.7 + 0.05j, 1 + 0.25j)], [0.9, 0.6, 0.15])
    return resize(canvas.astype(np.float32), shape[1], shape[0])
