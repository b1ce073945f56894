"""What is kept of each training photo, so that a site can retrain without having the photo."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ml_core.arrays import Bools, Floats, Ints, joined

type Texts = NDArray[np.str_]

FOLDS = 5
DIGEST_LENGTH = 16
SMALL_SOURCE = 12
WELL_COVERED = 13


@dataclass(frozen=True)
class TrainingSet:
    """One row a photo."""

    digests: Texts
    """The start of each file's SHA-256."""
    codes: Texts
    vectors: Ints
    sources: Texts
    exposures: Ints
    """Equal for photos that are cut from one exposure or belong to one observation."""
    photographers: Ints
    """A hash of the name; zero when unknown."""
    geometry: Floats
    """The box, then x and y of each part, NaN where hidden."""
    own: Bools
    """Whether the site that made the release held the photo, or only inherited its descriptor."""
    named_as: Texts
    """What it was called when its fold was held out; empty where that could not be tried."""

    @classmethod
    def of(cls, codes: Texts, vectors: Ints) -> Self:
        """Unrelated photos from one source, of which nothing else is known."""
        numbers, blank = np.arange(len(codes)), np.full(len(codes), "")
        return cls(
            digests=numbers.astype(str),
            codes=codes,
            vectors=vectors,
            sources=blank,
            exposures=numbers,
            photographers=np.zeros_like(numbers),
            geometry=np.empty((len(codes), 0)),
            own=np.ones(len(codes), bool),
            named_as=blank,
        )

    def __len__(self) -> int:
        return len(self.digests)

    def subset(self, rows: Ints | Bools) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, sets: Sequence[Self]) -> Self:
        """Every photo once, in order of digest. An earlier set's row wins."""
        whole = joined(sets)
        return whole.subset(np.unique(whole.digests, return_index=True)[1])

    def folds(self) -> Ints:
        """Each photo's validation fold. Photos that may flatter each other share one.

        They go by photographer where known. Otherwise a species' few photos from one source stay
        together, so that they are judged as a stranger's would be; a large source goes by exposure.
        """
        folds = np.zeros(len(self), int)
        for rows in self._rows_by_species():
            groups = self._groups(rows)
            names, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
            filled = np.zeros(FOLDS)
            chosen = np.zeros(len(names), int)
            for group in np.argsort(-sizes, kind="stable"):
                chosen[group] = filled.argmin()
                filled[chosen[group]] += sizes[group]
            folds[rows] = (chosen[members] + text_hash(self.codes[rows[0]])) % FOLDS
        return folds

    def thinned(self, left_out: float, cut: float, seed: int) -> Bools:
        """The photos kept when these shares of species are left out, or cut to 1 to 4 photos."""
        random = np.random.default_rng(seed)
        kept = np.ones(len(self), bool)
        for rows in self._rows_by_species():
            exposures = random.permutation(np.unique(self.exposures[rows]))
            draw = random.random()
            if draw < left_out:
                kept[rows] = False
            elif draw < left_out + cut and len(exposures) >= WELL_COVERED:
                kept[rows] = np.isin(self.exposures[rows], exposures[: random.integers(1, 5)])
        return kept

    def _rows_by_species(self) -> list[Ints]:
        order = np.argsort(self.codes, kind="stable")
        return np.split(order, np.unique(self.codes[order], return_index=True)[1][1:])

    def _groups(self, rows: Ints) -> Ints:
        sources, of_source, sizes = np.unique(
            self.sources[rows], return_inverse=True, return_counts=True
        )
        groups = self.exposures[rows].astype(np.int64)
        if len(sources) > 1:
            groups = np.where(sizes[of_source] <= SMALL_SOURCE, -1 - of_source, groups)
        named = self.photographers[rows]
        if len(np.unique(named)) > 1:
            groups = np.where(named != 0, named, groups)
        # One exposure can be in two sources, as a crop and a whole frame.
        by_source_size = np.argsort(-sizes[of_source], kind="stable")
        exposures, first = np.unique(self.exposures[rows][by_source_size], return_index=True)
        return groups[by_source_size[first]][np.searchsorted(exposures, self.exposures[rows])]


def text_hash(text: str) -> int:
    return zlib.crc32(text.encode())
