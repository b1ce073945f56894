"""How often a photo with no bird is called `no_bird`.

It takes every other photo of the folder: the half that `train --detector` never learns from.
"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from birdsnap.evaluation.readings import read_whole
from birdsnap.evaluation.scores import share
from ml_core.progress import Progress
from ml_core.recogniser.detector_training import split_no_bird


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="photos of anything but birds")


def run(options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    paths = split_no_bird(options["folder"])[1]
    if not paths:
        raise CommandError(f"{options['folder']} needs at least two photos.")
    found = read_whole(paths, progress).found
    mistaken = [path.name for path, bird in zip(paths, found, strict=True) if bird]
    return {"photos": len(paths), "no_bird": share(~found), "taken_for_birds": mistaken}
