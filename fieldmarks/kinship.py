"""The site's dated tree of life, and who is related to whom."""

from collections import defaultdict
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
    new = _groups([one for code, one in species.items() if code not in leaves], placed)
    stored.nodes = tree.pruned(species).grafted(new)._asdict()
    stored.guessed = sorted({*stored.guessed, *new} & species.keys())
    stored.save()
    return stored


def nearest_relatives(
    codes: Collection[str], candidates: Collection[str], count: int
) -> dict[str, list[str]]:
    """For each of these species, its nearest other species among the candidates.

    By the tree of life, and then by the checklist, which alone decides on a site without a tree.
    """
    species = list(Species.objects.all())
    names = np.array([one.code for one in species])
    asked, offered = (np.flatnonzero(np.isin(names, [*some])) for some in (codes, candidates))
    if stored := update_tree_of_life():
        apart = Tree(**stored.nodes).distances(names[asked].tolist(), names[offered].tolist())
    else:
        taxa = np.array([[getattr(one, rank) for rank in RANKS] for one in species])
        numbered = np.unique(taxa, return_inverse=True)[1]
        apart = ((numbered[offered] != numbered[index]).sum(axis=1) for index in asked)
    relatives = {}
    for index, row in zip(asked, apart, strict=True):
        nearest = offered[np.lexsort((np.abs(offered - index), row.round(1)))]
        relatives[species[index].code] = names[nearest[nearest != index][:count]].tolist()
    return relatives


def _groups(new: Sequence[Species], placed: Sequence[Species]) -> dict[str, list[str]]:
    """For each new species, the placed members of the lowest of its taxa that has any."""
    members = defaultdict(list)
    for one in placed:
        for taxon in _taxa(one):
            members[taxon].append(one.code)
    return {one.code: next(filter(None, map(members.get, _taxa(one)))) for one in new}


def _taxa(species: Species) -> list[tuple[str, str]]:
    named = [(rank, name) for rank in RANKS if (name := getattr(species, rank))]
    return [*named, ("class", "Aves")]
