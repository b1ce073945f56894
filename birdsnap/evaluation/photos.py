"""How well the active release names a collection's test photos, and how honest its answers are."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from birdsnap.evaluation.charts import add_chart_option, draw_chart
from birdsnap.evaluation.readings import Readings, are_cut_to_boxes, read_each, read_fairly
from birdsnap.evaluation.scores import (
    accuracy,
    calibration,
    probabilities_of,
    ranks,
    share,
    unseen_photos,
)
from ml_core.arrays import Ints
from ml_core.datasets import LabelledPhoto
from ml_core.geometry import PART_INDEX
from ml_core.imaging import open_photo
from ml_core.progress import Progress
from ml_core.recogniser.answer import Clicks
from ml_core.recogniser.reader import BirdReader, Reading
from species.releases import active_recogniser, active_release

BANDS = {"0": (0, 0), "1": (1, 1), "2-4": (2, 4), "5-12": (5, 12), "13+": (13, np.inf)}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="labelled photos, in any layout")
    add_chart_option(parser, "the calibration curve")


def run(options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    photos, truth = unseen_photos(options["folder"])
    readings = read_fairly(photos, progress)
    probabilities = probabilities_of(readings)
    places = ranks(probabilities, truth)
    counts = np.array([one.training_photos for one in active_release().species])[truth]
    calibrated = calibration(probabilities[readings.found], truth[readings.found])
    young = ("immature", "juvenile")
    result = {
        **accuracy(places),
        "no_bird": share(~readings.found),
        "by_training_photos": {
            name: accuracy(places[(low <= counts) & (counts <= high)])
            for name, (low, high) in BANDS.items()
        },
        "five_training_photos_or_more": accuracy(places[counts >= 5]),
        "females_and_young": accuracy(
            places[[p.sex == "female" or p.age in young for p in photos]]
        ),
        "verdicts": _verdicts(readings, truth, _from_untaught_source(photos, truth)),
        "calibration": calibrated,
    }
    if all(photo.box and photo.parts is not None for photo in photos) and not are_cut_to_boxes(
        photos
    ):
        clicked = _read_with_clicks(photos, progress)
        result["with_clicks"] = accuracy(ranks(probabilities_of(clicked), truth))
    if options["chart"]:
        curve: Any = calibrated["curve"]
        lines = {
            "Perfect": ([0, 1], [0, 1]),
            "Birdsnap": ([band["claimed"] for band in curve], [band["right"] for band in curve]),
        }
        draw_chart(
            options["chart"], lines, "Probability of the first answer", "Share that is right"
        )
    return result


def _from_untaught_source(photos: Sequence[LabelledPhoto], truth: Ints) -> list[bool]:
    release = active_release()
    learned = release.descriptors()
    lessons = set(zip(learned.codes.tolist(), learned.sources.tolist(), strict=True))
    return [
        (release.species[number].code, photo.source) not in lessons
        for photo, number in zip(photos, truth, strict=True)
    ]


def _verdicts(readings: Readings, truth: Ints, untaught: list[bool]) -> dict[str, Any]:
    recogniser = active_recogniser(threads=1)
    namer, species = recogniser.namer, recogniser.release.species
    answers = [namer.name(descriptor[None], None, 1) for descriptor in readings.descriptors()]
    sure = readings.found & [answer.verdict == "confident" for answer in answers]
    right = np.array([answer.results[0].code for answer in answers]) == [
        species[number].code for number in truth
    ]
    groups = [
        number in namer.groups.members(answer.group)
        for answer, number, found in zip(answers, truth, readings.found, strict=True)
        if found and answer.group
    ]
    return {
        "confident": share(sure),
        "right_when_confident": share(right[sure]),
        "from_a_source_that_never_taught_the_species": {
            "photos": sum(untaught),
            "confident": share(sure[untaught]),
            "right_when_confident": share(right[sure & untaught]),
        },
        "group_named": round(len(groups) / len(truth), 4),
        "group_right": share(groups),
    }


def _read_with_clicks(photos: Sequence[LabelledPhoto], progress: Progress) -> Readings:
    """The thesis's clicks (6.4): eye and tail, each off by up to an eighth of the box."""
    errors = np.random.default_rng(0).uniform(-1 / 8, 1 / 8, (len(photos), 2, 2))

    def read(reader: BirdReader, index: int) -> Reading | None:
        labelled = photos[index]
        assert labelled.box and labelled.parts is not None
        photo = open_photo(labelled.path)
        points = labelled.parts[[PART_INDEX["eye"], PART_INDEX["tail"]]]
        points = (points + errors[index] * labelled.box[2:]).clip(0, photo.frame[2:])
        return reader.read(photo, Clicks(*(None if np.isnan(x) else (x, y) for x, y in points)))

    return read_each("clicked photos", [photo.path for photo in photos], read, progress)
