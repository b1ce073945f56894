"""How often a bird from outside the guide is called `unsure`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from birdsnap.evaluation.readings import Readings, read_fairly, read_whole
from birdsnap.evaluation.scores import share, species_numbers
from ml_core.datasets import read_dataset
from ml_core.imaging import PHOTO_SUFFIXES
from ml_core.progress import Progress
from species.names import find_taxon
from species.releases import active_recogniser


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        type=Path,
        help="a plain folder of such birds, or a collection with test photos of some",
    )


def run(options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    folder = options["folder"]
    if loose := sorted(path for path in folder.iterdir() if path.suffix.lower() in PHOTO_SUFFIXES):
        return _verdicts(read_whole(loose, progress))
    test = [photo for photo in read_dataset(folder) if photo.split == "test"]
    strangers = [
        photo
        for photo, number in zip(test, species_numbers(test), strict=True)
        if number < 0 and find_taxon(photo.label)
    ]
    if not strangers:
        raise CommandError(f"{folder} has no test photo of a species outside the guide.")
    return _verdicts(read_fairly(strangers, progress))


def _verdicts(readings: Readings) -> dict[str, Any]:
    namer = active_recogniser(threads=1).namer
    answers = [namer.name(descriptor[None], None, 1) for descriptor in readings.descriptors()]
    sure = readings.found & [answer.verdict == "confident" for answer in answers]
    return {
        "photos": len(answers),
        "unsure": share(readings.found & ~sure),
        "confident": share(sure),
        "no_bird": share(~readings.found),
    }
