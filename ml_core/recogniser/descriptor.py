"""A bird's descriptor: its class token and its tokens pooled at the parts, in 1,088 bytes."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from ml_core.arrays import Floats, Ints
from ml_core.backbone import Tokens
from ml_core.geometry import PARTS
from ml_core.recogniser.numerics import unit_length

REGIONS = {
    "head": ("beak", "crown", "eye", "forehead", "nape", "throat"),
    "upperparts": ("back", "wing"),
    "underparts": ("belly", "breast", "leg"),
    "tail": ("tail",),
}
LENGTHS = {"whole": 512, "head": 256, "upperparts": 128, "underparts": 128, "tail": 64}
BLOCKS = {
    name: slice(end - length, end)
    for (name, length), end in zip(LENGTHS.items(), accumulate(LENGTHS.values()), strict=True)
}
LENGTH = sum(LENGTHS.values())
_MEMBERSHIP = np.array([[part in parts for part in PARTS] for parts in REGIONS.values()], "float32")


def pool(tokens: Tokens, heat: Floats) -> Floats:
    """One unit vector for the whole bird and one for each region: (5, width)."""
    pooled = _MEMBERSHIP @ heat @ tokens.patches.reshape(heat.shape[1], -1)
    return unit_length(np.vstack([tokens.summary, pooled]))


@dataclass(frozen=True)
class Compressor:
    """Principal components of each pool, rounded to bytes."""

    means: Floats
    components: Floats
    """(LENGTH, width)."""
    steps: Floats

    def compress(self, pools: Floats) -> Ints:
        values = np.concatenate(
            [
                self.components[block] @ centred
                for block, centred in zip(BLOCKS.values(), pools - self.means, strict=True)
            ]
        )
        levels: Ints = np.round(values / self.steps).clip(-127, 127).astype(np.int8)
        return levels

    def expand(self, descriptors: Ints) -> Floats:
        return np.multiply(descriptors, self.steps, dtype=np.float32)


def fit_compressor(pools: Floats) -> Compressor:
    """``pools`` is (photos, 5, width)."""
    means = pools.mean(axis=0)
    components, spreads = [], []
    for length, centred in zip(LENGTHS.values(), (pools - means).swapaxes(0, 1), strict=True):
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        components.append(axes.T[::-1][:length])
        spreads.append(np.sqrt(variances[::-1][:length].clip(1e-6)))
    # Eight standard deviations leave room for birds unlike any that were seen.
    return Compressor(means, np.vstack(components), np.concatenate(spreads) * 8 / 127)
