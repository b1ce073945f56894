"""A bird a tenth as wide as a 12 MP JPEG, with no clicks, against the same photo as it is.

Each photo is blended, at a random spot, into the enlarged surroundings of another.
"""

from argparse import ArgumentParser
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management import CommandError
from PIL import Image

from birdsnap.evaluation.readings import read_each, read_whole
from birdsnap.evaluation.scores import accuracy, probabilities_of, ranks, share, unseen_photos
from ml_core.imaging import open_photo
from ml_core.progress import Progress
from ml_core.recogniser.reader import BirdReader, Reading
from ml_core.recogniser.scenes import Scene, placed_on, surroundings

SIZE = (4000, 3000)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="whole photos with boxes, in CUB's layout")


def run(options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    photos, truth = unseen_photos(options["folder"])
    strips = (surroundings(open_photo(p.path), p.box) for p in photos[:500] if p.box)
    backgrounds = [strip for strip in strips if strip]
    if not backgrounds or not all(photo.box for photo in photos):
        raise CommandError("This needs whole photos, each with its bird's box.")

    def read(reader: BirdReader, index: int) -> Reading | None:
        random = np.random.default_rng(index)
        scene = Scene(open_photo(photos[index].path), photos[index].box)
        background = backgrounds[random.integers(len(backgrounds))]
        large = placed_on(scene, background, SIZE, 0.1, random).photo
        jpeg = BytesIO()
        Image.fromarray(large.render(large.frame, *SIZE)).save(jpeg, "JPEG", quality=90)
        return reader.read(open_photo(jpeg.getvalue()))

    paths = [photo.path for photo in photos]
    small = read_each("small birds", paths, read, progress)
    return {
        "as_taken": accuracy(ranks(probabilities_of(read_whole(paths, progress)), truth)),
        "small": accuracy(ranks(probabilities_of(small), truth)) | {"no_bird": share(~small.found)},
    }
