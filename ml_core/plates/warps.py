"""Maps from a plate's pixels to a photo's: splines through landmarks, and dense flow.

A map is an array (height, width, 2) that gives, for each pixel, the x and y to look up.
"""

from typing import cast

import cv2
import numpy as np
from scipy.interpolate import RBFInterpolator

from ml_core.arrays import Floats
from ml_core.plates.filters import blur, dot, pixel_grid, resize

SPLINE_STEP = 8


def warp(picture: Floats, mapping: Floats, crisp: bool = False) -> Floats:
    method = cv2.INTER_CUBIC if crisp else cv2.INTER_LINEAR
    return cast(Floats, cv2.remap(picture, mapping, None, method, None, cv2.BORDER_REPLICATE))


def similarity(source: Floats, target: Floats) -> tuple[complex, complex]:
    """The turn and scale, and the shift, that best carry points onto others, as complex numbers."""
    both = ~np.isnan(source + target).any(1)
    start, end = source[both] @ (1, 1j), target[both] @ (1, 1j)
    centred = start - start.mean()
    turn = np.vdot(centred, end - end.mean()) / (np.vdot(centred, centred) + 1e-9)
    return complex(turn), complex(end.mean() - turn * start.mean())


def moved(points: Floats, turn: complex, shift: complex) -> Floats:
    result = (points[..., 0] + 1j * points[..., 1]) * turn + shift
    return np.stack([result.real, result.imag], -1)


def spline_map(on_plate: Floats, in_photo: Floats, slack: Floats, shape: tuple[int, ...]) -> Floats:
    """A thin-plate spline through the landmarks seen in both; slack lets it miss one."""
    height, width = shape[:2]
    scale = max(height, width)
    turn, shift = similarity(on_plate, in_photo)
    both = ~np.isnan(on_plate + in_photo).any(1)
    # Loosely pinned corners keep the spline tame where landmarks are few or in a line.
    corners = np.array([(-1, -1), (-1, 2), (2, -1), (2, 2)]) * scale
    spline = RBFInterpolator(
        np.vstack([on_plate[both], corners]) / scale,
        np.vstack([(in_photo - moved(on_plate, turn, shift))[both], np.zeros((4, 2))]),
        smoothing=np.append(slack[both], np.ones(4)),
    )
    coarse = pixel_grid(height // SPLINE_STEP, width // SPLINE_STEP)
    coarse = (coarse + 0.5) * (width / coarse.shape[1], height / coarse.shape[0]) - 0.5
    bend = spline(coarse.reshape(-1, 2) / scale).reshape(coarse.shape)
    coarse_map = (moved(coarse, turn, shift) + bend - coarse * abs(turn)).astype(np.float32)
    return resize(coarse_map, width, height) + pixel_grid(height, width) * np.float32(abs(turn))


def flow(fixed: Floats, moving: Floats, window: float, steps: int, damping: float) -> Floats:
    """The smooth shift of each pixel that makes ``moving`` match ``fixed``, in all channels.

    Lucas and Kanade's method, repeated. ``damping`` holds still the places with little to go by.
    """
    grid = pixel_grid(*fixed.shape[:2])
    shift = np.zeros_like(grid)
    for step in range(steps):
        current = warp(moving, grid + shift) if step else moving
        middle, error = (current + fixed) / 2, fixed - current
        dx, dy = (cast(Floats, cv2.Sobel(middle, -1, x, 1 - x, None, 1, 0.5)) for x in (1, 0))
        terms = np.dstack([dot(dx, dx), dot(dx, dy), dot(dy, dy), dot(dx, error), dot(dy, error)])
        xx, xy, yy, xe, ye = np.moveaxis(blur(terms, window), 2, 0)
        xx, yy = xx + damping, yy + damping
        change = np.dstack([yy * xe - xy * ye, xx * ye - xy * xe]) / (xx * yy - xy * xy)[..., None]
        shift = blur(shift + (1.5 * change).clip(-1.5, 1.5), window / 2)
    return shift


def followed(mapping: Floats, shift: Floats) -> Floats:
    """A map after a flow, which may have been found at a smaller size."""
    height, width = mapping.shape[:2]
    shift = resize(shift, width, height) * (width / shift.shape[1])
    return warp(mapping, pixel_grid(height, width) + shift)
