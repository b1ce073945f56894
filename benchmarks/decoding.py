"""Times what the recogniser asks of a photo, against decoding it whole as one otherwise would.

Run: uv run python -m benchmarks.decoding PHOTO...
"""

import statistics
import sys
import time
from pathlib import Path

import pillow_heif
from PIL import Image, ImageOps

from ml_core.geometry import Box
from ml_core.imaging import open_photo

FRAME_SIZE, BIRD_SIZE = (260, 200), (280, 220)


def lazily(path, share):
    photo = open_photo(path)
    photo.render(photo.frame, *FRAME_SIZE)
    photo.render(Box(0, 0, photo.width * share, photo.height * share), *BIRD_SIZE)


def whole(path, share):
    image = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    image.resize(FRAME_SIZE)
    image.resize(BIRD_SIZE, box=(0, 0, image.width * share, image.height * share))


def processor_milliseconds(action, *arguments):
    times = []
    for _ in range(7):
        start = time.process_time()
        action(*arguments)
        times.append(1000 * (time.process_time() - start))
    return statistics.median(times)


def main():
    pillow_heif.register_heif_opener()
    print(f"{'CPU milliseconds':24}{'bird':>6}{'Birdsnap':>10}{'whole':>8}")
    for path in map(Path, sys.argv[1:]):
        for share in (0.3, 0.1):
            ours, plain = (processor_milliseconds(way, path, share) for way in (lazily, whole))
            print(f"{path.name:24}{share:6.0%}{ours:10.0f}{plain:8.0f}")


if __name__ == "__main__":
    main()
