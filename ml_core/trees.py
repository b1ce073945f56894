"""Trees of species: the dated tree of life and the tree of visual similarity (thesis 5.3.1)."""

import csv
import io
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ml_core.arrays import Bools, Floats


class Tree(NamedTuple):
    """A rooted tree whose nodes are listed depth first, each parent before its children."""

    parents: list[int]
    """The root's is -1."""
    lengths: list[float]
    """Of the branch from each node up to its parent."""
    codes: list[str | None]
    """The species at each leaf, and None at a fork."""

    @property
    def leaves(self) -> list[str]:
        return [code for code in self.codes if code is not None]

    def distances(self) -> Floats:
        """The length of the path between every two leaves, in the order of ``leaves``."""
        depths = np.zeros(len(self.parents))
        for node, parent in enumerate(self.parents[1:], 1):
            depths[node] = depths[parent] + self.lengths[node]
        is_leaf = np.array([code is not None for code in self.codes])
        counts = is_leaf.astype(int)
        for node in range(len(counts) - 1, 0, -1):
            counts[self.parents[node]] += counts[node]
        starts = np.cumsum(is_leaf) - is_leaf
        shared = np.zeros((counts[0], counts[0]))
        for start, count, depth in zip(starts, counts, depths, strict=True):
            shared[start : start + count, start : start + count] = depth
        paths: Floats = depths[is_leaf][:, None] + depths[is_leaf] - 2 * shared
        return paths

    def pruned(self, codes: Collection[str]) -> "Tree":
        tree = _to_dendropy(self)
        tree.retain_taxa_with_labels([code for code in self.leaves if code in codes])
        return _from_dendropy(tree)

    def grafted(self, relatives: Mapping[str, Collection[str]]) -> "Tree":
        """With each new species on a branch beside the group of its relatives."""
        tree = _to_dendropy(self)
        leaves = {leaf.taxon.label: leaf for leaf in tree.leaf_node_iter()}
        for code, group in relatives.items():
            lineages = [[*leaves[relative].ancestor_iter(inclusive=True)] for relative in group]
            top = next(node for node in lineages[0] if all(node in line for line in lineages))
            fork = top
            if parent := top.parent_node:
                top.edge.length /= 2
                fork = parent.insert_new_child(
                    parent.child_nodes().index(top), edge_length=top.edge.length
                )
                fork.add_child(parent.remove_child(top))
            fork.new_child(
                taxon=tree.taxon_namespace.new_taxon(code), edge_length=fork.distance_from_tip()
            )
        return _from_dendropy(tree)


def read_newick(newick: str, codes: Mapping[str, str]) -> Tree:
    """The tree pruned to the species in ``codes``, which maps scientific names to codes."""
    import dendropy

    try:
        tree = dendropy.Tree.get(data=newick, schema="newick", rooting="force-rooted")
    except (dendropy.DataParseError, ValueError) as error:
        raise ValueError(f"This is not a tree in Newick format: {error}") from error
    kept = {taxon for taxon in tree.taxon_namespace if taxon.label in codes}
    if len(kept) < 2:
        raise ValueError("The tree holds fewer than two of the guide's scientific names.")
    tree = tree.extract_tree_with_taxa(kept)
    for taxon in kept:
        taxon.label = codes[taxon.label]
    pruned = _from_dendropy(tree)
    if not any(pruned.lengths):
        raise ValueError("The tree is not dated: its branches have no lengths.")
    return pruned


def join_neighbours(codes: Sequence[str], distances: Floats) -> Tree:
    """Saitou and Nei's tree of two species or more, rooted near the middle of its longest path."""
    import dendropy

    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["", *codes])
    writer.writerows([code, *row] for code, row in zip(codes, distances.tolist(), strict=True))
    table.seek(0)
    tree = dendropy.PhylogeneticDistanceMatrix.from_csv(table).nj_tree()
    for edge in tree.preorder_edge_iter():
        edge.length = max(edge.length or 0, 0)
    # dendropy's own midpoint rooting loses a leaf when the middle falls exactly on a node.
    middle = _from_dendropy(tree).distances().max() / 2
    fork, climbed = max(tree.leaf_node_iter(), key=lambda leaf: leaf.distance_from_root()), 0
    while fork.is_leaf() or (fork.parent_node and climbed + fork.edge.length / 2 < middle):
        fork, climbed = fork.parent_node, climbed + fork.edge.length
    tree.reroot_at_node(fork)
    return _from_dendropy(tree)


def without_hubs(distances: Floats) -> Floats:
    """One less the cosine of the angle between every two species, seen from the average bird.

    By plain distance, a species near the middle of the space looks like a hundred others.
    """
    squares = distances.astype(float) ** 2
    products = squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares.mean() - squares
    lengths = np.sqrt(np.diag(products).clip(1e-9))
    angles: Floats = np.clip(1 - products / np.outer(lengths, lengths), 0, 2)
    np.fill_diagonal(angles, 0)
    return (angles + angles.T) / 2


def alike_but_unrelated(
    visual: Floats, evolutionary: Floats, eligible: Bools, count: int
) -> list[tuple[int, int]]:
    """Table 5.1: eligible pairs by the sum of their ranks in likeness and in distance of kinship.

    No species appears twice.
    """
    from scipy.stats import rankdata

    firsts, seconds = np.nonzero(np.triu(eligible, 1))
    # Rounded, so that all the pairs that parted at one fork tie.
    kinship = evolutionary[firsts, seconds].round(1)
    ranks = rankdata(visual[firsts, seconds]) + rankdata(-kinship)
    pairs: list[tuple[int, int]] = []
    listed: set[int] = set()
    for index in np.argsort(ranks, kind="stable"):
        pair = int(firsts[index]), int(seconds[index])
        if listed.isdisjoint(pair):
            pairs.append(pair)
            listed.update(pair)
            if len(pairs) == count:
                break
    return pairs


def _to_dendropy(tree: Tree) -> Any:
    import dendropy

    built = dendropy.Tree(is_rooted=True)
    nodes = [built.seed_node]
    for parent, length in zip(tree.parents[1:], tree.lengths[1:], strict=True):
        nodes.append(nodes[parent].new_child(edge_length=length))
    for node, code in zip(nodes, tree.codes, strict=True):
        if code is not None:
            node.taxon = built.taxon_namespace.new_taxon(code)
    return built


def _from_dendropy(tree: Any) -> Tree:
    tree.ladderize()
    index = {node: number for number, node in enumerate(tree.preorder_node_iter())}
    return Tree(
        parents=[index.get(node.parent_node, -1) for node in index],
        lengths=[round(node.edge.length or 0, 4) if node.parent_node else 0.0 for node in index],
        codes=[node.taxon.label if node.is_leaf() else None for node in index],
    )
