"""Import simulated sightings at the thesis's scale, rebuild every range, and time a look-up.

    uv run python -m benchmarks.sightings             # 8 and 77 million rows; needs 30 GB of disk
    uv run python -m benchmarks.sightings --millions 1
    uv run python -m benchmarks.sightings --millions  # the look-up alone

The file has all 52 columns of the eBird Basic Dataset. Its checklists fall where and when the
starter's ranges have birders, and list the birds of that place. Each size gets a site of its own.
"""

import argparse
import datetime
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ml_core.ranges import WEEKS, RangeAtlas, weigh_by_place
from ml_core.ranges.levels import reports
from ml_core.recogniser.answer import Whereabouts
from species.records import read_records
from tests.plumbing.site import PROGRAM, Site

STARTER = Path(__file__).parents[1] / "birdsnap" / "starter"
PER_CHECKLIST = 12
SHARED = 0.1
HEADER = (
    "GLOBAL UNIQUE IDENTIFIER,LAST EDITED DATE,TAXONOMIC ORDER,CATEGORY,TAXON CONCEPT ID,"
    "COMMON NAME,SCIENTIFIC NAME,SUBSPECIES COMMON NAME,SUBSPECIES SCIENTIFIC NAME,EXOTIC CODE,"
    "OBSERVATION COUNT,BREEDING CODE,BREEDING CATEGORY,BEHAVIOR CODE,AGE/SEX,COUNTRY,COUNTRY CODE,"
    "STATE,STATE CODE,COUNTY,COUNTY CODE,IBA CODE,BCR CODE,USFWS CODE,ATLAS BLOCK,LOCALITY,"
    "LOCALITY ID,LOCALITY TYPE,LATITUDE,LONGITUDE,OBSERVATION DATE,TIME OBSERVATIONS STARTED,"
    "OBSERVER ID,OBSERVER ORCID ID,SAMPLING EVENT IDENTIFIER,OBSERVATION TYPE,PROTOCOL NAME,"
    "PROTOCOL CODE,PROJECT NAMES,PROJECT IDENTIFIERS,DURATION MINUTES,EFFORT DISTANCE KM,"
    "EFFORT AREA HA,NUMBER OBSERVERS,ALL SPECIES REPORTED,GROUP IDENTIFIER,HAS MEDIA,APPROVED,"
    "REVIEWED,REASON,CHECKLIST COMMENTS,SPECIES COMMENTS\n"
).replace(",", "\t")
BIRD = (
    "URN:CornellLabOfOrnithology:EBIRD:OBS123456789,2024-01-01 12:00:00.123456,21181,species,"
    "avibase-00000000,{common_name},{scientific_name},,,,2,,,,,"
).replace(",", "\t")
CHECKLIST = (
    "United States,US,Some State,US-XX,Some County,US-XX-001,,13,,,Some Park--the east trail,"
    "L1234567,H,%.7f,%.7f,%d-%02d-%02d,07:30:00,obsr123456,,S%d,Traveling,Traveling,P22,,,"
    "75,1.609,,1,1,%s,0,1,0,,,\n"
).replace(",", "\t")


def simulate(path: Path, rows: int, atlas: RangeAtlas) -> None:
    records = {record.code: record for record in read_records(STARTER / "species")}
    birds = [BIRD.format(**vars(records[code])) for code in atlas.codes]
    random = np.random.default_rng(0)
    effort = atlas.totals.astype(float)
    lists = random.multinomial(rows // PER_CHECKLIST, effort.ravel() / effort.sum())
    number = 0
    with path.open("w") as file:
        file.write(HEADER)
        for window in atlas.grid.blocks():
            counts = lists.reshape(effort.shape)[window]
            if not counts.any():
                continue
            levels = atlas.window(window)
            for row, column in zip(*np.nonzero(counts.any(axis=-1)), strict=True):
                weeks = np.repeat(np.arange(WEEKS), counts[row, column])
                odds = reports(levels[:, row, column]).T
                local = np.flatnonzero(odds.any(axis=0))
                # The first few to finish an exponential race: a weighted draw without repeats.
                race = random.standard_exponential((len(weeks), len(local)), np.float32)
                race /= odds[:, local][weeks] + 1e-3
                listed = local[np.argsort(race, axis=1)[:, :PER_CHECKLIST]]
                centre = (
                    atlas.grid.latitudes[window[0]][row],
                    atlas.grid.longitudes[window[1]][column],
                )
                places = centre + random.uniform(-0.25, 0.25, (len(weeks), 2))
                years, days = random.integers((2005, 1), (2025, 8), (len(weeks), 2)).T
                dates = np.column_stack([years, weeks // 4 + 1, weeks % 4 * 7 + days])
                shared = random.random(len(weeks)) < SHARED
                outings = (each.tolist() for each in (listed, places, dates, shared))
                for seen, place, date, is_shared in zip(*outings, strict=True):
                    number += 1
                    rest = CHECKLIST % (
                        *place,
                        *date,
                        number,
                        f"G{number // 2}" if is_shared else "",
                    )
                    file.write(rest.join([birds[bird] for bird in seen]) + rest)


def timed(home: Path, *arguments: str) -> tuple[str, str]:
    """A command's output, and what it cost together with the Postgres that it started."""
    start = time.perf_counter()
    with subprocess.Popen(
        [*PROGRAM, *arguments], env=Site(home).environment, stdout=subprocess.PIPE
    ) as process:
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed.")
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    gigabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    return output, f"{seconds:.0f} s, {cpu:.0f} CPU s, {gigabytes:.2f} GB at most"


def look_up(path: Path) -> str:
    random = np.random.default_rng(0)
    codes = RangeAtlas(path).codes
    photo = random.dirichlet(np.ones(len(codes)))
    times = []
    for latitude, longitude in random.uniform((30, -120), (48, -75), (1000, 2)):
        start = time.perf_counter()
        atlas = RangeAtlas(path)
        opened = time.perf_counter()
        weigh_by_place(atlas, codes, photo, Whereabouts(latitude, longitude, datetime.date.today()))
        times.append((opened - start, time.perf_counter() - opened))
    (opening, median), (_, slow) = np.percentile(times, [50, 95], axis=0) * 1000
    return f"{median:.2f} ms (95th percentile {slow:.2f}), after {opening:.2f} ms to open the atlas"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--millions", type=float, nargs="*", default=[8, 77])
    parser.add_argument("--folder", type=Path, help="Where to write the simulated file.")
    options = parser.parse_args()
    starter = STARTER / "release" / "ranges.npz"
    print(f"Look-up: {look_up(starter)}", flush=True)
    for millions in options.millions:
        with TemporaryDirectory(dir=options.folder) as folder:
            Path(folder).chmod(0o755)  # Under root, Postgres runs as another user.
            file, home = Path(folder, "ebd_simulated.txt"), Path(folder, "home")
            simulate(file, round(millions * 1e6), RangeAtlas(starter))
            timed(home, "remove_sightings")  # Only lists the sources, but sets the site up.
            output, cost = timed(home, "import_sightings", str(file), "--json", "--no-rebuild")
            report, size = json.loads(output), file.stat().st_size / 1e9
            file.unlink()
            rows = f"{report['rows']:,} rows ({size:.1f} GB, {report['accepted']:,} accepted)"
            print(f"Import of {rows}: {cost}", flush=True)
            print(f"Rebuild: {timed(home, 'rebuild_ranges')[1]}", flush=True)


if __name__ == "__main__":
    main()
