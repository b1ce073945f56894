"""Times `birdsnap identify` as a whole process, on one photo and on folders of copies of it.

Run: uv run python -m benchmarks.command PHOTO
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.plumbing.site import PROGRAM

RUNS_BY_PHOTOS = {1: 5, 20: 1, 200: 1}
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def run(folder):
    """Seconds by the clock, seconds of processor time, and peak megabytes."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([*PROGRAM, "identify", "--json", folder], **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, "birdsnap identify failed"
    megabytes = usage.ru_maxrss * RSS_UNIT / 1e6
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def main():
    photo = Path(sys.argv[1]).resolve()
    print(f"{'Photos':>6}{'Seconds':>10}{'CPU s':>8}{'Peak MB':>9}")
    for photos, runs in RUNS_BY_PHOTOS.items():
        with tempfile.TemporaryDirectory() as folder:
            for number in range(photos):
                Path(folder, f"{number}{photo.suffix}").symlink_to(photo)
            measured = zip(*(run(folder) for _ in range(runs)), strict=True)
            seconds, processor, megabytes = map(statistics.median, measured)
        print(f"{photos:6}{seconds:10.2f}{processor:8.2f}{megabytes:9.0f}")


if __name__ == "__main__":
    main()
