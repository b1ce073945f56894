"""Ranges made without some survey routes and sites, and the sightings made at those."""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from django.core.management import CommandError

from ml_core.arrays import Ints
from ml_core.progress import Progress
from ml_core.ranges import RangeAtlas, write_atlas
from ml_core.ranges.baseline import atlas_from_table
from ml_core.ranges.grid import centre_of
from ml_core.ranges.levels import Levels
from ml_core.recogniser.answer import Whereabouts
from sightings.importing import UnreadableSightings
from species.names import starter_names

if TYPE_CHECKING:
    from ml_core.ranges.surveys import Survey
    from sightings.importing.reading import Reading

FOLDS = 10
TEST, VALIDATION = 0, 1
TRIPLES = 10_000


class Sighting(NamedTuple):
    code: str
    whereabouts: Whereabouts
    times: int


class RememberingAtlas(RangeAtlas):
    """For asking about the same cells thousands of times."""

    def __init__(self, atlas: RangeAtlas) -> None:
        super().__init__(atlas.path)
        self._cells: dict[tuple[int, int] | None, Levels | None] = {}

    def at(self, latitude: float, longitude: float) -> Levels | None:
        cell = self.grid.cell_at(latitude, longitude)
        if cell not in self._cells:
            self._cells[cell] = super().at(latitude, longitude)
        return self._cells[cell]


@dataclass(frozen=True)
class HeldOut:
    baseline: RangeAtlas
    blend: RangeAtlas
    sightings: dict[str, list[Sighting]]
    """By file. Each is at the middle of its cube."""
    listed: dict[str, set[str]]
    """The species that each file's training part lists."""

    def triples(self, codes: Sequence[str], truth: Ints) -> list[tuple[int, Whereabouts]]:
        """Thesis 6.4: random sightings, each with a random one of the photos of its species."""
        photos = {codes[number]: np.flatnonzero(truth == number) for number in np.unique(truth)}
        usable = [one for file in self.sightings.values() for one in file if one.code in photos]
        if not usable:
            raise CommandError("None of the held-out sightings is of a species with a test photo.")
        counts = np.array([one.times for one in usable])
        random = np.random.default_rng(0)
        drawn = (usable[n] for n in random.choice(len(usable), TRIPLES, p=counts / counts.sum()))
        return [(int(random.choice(photos[one.code])), one.whereabouts) for one in drawn]


def add_sightings_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--sightings",
        type=Path,
        nargs="+",
        required=True,
        help="plain CSV tables with columns called latitude and longitude",
    )
    parser.add_argument("--baseline", type=Path, required=True, help="a table of modelled ranges")


@contextmanager
def hold_out(
    files: Sequence[Path],
    baseline_table: Path,
    progress: Progress,
    fold: int = TEST,
    strength: float | None = None,
) -> Iterator[HeldOut]:
    """A tenth of the places is the test fold. The validation fold is judged without it."""
    from ml_core.ranges.blend import RangeBlend

    with TemporaryDirectory(prefix="birdsnap-") as name:
        folder = Path(name)
        try:
            baseline = atlas_from_table(baseline_table, folder / "baseline.npz", "")
            parts = {file.name: _split(file, fold, baseline, folder) for file in files}
        except (UnreadableSightings, ValueError) as error:
            raise CommandError(error) from error
        surveys = [_survey(training) for training, _ in parts.values()]
        blend = (RangeBlend(strength) if strength else RangeBlend()).fit(baseline, surveys)
        path, blocks = folder / "blend.npz", blend.blocks(progress)
        atlas = write_atlas(path, baseline.grid, blend.codes_, blocks, partial=blend.partial_)
        yield HeldOut(
            RememberingAtlas(baseline),
            RememberingAtlas(atlas),
            {file: _sightings(held) for file, (_, held) in parts.items()},
            {file: set(training.binned.tally) for file, (training, _) in parts.items()},
        )


def _split(file: Path, fold: int, baseline: RangeAtlas, folder: Path) -> list[Reading]:
    """The training part, then the held-out part, each read by the importer."""
    import duckdb

    from sightings.importing.reading import read_files

    parts = {folder / "training.csv": ">", folder / "held-out.csv": "="}
    for path, comparison in parts.items():
        try:
            duckdb.execute(
                "COPY (FROM read_csv($file, all_varchar = true) WHERE md5_number_lower(latitude "
                f"|| ' ' || longitude) % {FOLDS} {comparison} {fold}) TO $part",
                {"file": str(file), "part": str(path)},
            )
        except duckdb.Error as error:
            raise CommandError(f"{file} cannot be split by place: {error}") from error
    return read_files(list(parts), starter_names(), baseline)


def _survey(reading: Reading) -> Survey:
    from ml_core.ranges.surveys import Survey
    from sightings.importing.planning import default_kind

    tally = reading.binned.tally
    return Survey(reading.binned.counts, tally, set(tally), default_kind(reading) != "general")


def _sightings(reading: Reading) -> list[Sighting]:
    counts = reading.binned.counts
    return [
        Sighting(counts.codes[species], Whereabouts(*centre_of(*cube)), count)
        for cube, species, count in zip(
            *(part.tolist() for part in counts.everywhere()), strict=True
        )
    ]
