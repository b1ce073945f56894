"""Times what follows a retrain, on a made-up guide of 5,000 species and 100,000 photos.

    uv run python -m benchmarks.rebuild ../shared/data/taxonomy/aves_1.6_dated.nwk

Every plate and mark is already up to date, so their stages show the cost of finding that out.
Each stage has a process of its own, whose CPU time and peak memory are given.
"""

import argparse
import resource
import tempfile
import time
from pathlib import Path

from tests.plumbing.site import Site

DIMENSIONS = 64


def grow():
    from django.db import connection

    from benchmarks.large_guide import add_photos, add_plates, add_species
    from fieldmarks.models import Plate
    from species.models import ReferencePhoto, Species

    model = Species.objects.get(code="blujay")
    add_plates(dict.fromkeys(add_species(), model))
    add_photos(list(Species.objects.all()))
    ReferencePhoto.objects.update(parts=model.plates.first().parts, box=[0, 0, 96, 64])
    Plate.objects.update(kind="composite", photos_seen=60)
    connection.cursor().execute("VACUUM ANALYZE")


def import_tree(path):
    from fieldmarks.kinship import import_tree_of_life

    import_tree_of_life(Path(path).read_text(encoding="utf-8"))


def look_alikes():
    """Species lie round their genus, and genera round their family."""
    import numpy as np

    from fieldmarks.likeness import rebuild_likeness
    from species.models import Species

    species, random = list(Species.objects.all()), np.random.default_rng(0)
    places = np.zeros((len(species), DIMENSIONS), np.float32)
    for rank in ("family", "genus", "code"):
        taxa, index = np.unique([getattr(one, rank) for one in species], return_inverse=True)
        places += random.normal(size=(len(taxa), DIMENSIONS))[index]
    distances = np.empty((len(species), len(species)), np.float32)
    for row, place in zip(distances, places, strict=True):
        row[:] = np.linalg.norm(places - place, axis=1)
    codes = [one.code for one in species]
    rebuild_likeness(codes, distances, dict.fromkeys(codes, 20))


def plates():
    from fieldmarks.plates.rebuild import rebuild_plates

    assert not rebuild_plates()


def give_every_pair_marks():
    from fieldmarks.building import featured_pairs
    from fieldmarks.models import Comparison

    pairs = [Comparison(first_id=one, second_id=other) for one, other in featured_pairs()]
    Comparison.objects.bulk_create(pairs, ignore_conflicts=True)
    Comparison.objects.update(photo_counts=[60, 60])


def marks():
    from fieldmarks.building import rebuild_marks
    from ml_core.progress import silent

    assert not rebuild_marks(silent)


def measure(stage, *arguments):
    started = time.process_time()
    stage(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    print(f"{stage.__name__}: {time.process_time() - started:.1f} CPU s, {peak} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="A dated tree of all birds, in Newick.")
    tree = str(parser.parse_args().tree.resolve())
    steps = [
        "grow()",
        f"measure(import_tree, {tree!r})",
        "measure(look_alikes)",
        "measure(plates)",
        "give_every_pair_marks()",
        "measure(marks)",
    ]
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "home")) as site:
        for step in steps:
            if said := site.shell(f"from benchmarks.rebuild import *; {step}"):
                print(said, flush=True)


if __name__ == "__main__":
    main()
