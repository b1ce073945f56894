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
from ml_core.arrays import Floats
from ml_core.recogniser.similarity import nearest_species
from ml_core.trees import Tree, alike_but_unrelated, join_neighbours, without_hubs
from species.models import Species

LOOK_ALIKES = 5
UNRELATED_PAIRS = 20
FEWEST_PHOTOS_FOR_A_CLAIM = 5
"""With fewer, a likeness to an unrelated species is too often an accident of one photo."""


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
    source = hashlib.sha256(described.encode() + distances.tobytes()).hexdigest()
    if SpeciesTree.objects.filter(source=source).exists() and (not life or life.matrix):
        return

    distances = without_hubs(distances)
    relatives = nearest_relatives(set(codes), LOOK_ALIKES)
    unseen = {code: relatives[code] for code in sorted(species.keys() - set(codes))}
    LookAlike.objects.all().delete()
    LookAlike.objects.bulk_create(
        LookAlike(species=species[code], other=species[other], rank=rank, distance=distance)
        for code, others in _look_alikes(codes, distances, unseen).items()
        for rank, (other, distance) in enumerate(others, 1)
    )
    tree = join_neighbours(codes, distances).grafted(
        {code: kin[:1] for code, kin in unseen.items()}
    )
    visual = SpeciesTree(SpeciesTree.Kind.VISUAL, tree._asdict(), list(unseen), source=source)
    UnrelatedPair.objects.all().delete()
    if life:
        index = {code: number for number, code in enumerate(codes)}
        dated = Tree(**life.nodes).pruned(index)
        rows = [index[code] for code in dated.leaves]
        unlikeness, parted = distances[np.ix_(rows, rows)], dated.distances() / 2
        visual.matrix, life.matrix = _picture(unlikeness), _picture(parted)
        life.save()
        sure = np.flatnonzero(
            [
                photo_counts.get(code, 0) >= FEWEST_PHOTOS_FOR_A_CLAIM and code not in life.guessed
                for code in dated.leaves
            ]
        )
        birds, among = [species[dated.leaves[row]] for row in sure], np.ix_(sure, sure)
        # Among all pairs the oldest split would win every place: a duck against anything.
        near = np.zeros(unlikeness.shape, bool)
        np.put_along_axis(near, nearest_species(unlikeness, LOOK_ALIKES), True, axis=1)
        families = np.array([bird.family for bird in birds])
        eligible = (near & near.T)[among] & (families[:, None] != families)
        pairs = alike_but_unrelated(unlikeness[among], parted[among], eligible, UNRELATED_PAIRS)
        UnrelatedPair.objects.bulk_create(
            UnrelatedPair(
                rank=rank,
                first=birds[one],
                second=birds[other],
                million_years=round(parted[sure[one], sure[other]], 1),
            )
            for rank, (one, other) in enumerate(pairs, 1)
        )
    visual.save()


def _look_alikes(
    codes: Sequence[str], distances: Floats, unseen: dict[str, list[str]]
) -> dict[str, list[tuple[str, float | None]]]:
    nearest = nearest_species(distances, LOOK_ALIKES)
    found: dict[str, list[tuple[str, float | None]]] = {
        code: [(codes[other], round(float(row[other]), 3)) for other in others]
        for code, row, others in zip(codes, distances, nearest, strict=True)
    }
    return found | {code: [(other, None) for other in kin] for code, kin in unseen.items()}


def _picture(distances: Floats) -> bytes:
    """The matrix with a pixel a pair, dark where the two are close."""
    near, far = np.percentile(distances, [0.5, 90])
    shades = np.clip((distances - near) / (far - near or 1), 0, 1)
    grey = Image.fromarray((shades * 15).round().astype(np.uint8) * 17)
    picture = ImageOps.colorize(grey, "#3b1408", "#faf5ea", mid="#c9703f").quantize(16)
    encoded = BytesIO()
    picture.save(encoded, "PNG", optimize=True)
    return encoded.getvalue()
