"""The thesis's experiment (4.2.1): species from classic POOFs alone, with no network's features.

POOFs and one-vs-all SVMs learn from the training photos' labelled parts. The test photos are then
named with their labelled parts, and again with the parts that our detector finds in their boxes.
"""

from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management import CommandError

from ml_core.arrays import Floats
from ml_core.cores import usable_cores
from ml_core.datasets import LabelledPhoto, read_dataset
from ml_core.imaging import Photo, open_photo
from ml_core.progress import Progress

BATCH = 500

PartFinder = Callable[[LabelledPhoto, Photo], Floats]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="photos with labelled parts, such as CUB")
    parser.add_argument("--poofs", type=int, default=5000, help="how many to learn")
    parser.add_argument("--gradient", choices=("hog", "gradhist"), default="hog")
    parser.add_argument("--no-detector", action="store_true", help="use labelled parts only")
    parser.add_argument("--threads", type=int, default=usable_cores())


def run(options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    from ml_core.classic.birds import Bird
    from ml_core.classic.classifier import OneVsAll, base_features
    from ml_core.classic.features import ColourHistograms, gradient_histograms, hog
    from ml_core.classic.vocabulary import ClassicPoofs

    photos = [photo for photo in read_dataset(options["folder"]) if photo.parts is not None]
    training = [photo for photo in photos if photo.split == "train"]
    test = [photo for photo in photos if photo.split == "test"]
    names, labels = np.unique([photo.label for photo in training], return_inverse=True)
    if len(names) < 2 or not test:
        raise CommandError("This needs training and test photos, with parts, of several species.")
    if min(options["poofs"], options["threads"]) < 1:
        raise CommandError("--poofs and --threads must be at least 1.")

    birds = []
    for photo in training:
        birds.append(Bird(opened := open_photo(photo.path), _labelled_parts(photo, opened)))
        progress("Reading training photos", len(birds), len(training))
    gradient = hog if options["gradient"] == "hog" else gradient_histograms
    bases = gradient, ColourHistograms().fit(birds, samples=60_000)
    poofs = ClassicPoofs(bases, options["poofs"], threads=options["threads"])
    on_poofs = OneVsAll().fit(poofs.fit_transform(birds, labels, progress), labels)
    on_bases = OneVsAll(standardise=False).fit(base_features(birds, bases), labels)
    del birds

    finders: dict[str, PartFinder] = {"labelled_parts": _labelled_parts}
    if not options["no_detector"]:
        finders["detected_parts"] = _detector(options["threads"])
    scores: dict[str, list[Floats]] = {name: [] for name in (*finders, "base_features_alone")}
    for start in range(0, len(test), BATCH):
        batch = [(photo, open_photo(photo.path)) for photo in test[start : start + BATCH]]
        for name, find_parts in finders.items():
            birds = [Bird(opened, find_parts(photo, opened)) for photo, opened in batch]
            scores[name].append(on_poofs.decision_function(poofs.transform(birds)))
            if name == "labelled_parts":
                alone = on_bases.decision_function(base_features(birds, bases))
                scores["base_features_alone"].append(alone)
        progress("Naming test photos", start + len(batch), len(test))

    counts = {"species": len(names), "training_photos": len(training), "test_photos": len(test)}
    return counts | {name: _accuracy(found, names, test) for name, found in scores.items()}


def _labelled_parts(photo: LabelledPhoto, opened: Photo) -> Floats:
    assert photo.parts is not None
    return photo.parts


def _detector(threads: int) -> PartFinder:
    from species.releases import active_recogniser

    reader = active_recogniser(threads).reader
    return lambda photo, opened: reader.read_known_bird(opened, photo.box or opened.frame).parts


def _accuracy(scores: list[Floats], names: Any, test: Sequence[LabelledPhoto]) -> dict[str, float]:
    ranked = names[np.argsort(-np.vstack(scores), axis=1)[:, :5]]
    right = ranked == np.array([[photo.label] for photo in test])
    return {"top1": round(right[:, 0].mean(), 4), "top5": round(right.any(axis=1).mean(), 4)}
