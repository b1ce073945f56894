"""Silhouettes as closed curves."""

from typing import cast

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from ml_core.arrays import Bools, Floats
from ml_core.plates.filters import resize
from ml_core.plates.specimens import visible


def outline_of(mask: Bools) -> Floats:
    """Points a pixel apart round the largest piece of a mask that is not empty: (n, 2)."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return max(contours, key=cv2.contourArea)[:, 0].astype(np.float32)


def solid(mask: Bools) -> Bools:
    """The mask's largest piece, with its holes filled."""
    canvas = np.zeros(mask.shape, np.uint8)
    if mask.any():
        cv2.fillPoly(canvas, [outline_of(mask).astype(np.int32)], 1)
    return canvas > 0


def hull(shape: tuple[int, ...], parts: Floats) -> Bools:
    """A mask of the convex hull of the visible parts."""
    canvas = np.zeros(shape[:2], np.uint8)
    if len(points := visible(parts)):
        cv2.fillConvexPoly(canvas, cv2.convexHull(points.astype(np.int32)), 1)
    return canvas > 0


def smoothed(outline: Floats, sigma: float) -> Floats:
    """The outline without its wobbles. What the first pass shrinks, a second gives back."""
    once = gaussian_filter1d(outline, sigma, axis=0, mode="wrap")
    return cast(Floats, once + gaussian_filter1d(outline - once, sigma, axis=0, mode="wrap"))


def values_at(picture: Floats, points: Floats) -> Floats:
    """The picture's nearest pixel to each point."""
    x, y = np.clip(points.round(), 0, np.array(picture.shape[1::-1]) - 1).astype(int).T
    return picture[y, x]


def filled(outline: Floats, shape: tuple[int, ...]) -> Floats:
    """How much of each pixel lies inside the outline."""
    height, width = shape[:2]
    canvas = np.zeros((height * 3, width * 3), np.uint8)
    cv2.fillPoly(canvas, [((outline * 3 + 1) * 16).round().astype(np.int32)], 1, shift=4)
    return resize(canvas.astype(np.float32), width, height)


def tip(outline: Floats, near: Floats, away_from: Floats, reach: float) -> Floats:
    """The end of a bill or tail: of the outline within reach of its part, the farthest point."""
    onward = (outline - near) @ (near - away_from) > -0.3 * np.sum((near - away_from) ** 2)
    close = outline[onward & (np.linalg.norm(outline - near, axis=1) < reach)]
    if not len(close):
        return np.full(2, np.nan)
    return cast(Floats, close[np.linalg.norm(close - away_from, axis=1).argmax()])
