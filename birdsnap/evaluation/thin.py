"""Species with few photos or none, which have no test photos of their own.

The guide is learned again with a sixth of its species left out, and a third of the well-covered
ones cut to one to four photos. It is then tried on their test photos.
"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np

from birdsnap.evaluation.readings import read_fairly
from birdsnap.evaluation.scores import accuracy, calibration, ranks, share, unseen_photos
from ml_core.progress import Progress
from ml_core.recogniser.answer import FEW_PHOTOS
from ml_core.recogniser.classifier import assurance
from species.releases import active_recogniser


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folders", type=Path, nargs="+", help="labelled photos, in any layout")


def run(options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    from ml_core.recogniser.fitting import Fitter

    recogniser = active_recogniser(threads=1)
    whole = recogniser.release.descriptors()
    thinned = whole.subset(whole.thinned(left_out=1 / 6, cut=1 / 3, seed=1))
    codes = np.unique(thinned.codes)
    fit = Fitter(thinned, recogniser.detector.compressor, codes.tolist()).fit(progress)

    results = {}
    for folder in options["folders"]:
        photos, numbers = unseen_photos(folder)
        species = [recogniser.release.species[number] for number in numbers]
        readings = read_fairly(photos, progress)
        logits = fit.classifier.logits(readings.descriptors())
        probabilities = fit.classifier.probabilities(logits) * readings.found[:, None]
        sure = assurance(probabilities, fit.photo_counts) >= fit.classifier.confident_from
        learned = np.isin([one.code for one in species], codes)
        truth = np.searchsorted(codes, [one.code for one in species]) * learned
        cut = learned & (fit.photo_counts[truth] < [one.training_photos for one in species])
        places = ranks(probabilities, truth)
        called_thin = learned & (fit.photo_counts[probabilities.argmax(axis=1)] < FEW_PHOTOS)
        kinds = {"all_learned": learned, "cut_to_1_to_4": cut, "named_as_thin": called_thin}
        results[folder.name] = {
            name: {
                **accuracy(places[rows]),
                "confident": share(sure[rows]),
                "right_when_confident": share(places[rows & sure] == 1),
                "calibration": calibration(probabilities[rows], truth[rows]),
            }
            for name, rows in kinds.items()
            if rows.any()
        } | {
            "left_out": {
                "photos": int((~learned).sum()),
                "unsure": share((readings.found & ~sure)[~learned]),
            }
        }
    return results
