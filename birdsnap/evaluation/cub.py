"""The CUB benchmark: a separate model of its classes, boxes given and parts detected.

It also reruns the thesis's table 6.1 (accuracy by k) and figure 6.7 (how alike the runners-up are).
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management import CommandError

from birdsnap.evaluation.charts import add_chart_option, draw_chart
from birdsnap.evaluation.readings import Readings, read_boxes
from birdsnap.evaluation.scores import accuracy, ranks, share
from ml_core.arrays import Floats, Ints
from ml_core.datasets import LabelledPhoto, read_dataset
from ml_core.geometry import PARTS
from ml_core.progress import Progress
from ml_core.recogniser.classifier import balanced_features, linear_scores
from ml_core.recogniser.training_set import TrainingSet
from species.releases import active_recogniser

KS = (0, 1, 3, 5, 7, 10, 15, 20, 30, 40, 50)
RANKS = (1, 3, 5, 10)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="CUB-200-2011, or photos in its layout")
    add_chart_option(parser, "figure 6.7")


def run(options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    from ml_core.recogniser.evidence import LEFT_OUT, PoofSpace
    from ml_core.recogniser.fitting import Fitter

    photos = [p for p in read_dataset(options["folder"]) if p.box and p.parts is not None]
    training, test = ([p for p in photos if p.split == split] for split in ("train", "test"))
    classes, labels = np.unique([photo.label for photo in training], return_inverse=True)
    test = [photo for photo in test if photo.label in classes]
    if len(classes) < 2 or not test:
        raise CommandError("This needs training and test photos with boxes and parts.")
    truth = np.searchsorted(classes, [photo.label for photo in test])
    taught, tested = read_boxes(training, progress), read_boxes(test, progress)

    compressor = active_recogniser(threads=1).detector.compressor
    training_set = TrainingSet.of(classes[labels], taught.vectors)
    fit = Fitter(training_set, compressor, classes.tolist()).fit(progress)
    logits = fit.classifier.logits(tested.descriptors())

    space = PoofSpace().fit(balanced_features(taught.descriptors()), labels, fit.distances)
    features, by_k = balanced_features(tested.descriptors()), {}
    for k in KS:
        by_k[k] = linear_scores(features, space.svms(k))
        progress("Trying each k", len(by_k), len(KS))
    methods = {"One-vs-all": by_k[0], "One-vs-most": by_k[LEFT_OUT], "Birdsnap": logits}
    likeness = {name: _distances(scores, truth, fit.distances) for name, scores in methods.items()}
    if options["chart"]:
        lines = {name: (range(1, len(row) + 1), row) for name, row in likeness.items()}
        draw_chart(options["chart"], lines, "Rank", "Mean visual distance from the true species")
    return {
        "classes": len(classes),
        **accuracy(ranks(logits, truth)),
        "parts": _part_accuracy(test, tested),
        "accuracy_by_k": {
            k: {f"top{rank}": share(ranks(scores, truth) <= rank) for rank in RANKS}
            for k, scores in by_k.items()
        },
        "distance_by_rank": likeness,
    }


def _distances(scores: Floats, truth: Ints, distances: Floats) -> list[float]:
    best = np.argsort(-scores, axis=1)[:, :10]
    return [round(float(mean), 3) for mean in distances[truth[:, None], best].mean(axis=0)]


def _part_accuracy(photos: Sequence[LabelledPhoto], readings: Readings) -> dict[str, Any]:
    labelled = np.array([photo.parts for photo in photos])
    sides = np.array([[photo.box.longer_side] for photo in photos if photo.box])
    visible = ~np.isnan(labelled[..., 0])
    near = np.linalg.norm(readings.places - labelled, axis=2) <= 0.1 * sides
    return {
        "within_a_tenth_of_the_box": share(near[visible]),
        "by_part": {name: share(near[visible[:, i], i]) for i, name in enumerate(PARTS)},
        "visibility_right": share((readings.visibility > 0.5) == visible),
    }
