"""How many look-alikes have a field mark, and how often the marks hold on test photos.

It measures the marks that this site shows, so import the photos first: the training photos, from
which each mark's classifier is learned again, and the test photos.
"""

import random
from argparse import ArgumentParser
from functools import lru_cache
from typing import Any

import numpy as np

from birdsnap.evaluation.scores import share
from ml_core.progress import Progress

SAMPLE = 30


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="for the sample of marks to read")


def run(options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    from birdsnap.launcher.database import prepare_database
    from birdsnap.launcher.embedded import embedded_servers

    with embedded_servers():
        prepare_database()
        return measure(progress, options["seed"])


def measure(progress: Progress, seed: int = 0) -> dict[str, Any]:
    return _coverage() | _accuracy(progress) | {"first_marks_to_read": _sample(seed)}


def _sample(seed: int) -> list[str]:
    """No measurement says whether a sentence is true, so some are drawn for a reader to judge."""
    from fieldmarks.models import FieldMark

    shown = FieldMark.objects.filter(hidden=False)
    pair = "comparison__first__code", "comparison__second__code"
    firsts = list(shown.order_by(*pair, "order").distinct(*pair))
    return [str(mark) for mark in random.Random(seed).sample(firsts, min(SAMPLE, len(firsts)))]


def _coverage() -> dict[str, Any]:
    from fieldmarks.models import Comparison, FieldMark, LookAlike
    from species.models import ReferencePhoto

    rows = LookAlike.objects.exclude(distance=None).values_list("species", "other")
    pairs = {frozenset(row) for row in rows}
    compared = Comparison.objects.exclude(plumages=[]).values_list("first", "second")
    shown = FieldMark.objects.filter(hidden=False)
    marked = {
        frozenset(row) for row in shown.values_list("comparison__first", "comparison__second")
    }
    labelled = ReferencePhoto.objects.filter(parts_labelled=True).values_list("species", flat=True)
    well_known = set(labelled.distinct())
    groups = {
        "look_alike_pairs": pairs,
        "with_enough_photos": pairs & set(map(frozenset, compared)),
        "among_species_with_labelled_parts": {pair for pair in pairs if pair <= well_known},
    }
    return {"marks_shown": shown.count(), "pairs_with_marks": len(marked)} | {
        name: {"pairs": len(group), "with_a_mark": share([pair in marked for pair in group])}
        for name, group in groups.items()
    }


def _accuracy(progress: Progress) -> dict[str, Any]:
    from fieldmarks.building import SPECIES_IN_MEMORY, neighbours_together
    from fieldmarks.comparing import mark_views
    from fieldmarks.models import Comparison
    from fieldmarks.photos import distinct, read_specimens, training_specimens
    from ml_core.marks.plumages import Specimen
    from ml_core.marks.trial import try_marks
    from ml_core.marks.wording import FEWEST_PHOTOS
    from species.models import ReferencePhoto

    @lru_cache(SPECIES_IN_MEMORY)
    def specimens(species_id: int) -> tuple[list[Specimen], list[Specimen]]:
        test = ReferencePhoto.objects.for_testing().filter(species=species_id)
        return training_specimens(species_id), read_specimens(distinct(test.order_by("digest")))

    pairs = neighbours_together(Comparison.objects.filter(marks__hidden=False).distinct())
    tried = []
    for done, pair in enumerate(pairs, 1):
        training, test = zip(*map(specimens, pair.species_ids), strict=True)
        if min(map(len, training)) >= FEWEST_PHOTOS and all(test):
            marks = mark_views([mark for mark in pair.marks.all() if not mark.hidden])
            trials = try_marks([(mark.kind, mark.region) for mark in marks], training, test)
            tried += [
                (rank, mark, trial)
                for rank, (mark, trial) in enumerate(zip(marks, trials, strict=True))
                if not np.isnan(trial.right)
            ]
        progress("Trying marks on test photos", done, len(pairs))
    return {
        "marks_tried": len(tried),
        "claimed_to_hold": share([mark.held for _, mark, _ in tried]),
        "right": share([trial.right for *_, trial in tried]),
        "right_in_any_plumage": share([trial.right_in_any_plumage for *_, trial in tried]),
        "first_marks_right": share([trial.right for rank, _, trial in tried if rank == 0]),
        "marks_under_70_percent": share([trial.right < 0.7 for *_, trial in tried]),
    }
