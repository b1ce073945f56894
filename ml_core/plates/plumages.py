"""Sorting a species' birds by plumage."""

from collections.abc import Sequence

import numpy as np

from ml_core.arrays import Floats
from ml_core.averages import known_mean
from ml_core.backbone import PATCH
from ml_core.plates.cutouts import Cutout
from ml_core.plates.filters import glow, resize
from ml_core.plates.specimens import indices

FEATHERED = indices("back", "belly", "breast", "crown", "eye", "nape", "throat", "wing")


def at_parts(picture: Floats, weight: Floats, parts: Floats, sigma: float) -> Floats:
    """The weighted mean of a picture round each part; NaN for a hidden one."""
    weights = np.array([glow(weight.shape, part, sigma) * (weight + 1e-4) for part in parts])
    weights = weights.reshape(len(parts), -1)
    totals = weights.sum(1, keepdims=True)
    return np.asarray(weights @ picture.reshape(weight.size, -1) / np.where(totals, totals, np.nan))


def colour_distances(colours: Floats) -> Floats:
    """Between every two birds' colours (n, parts, 3), mostly forgiving a change of light."""
    # Shade dims chroma along with lightness, so chroma is taken in proportion to it.
    light = colours[..., :1]
    steady = np.concatenate([0.7 * light, colours[..., 1:] * 75 / (light + 25)], -1)
    apart = steady[:, None] - steady
    apart -= known_mean(apart, axis=2)[:, :, None] * (0.7, 0.2, 0.3)
    return np.nan_to_num(np.sqrt(known_mean((apart**2).sum(-1))), nan=30)


def plumage_distances(cutouts: Sequence[Cutout]) -> tuple[Floats, Floats]:
    """How unlike every two birds are, part for part: in colour, and in the backbone's eyes."""
    colours, tokens = [], []
    for cutout in cutouts:
        rows, columns = cutout.patches.shape[:2]
        parts = cutout.view.parts[FEATHERED]
        lab, clear = (resize(each, columns * 7, rows * 7) for each in (cutout.lab, cutout.clear))
        colours.append(at_parts(lab, clear, parts / 2, 0.03 * cutout.size))
        tokens.append(
            at_parts(cutout.patches, resize(clear, columns, rows), parts / PATCH - 0.5, 1.2)
        )
    unit = np.array(tokens) / np.linalg.norm(tokens, axis=-1, keepdims=True)
    unlike = 1 - known_mean(np.einsum("apd,bpd->abp", unit, unit))
    return colour_distances(np.array(colours)), np.nan_to_num(unlike, nan=0.5).clip(0)
