"""The thesis's figure 6.8: what each stage adds, as accuracy at each rank.

Test photos are paired with held-out sightings, as for `evaluate prior`.
"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management import CommandError

from birdsnap.evaluation.charts import add_chart_option, draw_chart
from birdsnap.evaluation.held_out import add_sightings_arguments, hold_out
from birdsnap.evaluation.readings import read_fairly
from birdsnap.evaluation.scores import probabilities_of, ranks, unseen_photos
from ml_core.arrays import Floats
from ml_core.progress import Progress
from ml_core.ranges import weigh_by_place
from ml_core.recogniser.classifier import balanced_features, linear_scores
from ml_core.release import FORMAT
from species.releases import active_release

RANKS = range(1, 11)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="labelled photos, in any layout")
    add_sightings_arguments(parser)
    add_chart_option(parser, "the figure")


def run(options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    if active_release().manifest.format != FORMAT:
        raise CommandError("This release does not keep its SVMs apart. Run `birdsnap train` first.")
    photos, truth = unseen_photos(options["folder"])
    readings = read_fairly(photos, progress)
    codes = [one.code for one in active_release().species]
    probabilities = probabilities_of(readings)
    with hold_out(options["sightings"], options["baseline"], progress) as held:
        triples = held.triples(codes, truth)
        with_place = [
            weigh_by_place(held.blend, codes, probabilities[photo], where).probabilities
            for photo, where in triples
        ]
    drawn = [photo for photo, _ in triples]
    stages = {
        "One-vs-all SVMs": _one_vs_all(readings.descriptors(), codes)[drawn],
        "With one-vs-most and species means, calibrated": probabilities[drawn],
        "With place and date": np.array(with_place),
    }
    curves = {}
    for name, scores in stages.items():
        places = np.where(readings.found[drawn], ranks(scores, truth[drawn]), len(codes))
        curves[name] = [round(float((places <= rank).mean()), 4) for rank in RANKS]
    if options["chart"]:
        lines = {name: (RANKS, curve) for name, curve in curves.items()}
        draw_chart(options["chart"], lines, "Rank", "Share right within that rank")
    return {"triples": len(triples), "photos": len(set(drawn)), "accuracy_by_rank": curves}


def _one_vs_all(descriptors: Floats, codes: list[str]) -> Floats:
    release = active_release()
    svms = release.classifier().evidence.one_vs_all
    scores = np.full((len(descriptors), len(codes)), -np.inf)
    columns = [codes.index(one.code) for one in release.learned_species]
    scores[:, columns] = linear_scores(balanced_features(descriptors), svms)
    return scores
