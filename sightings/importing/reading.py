"""Files of sightings, read into counts. Nothing here touches the database."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import NamedTuple

import duckdb
from django.conf import settings
from filelock import FileLock

from ml_core.progress import Progress, silent
from ml_core.ranges import RangeAtlas
from sightings.importing.binning import Binned, Binner
from sightings.importing.errors import UnreadableSightings
from sightings.importing.layouts import EBD, SAMPLING, DateOrder, Layout
from sightings.importing.tables import Table, tables_in
from sightings.importing.taxa import Taxa
from species.names import Names


class Reading(NamedTuple):
    name: str
    layout: Layout
    binned: Binned


def read_files(
    paths: Sequence[Path],
    names: Names,
    baseline: RangeAtlas,
    progress: Progress = silent,
    date_order: DateOrder | None = None,
) -> list[Reading]:
    """Every header is checked before any file is read."""
    tables = [table for path in paths for table in tables_in(path)]
    samplings = [table for table in tables if table.layout is SAMPLING]
    pairs = [(table, _sampling_of(table, tables)) for table in tables if table not in samplings]
    for sampling in samplings:
        if all(sampling is not paired for _, paired in pairs):
            raise UnreadableSightings(
                f"{sampling.name} lists checklists but no birds. Import it together with the "
                "eBird Basic Dataset file that it belongs to. Among several, NAME_sampling.txt "
                "belongs to NAME.txt."
            )
    taxa, readings = Taxa(names, baseline), []
    for table, sampling_file in pairs:
        with _scratch_folder() as folder:
            binner = Binner(taxa, baseline.grid, folder, progress, date_order)
            readings.append(Reading(table.name, table.layout, binner.bin(table, sampling_file)))
    return readings


def _sampling_of(table: Table, tables: list[Table]) -> Table | None:
    if table.layout is not EBD:
        return None
    samplings = [each for each in tables if each.layout is SAMPLING]
    if len(samplings) == 1 and sum(each.layout is EBD for each in tables) == 1:
        return samplings[0]
    stem = f"{PurePath(table.name).stem}_sampling"
    return next((each for each in samplings if PurePath(each.name).stem == stem), None)


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """In the home, since the system's temporary folder may be memory. One import at a time."""
    scratch = settings.BIRDSNAP_HOME / "importing"
    scratch.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(scratch.with_suffix(".lock")):
        shutil.rmtree(scratch, ignore_errors=True)  # What a killed import left.
        scratch.mkdir(mode=0o700)
        try:
            yield scratch
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            cause = str(error).partition("\n")[0]
            raise UnreadableSightings(f"There was no room to work in {scratch}: {cause}") from error
        finally:
            shutil.rmtree(scratch)
