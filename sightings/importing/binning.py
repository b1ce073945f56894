"""From a table of sightings to counts by cube, with every row accepted or given a reason."""

import datetime
import json
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from ml_core.cores import usable_cores
from ml_core.progress import Progress
from ml_core.ranges import Grid
from ml_core.ranges.counts import PATCH, CubeCounts, Entries, Patch, pack_patches
from ml_core.ranges.grid import CUBES_PER_CELL, CUBES_PER_DEGREE, period_of
from sightings.importing import fingerprints, staging, taxa
from sightings.importing.dates import read_dates
from sightings.importing.layouts import SAMPLING, DateOrder
from sightings.importing.tables import Table

MEMORY_LIMIT = "1500MB"
MOST_THREADS = 4
REPEATED = "already on the same or a shared checklist"
NO_PLACE = "no readable place"
OUTSIDE = "outside the mapped area"
EFFORT = 2**16 - 1
"""The species number of a complete checklist, until the species are all known."""

# An accepted sighting is one number, which makes removing repeats and counting cheap.
MACROS = """
CREATE MACRO pack(species, y, x, period, day) AS
    species::BIGINT << 47 | (y::BIGINT << 37) | (x::BIGINT << 26) | (period::BIGINT << 20) | day;
CREATE MACRO species_of(sighting) AS sighting >> 47;
CREATE MACRO y_of(sighting) AS sighting >> 37 & 1023;
CREATE MACRO x_of(sighting) AS sighting >> 26 & 2047;
CREATE MACRO period_of(sighting) AS sighting >> 20 & 63;
CREATE MACRO day_of(sighting) AS sighting & 1048575;
"""


@dataclass(frozen=True)
class Binned:
    counts: CubeCounts
    tally: dict[str, int]
    skipped: dict[str, int]
    checklists: int
    degrees: int
    """How many squares of a degree have sightings."""
    fingerprint: fingerprints.Fingerprint

    @property
    def accepted(self) -> int:
        return sum(self.tally.values())

    @property
    def rows(self) -> int:
        return self.accepted + sum(self.skipped.values())


