"""Grows the starter guide into a made-up one of 5,000 species and 100,000 reference photos.

The names are eBird's. Each new species borrows a starter species' plate, maps and part of its
range. Import this only where Django is set up, on a site that can be thrown away.
"""

import random
import tempfile
from itertools import cycle
from pathlib import Path

import numpy as np
from django.db import connection

from fieldmarks.models import LookAlike, Plate, SpeciesTree
from ml_core.ranges import write_atlas
from ml_core.trees import Tree
from sightings.atlases import active_atlas, publish
from sightings.maps.store import save_maps, version_of
from sightings.models import RangeMap
from species.models import ReferencePhoto, Species
from species.taxonomy import taxonomy
from tests.factories import make_photo

SPECIES, PHOTOS = 5_000, 100_000
SHARE_OF_RANGE = 0.1
"""So a place has about twice the birds that it had, as in the tropics."""


def grow():
    random.seed(0)
    starters = list(Species.objects.filter(code__in=active_atlas().codes))
    models = dict(zip(add_species(), cycle(starters)))
    add_plates(models)
    add_ranges(models)
    everyone = list(Species.objects.all())
    add_photos(everyone)
    LookAlike.objects.bulk_create(
        LookAlike(species=species, other=other, rank=rank, distance=0.5)
        for species in models
        for rank, other in enumerate(random.sample(starters, 5), 1)
    )
    codes = [species.code for species in everyone]
    for kind, leaves in (("life", codes), ("visual", random.sample(codes, len(codes)))):
        SpeciesTree.objects.filter(kind=kind).update(nodes=random_tree(leaves)._asdict())
    connection.cursor().execute("VACUUM ANALYZE")


def add_species():
    present = set(Species.objects.values_list("code", flat=True))
    absent = [taxon for taxon in taxonomy().species.values() if taxon.code not in present]
    return Species.objects.bulk_create(
        Species(slug=taxon.code, **taxon._asdict())
        for taxon in random.sample(absent, SPECIES - len(present))
    )


def add_plates(models):
    plates = {plate["species_id"]: plate for plate in Plate.objects.values()}
    Plate.objects.bulk_create(
        Plate(**plates[model.pk] | {"id": None, "species_id": species.pk})
        for species, model in models.items()
    )


def add_photos(everyone, details=lambda species: {}):
    """All share one file. ``details`` gives more fields, anew for each photo."""
    shared = {"image": make_photo(everyone[0]).image, "width": 96, "height": 64}
    ReferencePhoto.objects.bulk_create(
        (
            ReferencePhoto(species=species, digest=digest, **shared, **details(species))
            for species in everyone
            for digest in (random.randbytes(32).hex() for _ in range(PHOTOS // SPECIES))
        ),
        batch_size=5000,
    )


def add_ranges(models):
    starter = active_atlas()
    rows = np.array([starter.index[model.code] for model in models.values()])
    chance = np.random.default_rng(0)

    def blocks():
        for window in starter.grid.blocks():
            levels = starter.window(window)
            borrowed = np.zeros((len(rows), *levels.shape[1:]), np.uint8)
            here = chance.random(len(rows)) < SHARE_OF_RANGE
            borrowed[here] = levels[rows[here]]
            yield window, np.concatenate([levels, borrowed])

    codes = [*starter.codes, *(species.code for species in models)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ranges.npz")
        publish(write_atlas(path, starter.grid, codes, blocks(), provenance=starter.provenance))
    atlas, drawn = active_atlas(), RangeMap.objects.in_bulk()
    for species in Species.objects.filter(code__in=codes):
        maps = drawn[models.get(species, species).pk]
        maps.species, maps.version = species, version_of(species, atlas, None)
        save_maps([maps])


def random_tree(codes):
    tree = Tree([], [], [])
    waiting = [(-1, codes)]
    while waiting:
        parent, leaves = waiting.pop()
        tree.parents.append(parent)
        tree.lengths.append(1.0)
        tree.codes.append(leaves[0] if len(leaves) == 1 else None)
        if len(leaves) > 1:
            cut, node = random.randrange(1, len(leaves)), len(tree.codes) - 1
            waiting += [(node, leaves[cut:]), (node, leaves[:cut])]
    return tree
