"""Telling bird from background, and legs from the rest, on the small backbone's patch tokens."""

from dataclasses import dataclass

import numpy as np

from ml_core.arrays import Bools, Floats
from ml_core.backbone import PATCH
from ml_core.plates.filters import blur, ramp, resize
from ml_core.plates.outlines import hull
from ml_core.plates.specimens import BODY, HEAD, indices

DOTS = 7
"""A patch's mask is predicted as this many dots a side."""


@dataclass(frozen=True)
class Foreground:
    """A two-layer network that draws each patch's share of the bird, and a linear leg score."""

    mean: Floats
    axes: Floats
    hidden_weights: Floats
    hidden_biases: Floats
    dot_weights: Floats
    dot_biases: Floats
    leg_weights: Floats

    def bird_logits(self, patches: Floats) -> Floats:
        """For every pixel."""
        rows, columns = patches.shape[:2]
        hidden = with_neighbours(patches, self.mean, self.axes) @ self.hidden_weights
        dots = np.maximum(hidden + self.hidden_biases, 0) @ self.dot_weights + self.dot_biases
        dots = dots.reshape(rows, columns, DOTS, DOTS).swapaxes(1, 2).reshape(rows * DOTS, -1)
        return resize(blur(dots.clip(-8, 8), 1), columns * PATCH, rows * PATCH)

    def leg_logits(self, patches: Floats) -> Floats:
        return linear_logits(patches, self.leg_weights)


def with_parts(logits: Floats, parts: Floats) -> Floats:
    """The logits, raised inside the head and the body, and undecided where a long bill may run."""
    logits = np.where(bill_path(logits.shape, parts), np.maximum(logits, -0.9), logits)
    return logits + 3 * core_of(logits.shape, parts)


def bill_path(shape: tuple[int, ...], parts: Floats) -> Bools:
    """The beak's part marks the middle of a long bill, whose end may curve up or down."""
    beak, eye, crown, throat = parts[indices("beak", "eye", "crown", "throat")] @ (1, 1j)
    bill = beak - eye
    if not abs(bill) > 0.9 * abs(crown - throat):
        return np.zeros(shape[:2], bool)
    corners = beak + bill * np.array([-0.2 + 0.1j, -0.2 - 0.1j, 1.5 + 0.3j, 1.2 - 0.9j])
    return hull(shape, np.column_stack([corners.real, corners.imag]))


def core_of(shape: tuple[int, ...], parts: Floats) -> Floats:
    inside = hull(shape, parts[HEAD]) | hull(shape, parts[BODY])
    return ramp(blur(inside.astype(np.float32), 4), 0.5, 0.95)


def linear_logits(patches: Floats, weights: Floats) -> Floats:
    rows, columns = patches.shape[:2]
    logits = (patches @ weights[:-1] + weights[-1]).clip(-8, 8)
    return blur(resize(logits, columns * PATCH, rows * PATCH), 2)


def with_neighbours(patches: Floats, mean: Floats, axes: Floats) -> Floats:
    """A row a patch: its token, and the main components of the nine tokens round it."""
    rows, columns = patches.shape[:2]
    centred = (patches - mean) / 2
    reduced = np.pad(centred @ axes / 3, ((1, 1), (1, 1), (0, 0)))
    around = [reduced[y : y + rows, x : x + columns] for y in range(3) for x in range(3)]
    return np.concatenate([centred, *around], axis=2).reshape(rows * columns, -1)