class Binner:
    """Bins one table. What does not fit in memory goes to ``folder``, for the caller to delete."""

    def __init__(
        self,
        names: taxa.Taxa,
        grid: Grid,
        folder: Path,
        progress: Progress,
        date_order: DateOrder | None = None,
    ) -> None:
        self._taxa, self._grid, self._folder = names, grid, folder
        self._progress, self._date_order = progress, date_order
        self._numbers: dict[str, int] = {}

    def bin(self, table: Table, sampling: Table | None = None) -> Binned:
        settings: dict[str, Any] = {
            "memory_limit": MEMORY_LIMIT,
            "threads": min(usable_cores(), MOST_THREADS),
            "temp_directory": str(self._folder / "spilled"),
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
        }
        with duckdb.connect(config=settings) as self._database:
            self._database.execute("SET enable_progress_bar = false")
            self._database.execute(f"{staging.MACROS}{MACROS} CREATE TABLE kept (sighting BIGINT)")
            if sampling:
                self._add(sampling)
            skipped = self._add(table)
            by_number = dict(
                self._all("SELECT species_of(sighting), count(*) FROM kept GROUP BY 1")
            )
            checklists = by_number.pop(EFFORT, 0)
            tally = {c: by_number[n] for c, n in sorted(self._numbers.items()) if n in by_number}
            counts = CubeCounts(list(tally), self._patches(list(tally)))
            [(degrees,)] = self._all(
                f"SELECT count(DISTINCT (y_of(cube) // {CUBES_PER_DEGREE} << 16) "
                f"+ x_of(cube) // {CUBES_PER_DEGREE}) FROM counts"
            )
            return Binned(counts, tally, skipped, checklists, degrees, self._fingerprint(counts))

    def _add(self, table: Table) -> dict[str, int]:
        """Put the table's sightings in ``kept``, and return how many were skipped, by reason."""
        staged, judged = self._folder / "staged.parquet", self._folder / "judged.parquet"
        staging.stage(self._database, table, staged, self._progress)
        stage = f"Counting {table.name}"
        self._progress(stage, 0, 3)
        self._database.read_parquet(str(staged)).create_view("staged")
        self._resolve_dates(table)
        self._resolve_names(table)
        self._database.execute(
            f"""
            COPY (
                SELECT list, pack(coalesce(splits.species, names.species), y, x, period, ordinal)
                    AS sighting,
                    coalesce(staged.reason, names.reason, dates.reason, CASE
                        WHEN y IS NULL THEN '{NO_PLACE}' WHEN NOT ({self._inside}) THEN '{OUTSIDE}'
                        WHEN sighting IS NULL THEN '{taxa.UNDECIDED}' END) AS reason
                FROM staged JOIN names USING (scientific, common) JOIN dates USING (day)
                LEFT JOIN splits ON names.split = splits.split AND y = at_y AND x = at_x
            ) TO ? (FORMAT parquet)
            """,
            [str(judged)],
        )
        self._progress(stage, 1, 3)
        self._database.read_parquet(str(judged)).create_view("judged")
        reasons = Counter(dict(self._all("SELECT reason, count(*) FROM judged GROUP BY 1")))
        [(kept,)] = self._all(
            """
            INSERT INTO kept
            SELECT sighting FROM judged WHERE reason IS NULL AND list IS NULL UNION ALL
            SELECT min(sighting) FROM judged WHERE reason IS NULL AND list IS NOT NULL
            GROUP BY list, species_of(sighting)::USMALLINT
            """
        )
        self._progress(stage, 3, 3)
        reasons[REPEATED] = reasons.pop(None, 0) - kept
        return dict(sorted((+reasons).items(), key=lambda item: (-item[1], item[0])))

    def _resolve_dates(self, table: Table) -> None:
        texts = [text for (text,) in self._all("SELECT DISTINCT day FROM staged")]
        self._create(
            "dates",
            {"day": "VARCHAR", "period": "TINYINT", "ordinal": "INTEGER", "reason": "VARCHAR"},
            (
                (text, period_of(date), date.toordinal(), None)
                if isinstance(date, datetime.date)
                else (text, None, None, date)
                for text, date in read_dates(texts, self._date_order, table.name).items()
            ),
        )

    def _resolve_names(self, table: Table) -> None:
        """A name of one species gets its number; one of several gets the number of its split."""
        splits: dict[tuple[str, ...], int] = {}
        names: list[tuple[str, str, int | None, int | None, str | None]] = []
        for scientific, common in self._all("SELECT DISTINCT scientific, common FROM staged"):
            found = self._taxa.candidates(scientific, common)
            if table.layout is SAMPLING:
                names.append((scientific, common, EFFORT, None, None))
            elif isinstance(found, str):
                names.append((scientific, common, None, None, found))
            elif len(found) == 1:
                names.append((scientific, common, self._number(found[0]), None, None))
            else:
                names.append(
                    (scientific, common, None, splits.setdefault(found, len(splits)), None)
                )
        columns = {"scientific": "VARCHAR", "common": "VARCHAR", "species": "INTEGER"}
        self._create("names", columns | {"split": "INTEGER", "reason": "VARCHAR"}, names)

        places = self._all(
            "SELECT DISTINCT split, y, x FROM staged JOIN names USING (scientific, common) "
            f"WHERE split IS NOT NULL AND {self._inside}"
        )
        candidates = list(splits)
        self._create(
            "splits",
            {"split": "INTEGER", "at_y": "SMALLINT", "at_x": "SMALLINT", "species": "INTEGER"},
            (
                (split, y, x, self._number(code))
                for split, y, x in places
                if (code := self._taxa.by_place(candidates[split], y, x))
            ),
        )

    def _patches(self, codes: Sequence[str]) -> dict[Patch, bytes]:
        renumbered = np.full(EFFORT + 1, len(codes))
        renumbered[[self._numbers[code] for code in codes]] = np.arange(len(codes))
        self._database.execute(
            "CREATE TABLE counts AS SELECT sighting - day_of(sighting) AS cube, "
            "count(*)::UINTEGER AS count FROM kept GROUP BY 1"
        )
        bands = self._all(f"SELECT DISTINCT y_of(cube) // {PATCH} FROM counts")
        patches: dict[Patch, bytes] = {}
        for done, band in enumerate(bands, 1):
            species, *cubes, counts = (
                self._database.execute(
                    "SELECT species_of(cube)::INTEGER, y_of(cube)::SMALLINT, x_of(cube)::SMALLINT, "
                    f"period_of(cube)::SMALLINT, count FROM counts WHERE y_of(cube) // {PATCH} = ?",
                    band,
                )
                .fetchnumpy()
                .values()
            )
            entries = Entries(np.column_stack(cubes), renumbered[species], np.asarray(counts))
            patches |= pack_patches(entries)
            self._progress("Packing counts", done, len(bands))
        return patches

    def _fingerprint(self, counts: CubeCounts) -> fingerprints.Fingerprint:
        """DuckDB's own hash may change between versions, so this one is spelt out."""
        salts = ((number, zlib.crc32(code.encode())) for code, number in self._numbers.items())
        self._create("salts", {"species": "BIGINT", "salt": "BIGINT"}, salts)
        [(sightings, last_day)] = self._all(
            "SELECT count(*), max(day_of(sighting)) FROM kept "
            f"WHERE species_of(sighting) < {EFFORT}"
        )
        modulus, size = fingerprints.MODULUS, fingerprints.SIZE
        limit = min(modulus, modulus * 4 * size // max(sightings, 1))
        lowest = self._all(
            f"""
            SELECT DISTINCT mixed * (mixed + 48271) % {modulus} AS mark FROM (
                SELECT (salt + day_of(sighting) * 1000003 + y_of(sighting) * 2654435761
                    + x_of(sighting) * 805459861) % {modulus} AS mixed
                FROM kept JOIN salts ON species = species_of(sighting)
            ) WHERE mark < {limit} ORDER BY mark LIMIT {size + 1}
            """
        )
        marks = [mark for (mark,) in lowest]
        if len(marks) > size:
            limit = marks.pop()
        digest = f"{counts.digest()}-{zlib.crc32(repr(marks).encode()):08x}"
        return {"digest": digest, "last_day": last_day or 0, "marks": marks, "limit": limit}

    @property
    def _inside(self) -> str:
        y, x, _ = self._grid.first_cube
        rows, columns = (cells * CUBES_PER_CELL for cells in self._grid.shape)
        return f"y >= {y} AND y < {y + rows} AND x >= {x} AND x < {x + columns}"

    def _number(self, code: str) -> int:
        return self._numbers.setdefault(code, len(self._numbers))

    def _all(self, query: str) -> list[Any]:
        return self._database.execute(query).fetchall()

    def _create(self, name: str, types: dict[str, str], rows: Iterable[Sequence[Any]]) -> None:
        """As one JSON parameter, which is far quicker than a parameter a value."""
        records = json.dumps([dict(zip(types, row, strict=True)) for row in rows])
        self._database.execute(
            f"CREATE OR REPLACE TABLE {name} AS SELECT unnest(from_json(?, ?), recursive := true)",
            [records, json.dumps([types])],
        )
