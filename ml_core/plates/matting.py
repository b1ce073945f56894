"""Sharpening a coarse guess at where the bird is, by the colours on either side of its edge."""

import cv2
import numpy as np

from ml_core.arrays import Floats, Pixels
from ml_core.plates.filters import blur, depth, lab_picture, quantise, ramp, squared_length
from ml_core.recogniser.numerics import sigmoid

COLOURS = 40
CELL = 8
ROUNDS = 3
# Any colour may be a bill's or a leg's, so one unseen on the bird is likelier than on the ground.
UNSEEN_ON_BIRD = 0.02
UNSEEN_ON_BACKGROUND = 0.002


class LocalColours:
    """How common each pixel's colour is nearby, among some of the picture's pixels.

    GrabCut has one colour model for the whole bird and charges for outline, which costs it bills
    and legs. Local histograms do neither, in a tenth of the time.
    """

    def __init__(self, pixels: Pixels) -> None:
        height, width = pixels.shape[:2]
        lab = lab_picture(pixels) * np.array([1, 1.6, 1.6], np.float32)
        palette, entries = quantise(lab.reshape(-1, 3), COLOURS)
        self._likeness = np.exp(-squared_length(palette[:, None] - palette) / 72)
        self._shape = (-(-height // CELL), -(-width // CELL), COLOURS)
        cells = np.add.outer(np.arange(height) // CELL * self._shape[1], np.arange(width) // CELL)
        self._bins = cells * COLOURS + entries.reshape(height, width)

    def log_share(self, weight: Floats, floor: float) -> Floats:
        totals = np.bincount(self._bins.ravel(), weight.ravel(), int(np.prod(self._shape)))
        counts = totals.reshape(self._shape).astype(np.float32)
        near = blur(counts, 1.5) + 0.1 * blur(counts, 4) + 1e-3 * counts.mean((0, 1)) + 1e-6
        share = near @ self._likeness / near.sum(2, keepdims=True)
        return np.asarray(np.log(share + floor).ravel()[self._bins])


def matte(pixels: Pixels, logits: Floats) -> Floats:
    """The chance that each pixel is bird. Colour decides only near the edge of the guess."""
    core = ramp(depth(logits > 0), 5, 10)
    return _refined(LocalColours(pixels), np.minimum(logits, 2), core)


def matte_by_colour(pixels: Pixels, logits: Floats, core: Floats) -> tuple[Floats, float]:
    """The same, where colour decides everywhere but in ``core``, which is known to be bird.

    That is exact for a bird that stands out and poor for one that does not, so the second result
    says how much of the core has a colour that the background lacks.
    """
    colours = LocalColours(pixels)
    alpha = _refined(colours, np.minimum(logits, 1) + ramp(depth(logits > 0), 10, 30) * 2, core)
    rare = colours.log_share(ramp(logits, -1, -2), UNSEEN_ON_BACKGROUND) < np.log(0.05)
    return alpha, float((rare * core).sum() / (core.sum() + 1))


def _refined(colours: LocalColours, prior: Floats, core: Floats) -> Floats:
    bird, background = core, ramp(prior, -1, -2)
    alpha = np.full_like(prior, 0.5)
    for _ in range(ROUNDS):
        evidence = colours.log_share(bird, UNSEEN_ON_BIRD)
        evidence -= colours.log_share(background, UNSEEN_ON_BACKGROUND)
        belief = blur((prior + 8 * core + 1.3 * evidence).clip(-5, 5), 0.8)
        alpha = sigmoid(belief + 4 * blur(alpha, 1.5) - 2)
        bird = np.maximum(core, cv2.erode(alpha, np.ones((5, 5))) ** 2)
        background = np.square(cv2.erode(1 - alpha, np.ones((3, 3))), dtype=np.float32)
    return alpha
