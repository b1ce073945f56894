"""How much place and date help (thesis 6.4), and whether sightings improve on the baseline.

Whole survey routes and sites are held out. The ranges are made from the rest, and the held-out
sightings are paired with test photos of their species.
"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np

from birdsnap.evaluation.held_out import (
    TEST,
    VALIDATION,
    HeldOut,
    Sighting,
    add_sightings_arguments,
    hold_out,
)
from birdsnap.evaluation.scores import PhotoScores, photo_probabilities, share
from ml_core.arrays import Floats
from ml_core.progress import Progress
from ml_core.ranges import RangeAtlas, weigh_by_place
from ml_core.recogniser.answer import Whereabouts
from species.taxonomy import taxonomy


def add_arguments(parser: ArgumentParser) -> None:
    add_sightings_arguments(parser)
    parser.add_argument("--photos", type=Path, nargs="+", help="collections with test photos")
    parser.add_argument("--validation", action="store_true", help="use the fold meant for tuning")
    parser.add_argument("--strength", type=float, help="how many sightings the baseline is worth")


def run(options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    fold = VALIDATION if options["validation"] else TEST
    files, baseline = options["sightings"], options["baseline"]
    with hold_out(files, baseline, progress, fold, options["strength"]) as held:
        result: dict[str, Any] = {
            "sightings": {file: likelihoods(held, file) for file in held.sightings}
        }
        if folders := options["photos"]:
            choices = {"all": folders} | {one.name: [one] for one in folders if len(folders) > 1}
            result["photos"] = {
                name: errors_removed(held, photo_probabilities(chosen, progress))
                for name, chosen in choices.items()
            }
        return result


def likelihoods(held: HeldOut, file: str) -> dict[str, Any]:
    """Mean log2 P(species | place, date), and what became of ducks that the file never lists."""
    codes, taxa = held.baseline.codes, taxonomy().species
    ducks = [
        number
        for number, code in enumerate(codes)
        if code in taxa and taxa[code].family == "Anatidae" and code not in held.listed[file]
    ]
    by_place: dict[Whereabouts, list[Sighting]] = {}
    for one in held.sightings[file]:
        if one.code in held.baseline.index:
            by_place.setdefault(one.whereabouts, []).append(one)
    bits, duck_shares, count = np.zeros(2), np.zeros(2), 0
    for whereabouts, seen in by_place.items():
        shares = np.array(
            [_shares(atlas, whereabouts, codes) for atlas in (held.baseline, held.blend)]
        )
        counts = np.array([one.times for one in seen])
        bits += np.log2(shares[:, [held.baseline.index[one.code] for one in seen]]) @ counts
        duck_shares += shares[:, ducks].sum(axis=1) * counts.sum()
        count += int(counts.sum())
    baseline, blend = (bits / max(count, 1)).round(3).tolist()
    return {
        "held_out": count,
        "bits": {"uniform": round(-np.log2(len(codes)), 3), "baseline": baseline, "blend": blend},
        "unlisted_ducks": len(ducks),
        "their_share_over_the_baseline_s": round(duck_shares[1] / duck_shares[0], 3)
        if ducks
        else None,
    }


def errors_removed(held: HeldOut, scores: PhotoScores) -> dict[str, Any]:
    triples = held.triples(scores.codes, scores.truth)
    misses: dict[str, list[tuple[bool, bool]]] = {"photo": [], "baseline": [], "blend": []}
    for photo, whereabouts in triples:
        probabilities, truth = scores.probabilities[photo], scores.truth[photo]
        answers = {"photo": np.argsort(-probabilities, kind="stable")[:5]} | {
            name: weigh_by_place(atlas, scores.codes, probabilities, whereabouts).ranking(5)
            for name, atlas in (("baseline", held.baseline), ("blend", held.blend))
        }
        for name, answer in answers.items():
            no_bird = not probabilities.any()
            misses[name].append((no_bird or answer[0] != truth, no_bird or truth not in answer))
    errors = {name: np.array(missed) for name, missed in misses.items()}
    result: dict[str, Any] = {"triples": len(triples), "photos": len({one[0] for one in triples})}
    for rank, missed in enumerate(("top1", "top5")):
        alone = max(errors["photo"][:, rank].sum(), 1)
        result[missed] = {name: share(~wrong[:, rank]) for name, wrong in errors.items()} | {
            f"errors_removed_by_{name}": round(1 - errors[name][:, rank].sum() / alone, 3)
            for name in ("baseline", "blend")
        }
    return result


def _shares(atlas: RangeAtlas, whereabouts: Whereabouts, codes: list[str]) -> Floats:
    """Even, where the atlas knows nothing."""
    even = np.full(len(codes), 1 / len(codes))
    weighing = weigh_by_place(atlas, codes, even, whereabouts)
    return weighing.local_share if weighing.inside else even
