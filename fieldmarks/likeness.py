"""Look-alikes and the tree of visual similarity, from a release's distances (thesis 5.2, 5.3)."""

import hashlib
import json
from collections.abc import Sequence
from io import BytesIO

import numpy as np
from django.db import transaction
from PIL import Image, ImageOps

from fieldmarks.kinship import nearest_relatives, update_tree_of_life
from fieldmarks.models import LookAlike, SpeciesTree, UnrelatedPair
from fieldmarks.unrelated import rank_unrelated
from ml_core.arrays import Floats
from ml_core.neighbour_joining import join_neighbours
from ml_core.progress import Progress, silent
from ml_core.recogniser.similarity import nearest_species
from ml_core.trees import Tree, without_hubs
from species.models import Species
from species.releases import active_release

LOOK_ALIKES = 5
LARGEST_MATRIX = 1000
"""Pixels a side. A larger guide's pictures show every second species, or third, and so on."""


def follow_release(progress: Progress = silent) -> None:
    """Take the look-alikes and the similarity tree from the active release."""
    release = active_release()
    progress("Finding look-alikes", 0, 1)
    photo_counts = {species.code: species.training_photos for species in release.species}
    rebuild_likeness(*release.similarity(), photo_counts)
    progress("Finding look-alikes", 1, 1)


@transaction.atomic
def rebuild_likeness(codes: Sequence[str], distances: Floats, photo_counts: dict[str, int]) -> None:
    """Does nothing if neither the distances nor the site's species have changed."""
    species = {one.code: one for one in Species.objects.all()}
    kept = [index for index, code in enumerate(codes) if code in species]
    if len(kept) < 2:
        return
    codes, distances = [codes[index] for index in kept], distances[np.ix_(kept, kept)]
    life = update_tree_of_life()
    described = json.dumps([codes, sorted(species), life and life.nodes], sort_keys=True)
    source = hashlib.sha256(described.encode())
    source.update(distances.data)
    if SpeciesTree.objects.filter(source=source.hexdigest()).exists() and (not life or life.matrix):
        return

    distances = without_hubs(distances)
    look_alikes = [
        LookAlike(
            species=species[code],
            other=species[codes[other]],
            rank=rank,
            distance=round(float(row[other]), 3),
        )
        for code, row, others in zip(
            codes, distances, nearest_species(distances, LOOK_ALIKES), strict=True
        )
        for rank, other in enumerate(others, 1)
    ]
    unseen = nearest_relatives(species.keys() - set(codes), set(codes), LOOK_ALIKES)
    stand_ins = [
        LookAlike(species=species[code], other=species[other], rank=rank)
        for code, relatives in unseen.items()
        for rank, other in enumerate(relatives, 1)
    ]
    LookAlike.objects.all().delete()
    LookAlike.objects.bulk_create([*look_alikes, *stand_ins], batch_size=2000)

    beside = {code: relatives[:1] for code, relatives in unseen.items()}
    tree = join_neighbours(codes, distances).grafted(beside)
    visual = SpeciesTree(
        SpeciesTree.Kind.VISUAL, tree._asdict(), sorted(unseen), source=source.hexdigest()
    )
    UnrelatedPair.objects.all().delete()
    if life:
        visual.matrix, life.matrix = _matrices(codes, distances, Tree(**life.nodes))
        life.save()
        UnrelatedPair.objects.bulk_create(rank_unrelated(look_alikes, life, photo_counts))
    visual.save()


def _matrices(codes: Sequence[str], distances: Floats, life: Tree) -> tuple[bytes, bytes]:
    """Figure 5.5: likeness and kinship, both in the order of the tree of life."""
    index = {code: number for number, code in enumerate(codes)}
    shown = life.pruned(index).leaves[:: -(-len(codes) // LARGEST_MATRIX)]
    rows = [index[code] for code in shown]
    kinship = np.array([*life.distances(shown, shown)])
    return _picture(distances[np.ix_(rows, rows)]), _picture(kinship)


def _picture(distances: Floats) -> bytes:
    """The matrix with a pixel a pair, dark where the two are close."""
    near, far = np.percentile(distances, [0.5, 90])
    shades = np.clip((distances - near) / (far - near or 1), 0, 1)
    grey = Image.fromarray((shades * 15).round().astype(np.uint8) * 17)
    picture = ImageOps.colorize(grey, "#3b1408", "#faf5ea", mid="#c9703f").quantize(16)
    encoded = BytesIO()
    picture.save(encoded, "PNG", optimize=True)
    return encoded.getvalue()
