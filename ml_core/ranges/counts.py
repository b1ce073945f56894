"""Sightings counted by cube and species, packed by patch at about two bytes a count."""

import hashlib
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from ml_core.arrays import Ints
from ml_core.ranges.grid import ALL_CUBES, PERIODS

PATCH = 32
"""Cubes along the side of a patch."""
_KEY_SHAPE = (2**16, PATCH, PATCH, PERIODS)

type Patch = tuple[int, int]


class Entries(NamedTuple):
    cubes: Ints
    species: Ints
    counts: Ints


@dataclass(frozen=True)
class CubeCounts:
    """Species are numbered by ``codes``. The next number counts complete checklists, if known."""

    codes: list[str]
    patches: Mapping[Patch, bytes]

    def within(self, low: Ints, high: Ints) -> Entries:
        """Those from the row and column ``low`` up to, but without, ``high``."""
        found = [Entries(np.zeros((0, 3), np.int32), np.zeros(0, np.int32), np.zeros(0, np.uint32))]
        along = (range(low[axis] // PATCH, (high[axis] - 1) // PATCH + 1) for axis in (0, 1))
        for row, column in sorted(self.patches.keys() & product(*along)):
            gaps, counts = _unshuffle(zlib.decompress(self.patches[row, column])).reshape(2, -1)
            species, rows, columns, periods = _split(gaps.cumsum(dtype=np.uint32))
            rows += row * PATCH
            columns += column * PATCH
            kept = (rows >= low[0]) & (rows < high[0]) & (columns >= low[1]) & (columns < high[1])
            cubes = np.column_stack([rows[kept], columns[kept], periods[kept]])
            found.append(Entries(cubes, species[kept], counts[kept]))
        return Entries(*map(np.concatenate, zip(*found, strict=True)))

    def everywhere(self) -> Entries:
        return self.within(np.zeros(2, int), np.array(ALL_CUBES))

    def digest(self) -> str:
        digest = hashlib.sha256(repr((self.codes, sorted(self.patches))).encode())
        for patch in sorted(self.patches):
            digest.update(zlib.decompress(self.patches[patch]))
        return digest.hexdigest()[:32]


def pack_patches(entries: Entries) -> dict[Patch, bytes]:
    """No two entries may be for the same cube and species."""
    patches, inner = np.divmod(entries.cubes[:, :2].astype(np.int64), PATCH)
    keys = np.ravel_multi_index((entries.species, *inner.T, entries.cubes[:, 2]), _KEY_SHAPE)
    numbers = patches[:, 0] << 8 | patches[:, 1]
    order = np.argsort(numbers << 32 | keys)
    packed = {}
    for members in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
        if len(members):
            values = np.concatenate([np.diff(keys[members], prepend=0), entries.counts[members]])
            # Grouping the bytes by significance leaves long runs of zeros.
            shuffled = values.astype("<u4").view(np.uint8).reshape(-1, 4).T
            row, column = patches[members[0]].tolist()
            packed[row, column] = zlib.compress(shuffled.tobytes(), 1)
    return packed


def _unshuffle(data: bytes) -> Ints:
    return np.column_stack(tuple(np.frombuffer(data, np.uint8).reshape(4, -1))).view("<u4")


def _split(keys: Ints) -> list[Ints]:
    """As ``np.unravel_index``, which is several times slower."""
    parts = []
    for size in _KEY_SHAPE[:0:-1]:
        rest = keys // size
        parts.append(keys - rest * size)
        keys = rest
    return [part.astype(np.int32) for part in (keys, *reversed(parts))]
