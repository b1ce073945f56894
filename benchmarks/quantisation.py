"""What 8-bit networks cost in top-1, on the same test photos and with the same classifier.

Run: uv run python -m benchmarks.quantisation FOLDER...

Each FOLDER holds labelled photos. An unquantised photo takes 0.25 s of one core; runs are cached.
"""

import os
import sys
from pathlib import Path

import django
import numpy as np


def outcomes(folder):
    """Whether each test photo is named rightly: a row for 8 bits, and one for floats."""
    from django.conf import settings

    from birdsnap.evaluation.readings import are_cut_to_boxes, read_each, read_fairly
    from birdsnap.evaluation.scores import probabilities_of, ranks, unseen_photos
    from ml_core.imaging import open_photo
    from ml_core.progress import silent
    from ml_core.recogniser.reader import BirdReader, Networks
    from species.releases import active_recogniser

    in_floats = Networks(settings.MODEL_CACHE_DIR, threads=1, quantised=False)
    exact = BirdReader(active_recogniser(threads=1).detector, in_floats)
    photos, truth = unseen_photos(folder)
    are_cut = are_cut_to_boxes(photos)

    def read(_, index):
        photo = open_photo(photos[index].path)
        return exact.read_known_bird(photo, photos[index].box) if are_cut else exact.read(photo)

    unquantised = read_each("unquantised", [one.path for one in photos], read, silent)
    both = (read_fairly(photos, silent), unquantised)
    return np.array([ranks(probabilities_of(readings), truth) == 1 for readings in both])


def report(name, right):
    quantised, unquantised = 100 * right
    loss = unquantised - quantised
    print(
        f"{name}, {len(loss):,} photos: {quantised.mean():.2f} against {unquantised.mean():.2f}, "
        f"a loss of {loss.mean():.2f} ± {loss.std() / len(loss) ** 0.5:.2f}"
    )


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "birdsnap.settings"
    django.setup()
    results = {folder.name: outcomes(folder) for folder in map(Path, sys.argv[1:])}
    for name, right in {**results, "All": np.hstack(list(results.values()))}.items():
        report(name, right)


if __name__ == "__main__":
    main()
