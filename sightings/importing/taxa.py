"""Which of the guide's species a row's names mean."""

import re

import numpy as np

from ml_core.arrays import Floats
from ml_core.ranges import RangeAtlas
from ml_core.ranges.grid import CUBES_PER_CELL
from ml_core.ranges.levels import reports
from sightings.importing.layouts import CAPTIVE
from species.names import Names, find_taxon

MISSING = "no species"
NOT_A_SPECIES = "not identified to species"
NOT_IN_GUIDE = "species not in the guide"
UNDECIDED = "former name of two species, far from both"

_BINOMIAL = re.compile(r"([A-Z][a-z]+ [a-z]+) (?!x )")
# A pair, a hybrid or a genus. The same marks further along a name are only about subspecies.
_LOOSE = re.compile(r"\bspp?\.|\(hybrid\)|^\S+( \S+)? [x\N{MULTIPLICATION SIGN}] |^\S+ [^\s/]+/")


class Taxa:
    def __init__(self, names: Names, baseline: RangeAtlas) -> None:
        self._names = names
        self._baseline = baseline
        self._yearly: dict[str, Floats] = {}

    def candidates(self, scientific: str, common: str) -> tuple[str, ...] | str:
        """One species, or those of a split; or why there is none."""
        scientific, common = (" ".join(name.strip(' "').split()) for name in (scientific, common))
        if not scientific and not common:
            return MISSING
        if "domestic type" in f"{scientific} {common}".lower():
            return CAPTIVE
        if _LOOSE.search(scientific or common):
            return NOT_A_SPECIES
        by_science, by_common = self._lookup(scientific), self._lookup(common)
        taxon = None if by_common else find_taxon(common)
        if taxon and taxon == find_taxon(scientific) and taxon.code not in by_science:
            return NOT_IN_GUIDE  # The half of a split that kept the scientific name.
        both = tuple(code for code in by_science if code in by_common)
        if found := both or by_science or by_common:
            return found
        return NOT_A_SPECIES if "/" in (scientific or common) else NOT_IN_GUIDE

    def by_place(self, candidates: tuple[str, ...], row: int, column: int) -> str | None:
        """The candidate most reported at a cube or, failing that, within a few degrees of it."""
        first_row, first_column, _ = self._baseline.grid.first_cube
        row, column = (row - first_row) // CUBES_PER_CELL, (column - first_column) // CUBES_PER_CELL
        for reach in (0, 2, 8):
            near = np.s_[
                max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1
            ]
            reported = [self._reports_of(code)[near].sum() for code in candidates]
            if max(reported):
                return candidates[int(np.argmax(reported))]
        return None

    def _lookup(self, name: str) -> tuple[str, ...]:
        if not name:
            return ()
        binomial = _BINOMIAL.match(name)
        return self._names.candidates(name) or (
            self._names.candidates(binomial[1]) if binomial and not find_taxon(name) else ()
        )

    def _reports_of(self, code: str) -> Floats:
        if code not in self._yearly:
            self._yearly[code] = (
                reports(self._baseline.species(code)).sum(axis=-1)
                if code in self._baseline.index
                else np.zeros(self._baseline.grid.shape)
            )
        return self._yearly[code]
