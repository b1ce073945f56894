"""The thesis's experiment (4.2.1): species from classic POOFs alone, with no network's features.

POOFs and one-vs-all SVMs learn from the training photos' labelled parts. The test photos are then
named with their labelled parts, and again with the parts that our detector finds in their boxes.
"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management import CommandError

from birdsnap.evaluation.readings import read_boxes
from birdsnap.evaluation.scores import accuracy, ranks
from ml_core.arrays import Floats
from ml_core.cores import usable_cores
from ml_core.datasets import read_dataset
from ml_core.imaging import open_photo
from ml_core.progress import Progress

BATCH = 500


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="photos with labelled parts, such as CUB")
    parser.add_argument("--poofs", type=int, default=5000, help="how many to learn")
    parser.add_argument("--gradient", choices=("hog", "gradhist"), default="hog")
    parser.add_argument("--no-detector", action="store_true", help="use labelled parts only")
    parser.add_argument("--threads", type=int, default=usable_cores())


def run(options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    from ml_core.classic.baseline import base_features
    from ml_core.classic.birds import Bird
    from ml_core.classic.classifier import OneVsAll
    from ml_core.classic.features import ColourHistograms, gradient_histograms, hog
    from ml_core.classic.vocabulary import ClassicPoofs

    photos = [photo for photo in read_dataset(options["folder"]) if photo.parts is not None]
    training = [photo for photo in photos if photo.split == "train"]
    names, labels = np.unique([photo.label for photo in training], return_inverse=True)
    test = [photo for photo in photos if photo.split == "test" and photo.label in names]
    if len(names) < 2 or not test:
        raise CommandError("This needs training and test photos, with parts, of several species.")
    if min(options["poofs"], options["threads"]) < 1:
        raise CommandError("--poofs and --threads must be at least 1.")

    birds = []
    for photo in training:
        birds.append(Bird(open_photo(photo.path), np.asarray(photo.parts)))
        progress("Reading training photos", len(birds), len(training))
    gradient = hog if options["gradient"] == "hog" else gradient_histograms
    bases = gradient, ColourHistograms().fit(birds, samples=60_000)
    poofs = ClassicPoofs(bases, options["poofs"], threads=options["threads"])
    on_poofs = OneVsAll().fit(poofs.fit_transform(birds, labels, progress), labels)
    on_bases = OneVsAll(standardise=False).fit(base_features(birds, bases), labels)
    del birds

    parts = {"labelled_parts": np.array([photo.parts for photo in test])}
    if not options["no_detector"]:
        detected = read_boxes(test, progress)
        visible = detected.visibility[..., None] > 0.5
        parts["detected_parts"] = np.where(visible, detected.places.astype(float), np.nan)
    scores: dict[str, list[Floats]] = {name: [] for name in (*parts, "base_features_alone")}
    for start in range(0, len(test), BATCH):
        batch = [open_photo(photo.path) for photo in test[start : start + BATCH]]
        for name, places in parts.items():
            birds = list(map(Bird, batch, places[start : start + BATCH], strict=True))
            scores[name].append(on_poofs.decision_function(poofs.transform(birds)))
            if name == "labelled_parts":
                alone = on_bases.decision_function(base_features(birds, bases))
                scores["base_features_alone"].append(alone)
        progress("Naming test photos", start + len(batch), len(test))

    truth = names.searchsorted([photo.label for photo in test])
    figures = {name: accuracy(ranks(np.vstack(found), truth)) for name, found in scores.items()}
    return {"species": len(names), "training_photos": len(training), **figures}
