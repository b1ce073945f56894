"""The site's dated tree of life, and who is related to whom."""

from collections.abc import Collection, Sequence

import numpy as np

from fieldmarks.models import SpeciesTree
from ml_core.trees import Tree, read_newick
from species.models import Species

RANKS = ("genus", "subfamily", "family", "order")


def import_tree_of_life(newick: str) -> list[str]:
    """Prune a tree dated in millions of years to the guide. Gives the codes that it lacks."""
    codes = dict(Species.objects.values_list("scientific_name", "code"))
    tree = read_newick(newick, codes)
    SpeciesTree(SpeciesTree.Kind.LIFE, nodes=tree._asdict()).save()
    completed = update_tree_of_life()
    return list(completed.guessed) if completed else []


def update_tree_of_life() -> SpeciesTree | None:
    """Drop the species that the site has lost, and put new ones beside their genus or family."""
    stored = SpeciesTree.objects.filter(kind=SpeciesTree.Kind.LIFE).first()
    if stored is None:
        return None
    species = {one.code: one for one in Species.objects.all()}
    tree = Tree(**stored.nodes)
    leaves = set(tree.leaves)
    if leaves == species.keys():
        return stored
    placed = [one for code, one in species.items() if code in leaves]
    if len(placed) < 2:
        stored.delete()
        return None
    new = {code: _group(one, placed) for code, one in species.items() if code not in leaves}
    stored.nodes = tree.pruned(species).grafted(new)._asdict()
    stored.guessed = sorted({*stored.guessed, *new} & species.keys())
    stored.save()
    return stored


def nearest_relatives(candidates: Collection[str], count: int = 40) -> dict[str, list[str]]:
    """For each species on the site, its nearest other species among the candidates.

    By the tree of life, and then by the checklist, which alone decides on a site without a tree.
    """
    species = list(Species.objects.all())
    offered = np.array([index for index, one in enumerate(species) if one.code in candidates], int)
    if stored := update_tree_of_life():
        tree = Tree(**stored.nodes)
        leaf = {code: index for index, code in enumerate(tree.leaves)}
        rows = [leaf[one.code] for one in species]
        apart = tree.distances()[np.ix_(rows, rows)][:, offered].round(1)
    else:
        taxa = [np.array([getattr(one, rank) for one in species]) for rank in RANKS]
        apart = np.sum([names[:, None] != names[offered] for names in taxa], axis=0)
    relatives = {}
    for index, one in enumerate(species):
        nearest = offered[np.lexsort((np.abs(offered - index), apart[index]))]
        relatives[one.code] = [species[other].code for other in nearest[nearest != index][:count]]
    return relatives


def _group(new: Species, placed: Sequence[Species]) -> list[str]:
    for rank in RANKS:
        name = getattr(new, rank)
        if name and (group := [one.code for one in placed if getattr(one, rank) == name]):
            return group
    return [one.code for one in placed]
