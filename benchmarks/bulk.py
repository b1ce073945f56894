"""Times the commands that move a whole guide, at 5,000 species and a number of tiny photos.

    uv run python -m benchmarks.bulk [--photos 100000]

The photos are tiny, so this shows what a row and a file cost, and not the copying of their bytes.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from PIL import Image

from species.records import read_records
from species.taxonomy import taxonomy
from tests.plumbing.site import PROGRAM, Site

SPECIES = 5_000
STARTER = Path(__file__).parents[1] / "birdsnap" / "starter"


def species_codes() -> list[str]:
    starters = [record.code for record in read_records(STARTER / "species")]
    return list(dict.fromkeys([*starters, *taxonomy().species]))[:SPECIES]


def write_photos(folder: Path, codes: list[str], count: int) -> None:
    for code in codes:
        (folder / code).mkdir(parents=True)
    picture = Image.effect_noise((96, 64), 30).convert("RGB")
    for number in range(count):
        picture.save(folder / codes[number % len(codes)] / f"{number}.jpg", comment=str(number))


def measure(site: Site, command: str, *arguments: str | Path) -> None:
    started = time.perf_counter()
    with site.log_path.open("w") as log:
        process = subprocess.Popen(
            [*PROGRAM, command, *arguments], env=site.environment, stdout=log, stderr=log
        )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, site.log()
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    name = " ".join([command, *(one for one in arguments if isinstance(one, str))])
    print(f"{name:28}{seconds:8.1f} s{cpu:8.1f} CPU s{usage.ru_maxrss // 1000:8} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=10_000)
    count = parser.parse_args().photos
    with tempfile.TemporaryDirectory() as temporary:
        folder, codes = Path(temporary), species_codes()
        (folder / "species.txt").write_text("\n".join(codes))
        write_photos(folder / "photos", codes, count)
        site, other = Site(folder / "site"), Site(folder / "other")
        measure(site, "add_species", "--list", folder / "species.txt")
        measure(site, "import_photos", folder / "photos")
        measure(site, "export_guide", "--with-media", folder / "guide")
        measure(other, "import_guide", folder / "guide")
        measure(site, "backup", folder / "backup.zip")
        measure(Site(folder / "restored"), "restore", folder / "backup.zip")


if __name__ == "__main__":
    main()
