"""Mixing aligned layers into one bird that is crisp, yet is none of them."""

from collections.abc import Sequence

import numpy as np

from ml_core.arrays import Floats
from ml_core.plates.alignment import Layer
from ml_core.plates.filters import blur, dot, resize, squared_length

BANDS = (2.0, 7.0)
LARGEST_SHARE = 0.4
"""Of the detail at any place where other photos show the bird too."""


def blend(layers: Sequence[Layer]) -> tuple[Floats, Floats]:
    """The mixed picture in CIELAB, and each layer's share of it.

    Broad colour is the mean of all that agree, which evens out the light. A mean would blur bars
    and streaks, so each finer band comes from the layers that match the first there, and then gets
    back the contrast that mixing cost it.
    """
    body = layers[0].inside > 0
    pyramids = [[layer.lab, *(blur(layer.lab, sigma) for sigma in BANDS)] for layer in layers]
    trust = _trust(layers, [pyramid[-1] for pyramid in pyramids])
    weights = _normalised(trust)
    picture = _mixed([pyramid[-1] for pyramid in pyramids], weights)
    shares = [weights[:, body].mean(1)]
    for level, sigma in enumerate(BANDS):
        bands = [pyramid[level] - pyramid[level + 1] for pyramid in pyramids]
        band, weights = _mixed_detail(bands, trust, 3 + 1.2 * sigma)
        picture += band
        shares.append(weights[:, body].mean(1))
    return picture, np.mean(shares, axis=0)


def _trust(layers: Sequence[Layer], colours: Sequence[Floats]) -> Floats:
    """Where each layer shows the bird, in a colour near the one that most layers have."""
    height, width = layers[0].clear.shape
    small = np.array([resize(colour, width // 4, height // 4) for colour in colours])
    seen = np.array([resize(layer.clear, width // 4, height // 4) for layer in layers]) + 1e-3
    seen[0] *= 2
    small *= np.array([0.7, 1, 1], np.float32)
    alike = np.array([np.exp(-squared_length(small - one) / (2 * 16**2)) for one in small])
    support = (alike * seen).sum(1)
    support = (support / support.max(0)) ** 2 * (0.25 + alike[0])
    return np.array(
        [
            (blur(layer.clear, 1.5) ** 2 + 1e-3) * resize(agreed, width, height)
            for layer, agreed in zip(layers, support, strict=True)
        ]
    )


def _mixed_detail(bands: Sequence[Floats], trust: Floats, window: float) -> tuple[Floats, Floats]:
    energy = np.array([blur(squared_length(band), window) for band in bands]) + 0.3
    match = np.array([blur(dot(band, bands[0]), window) for band in bands])
    match /= np.sqrt(energy * energy[0])
    weights = trust * np.exp(4 * match)
    weights[0] = np.minimum(
        8 * weights[0], weights[1:].sum(0) * LARGEST_SHARE / (1 - LARGEST_SHARE) + 0.3 * trust[0]
    )
    weights = _normalised(weights)
    band = _mixed(bands, weights)
    wanted = (weights * np.sqrt(energy)).sum(0)
    gain = wanted / np.sqrt(blur(squared_length(band), window) + 0.3)
    return band * gain.clip(1, 1.6)[..., None], weights


def _normalised(weights: Floats) -> Floats:
    weights = weights + np.float32(1e-12)
    return np.asarray(weights / weights.sum(0))


def _mixed(pictures: Sequence[Floats], weights: Floats) -> Floats:
    total = np.zeros_like(pictures[0])
    for picture, weight in zip(pictures, weights, strict=True):
        total += picture * weight[..., None]
    return total
