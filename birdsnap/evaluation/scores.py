"""What the active release makes of a collection's test photos."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.core.management import CommandError

from birdsnap.evaluation.readings import Readings, read_fairly
from ml_core.arrays import Bools, Floats, Ints
from ml_core.datasets import LabelledPhoto, read_dataset
from ml_core.progress import Progress, silent
from ml_core.recogniser.training_set import DIGEST_LENGTH
from ml_core.release import checksum
from species.names import Names, starter_names
from species.records import SpeciesRecord
from species.releases import active_recogniser, active_release


@dataclass(frozen=True)
class PhotoScores:
    codes: list[str]
    """Every species of the guide."""
    truth: Ints
    probabilities: Floats
    """(photos, species); all zero where no bird was found."""


def photo_probabilities(folders: Sequence[Path], progress: Progress = silent) -> PhotoScores:
    truths, rows = [], []
    for folder in folders:
        photos, truth = unseen_photos(folder)
        truths.append(truth)
        rows.append(probabilities_of(read_fairly(photos, progress)))
    codes = [one.code for one in active_release().species]
    return PhotoScores(codes, np.concatenate(truths), np.vstack(rows))


def probabilities_of(readings: Readings) -> Floats:
    namer = active_recogniser(threads=1).namer
    probabilities = np.array([namer.photo_probabilities(d[None]) for d in readings.descriptors()])
    return probabilities * readings.found[:, None]


def unseen_photos(folder: Path) -> tuple[list[LabelledPhoto], Ints]:
    """The test photos of guide species, with each one's place in the release's species.

    A collection with no test split counts whole. A photo that the release learned from never does.
    """
    photos = read_dataset(folder)
    photos = [photo for photo in photos if photo.split == "test"] or photos
    learned = set(active_release().descriptors().digests.tolist())
    photos = [photo for photo in photos if checksum(photo.path)[:DIGEST_LENGTH] not in learned]
    numbers = species_numbers(photos)
    if not (numbers >= 0).any():
        raise CommandError(f"{folder} has no photo of a guide species that was not learned from.")
    return [photos[index] for index in np.flatnonzero(numbers >= 0)], numbers[numbers >= 0]


def species_numbers(photos: Sequence[LabelledPhoto]) -> Ints:
    """Each photo's place among the release's species, or -1."""
    species = active_release().species
    numbers: dict[str | None, int] = {one.code: number for number, one in enumerate(species)}
    names = Names(SpeciesRecord(one.code, one.common_name, one.scientific_name) for one in species)
    by_label = {
        label: numbers.get(names.resolve(label) or starter_names().resolve(label), -1)
        for label in {photo.label for photo in photos}
    }
    return np.array([by_label[photo.label] for photo in photos], int)


def ranks(scores: Floats, truth: Ints) -> Ints:
    """Where the true species comes, from one. A tie counts against it."""
    own = np.take_along_axis(scores, truth[:, None], axis=1)
    places: Ints = (scores >= own).sum(axis=1)
    return places


def share(outcomes: Bools | Floats | Sequence[float]) -> float | None:
    return round(float(np.mean(outcomes)), 4) if len(outcomes) else None


def accuracy(places: Ints) -> dict[str, float | None]:
    return {"photos": len(places), "top1": share(places <= 1), "top5": share(places <= 5)}


def calibration(probabilities: Floats, truth: Ints) -> dict[str, object]:
    """The first answer's probability against how often it is right, in ten equal bands.

    ``error_by_chance`` is what perfect probabilities would show, on average, with so few photos.
    """
    claimed, right = probabilities.max(axis=1), ranks(probabilities, truth) == 1
    bands = np.minimum(claimed * 10, 9).astype(int)

    def error(outcomes: Bools) -> float:
        return float(np.abs(np.bincount(bands, claimed - outcomes)).sum() / len(truth))

    perfect = np.random.default_rng(0).random((200, len(truth))) < claimed
    curve = [
        {
            "photos": int(inside.sum()),
            "claimed": share(claimed[inside]),
            "right": share(right[inside]),
        }
        for inside in (bands == band for band in np.unique(bands))
    ]
    return {
        "error": round(error(right), 4),
        "error_by_chance": share([error(outcomes) for outcomes in perfect]),
        "curve": curve,
    }
