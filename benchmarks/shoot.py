"""Times all that `identify FOLDER --gpx --xmp` does besides naming birds, as the shoot grows.

Run: uv run python -m benchmarks.shoot

Each shot is a small RAW and its JPEG, and the track has a point for each second of the day.
"""

import io
import os
import resource
import tempfile
import time
from contextlib import redirect_stderr
from pathlib import Path
from unittest import mock

import django
from django.core.management import call_command
from PIL import Image

from ml_core.recogniser.answer import Answer
from tests.recognition.camera import encode, exif, gpx
from tests.recognition.raw_files import TAKEN, dng

SIZES = (1_000, 10_000)
PICTURE = Image.new("RGB", (64, 48))


class BlindRecogniser:
    def identify(self, photos, clicks, whereabouts, top):
        assert whereabouts
        return Answer("no_bird", "")


def write_shoot(folder, shots):
    seconds = (time.strftime("%H:%M:%S", time.gmtime(second)) for second in range(86_400))
    (folder / "walk.gpx").write_text(gpx((f"2026-05-14T{at}Z", 41.8, -73.3) for at in seconds))
    for suffix, content in {"dng": dng(PICTURE), "jpg": encode(PICTURE, exif=exif(TAKEN))}.items():
        (folder / f"0.{suffix}").write_bytes(content)
        for number in range(1, shots):
            (folder / f"{number}.{suffix}").hardlink_to(folder / f"0.{suffix}")


def processor_seconds(folder):
    options = ("--csv", "--xmp", "--timezone=UTC", f"--gpx={folder / 'walk.gpx'}")
    start = sum(os.times()[:4])  # With its children.
    blind = mock.patch("species.releases.active_recogniser", return_value=BlindRecogniser())
    with blind, redirect_stderr(io.StringIO()):
        call_command("identify", folder, *options, stdout=io.StringIO())
    return sum(os.times()[:4]) - start


def main():
    print(f"{'Shots':>8}{'CPU seconds':>14}{'on a rerun':>14}{'peak MB':>10}")
    for shots in SIZES:
        with tempfile.TemporaryDirectory() as name:
            write_shoot(Path(name), shots)
            first, rerun = (processor_seconds(Path(name)) for _ in range(2))
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1000
        print(f"{shots:8,}{first:14.1f}{rerun:14.1f}{peak:10}")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.plumbing.settings"  # A temporary site.
    django.setup()
    main()
