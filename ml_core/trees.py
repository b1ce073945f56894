"""Trees of species: the dated tree of life and the tree of visual similarity (thesis 5.3.1)."""

import io
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ml_core.arrays import Floats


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

    def depths(self) -> Floats:
        """Each node's distance from the root."""
        depths = np.zeros(len(self.parents))
        for node, parent in enumerate(self.parents[1:], 1):
            depths[node] = depths[parent] + self.lengths[node]
        return depths

    def distances(self, codes: Sequence[str], others: Sequence[str]) -> Iterator[Floats]:
        """For each of ``codes`` in turn, the lengths of its paths to the ``others``."""
        place = {code: number for number, code in enumerate(self.leaves)}
        columns = np.array([place[code] for code in others], int)
        depths = self.depths()
        nodes = np.flatnonzero([code is not None for code in self.codes])
        # Two leaves part at the shallowest of the forks between the neighbours that span them.
        forks = depths[np.array(self.parents)[nodes[:-1] + 1]]
        tips = depths[nodes]
        for code in codes:
            leaf = place[code]
            before = np.minimum.accumulate(forks[:leaf][::-1])[::-1]
            shared = np.concatenate([before, tips[[leaf]], np.minimum.accumulate(forks[leaf:])])
            yield (tips[leaf] + tips - 2 * shared)[columns]

    def pruned(self, codes: Collection[str]) -> Tree:
        kept = [code if code in codes else None for code in self.codes]
        return tidy_tree(self.parents, self.lengths, kept)

    def grafted(self, relatives: Mapping[str, Collection[str]]) -> Tree:
        """With each new species on a fork halfway down the branch that leads to its relatives."""
        parents, lengths, codes = list(self.parents), list(self.lengths), list(self.codes)
        node_of = {code: node for node, code in enumerate(codes)}
        heights = [0.0] * len(parents)
        for node in range(len(parents) - 1, 0, -1):
            heights[parents[node]] = max(heights[parents[node]], heights[node] + lengths[node])

        def add(parent: int, length: float, code: str | None = None) -> int:
            parents.append(parent)
            lengths.append(length)
            codes.append(code)
            return len(parents) - 1

        forks = {0: 0}
        for code, group in relatives.items():
            nodes = [node_of[relative] for relative in group]
            first, top = min(nodes), max(nodes)
            while top > first:
                top = self.parents[top]
            if top not in forks:
                lengths[top] /= 2
                forks[top] = parents[top] = add(parents[top], lengths[top])
            add(forks[top], heights[top] + lengths[top], code)
        return tidy_tree(parents, lengths, codes)


def tidy_tree(
    parents: Sequence[int], lengths: Sequence[float], codes: Sequence[str | None]
) -> Tree:
    """From nodes in any order. Bare branches and forks with one child go; small clades lead."""
    children = defaultdict(list)
    for node, parent in enumerate(parents):
        children[parent].append(node)
    downward = list(children[-1])
    for node in downward:
        downward.extend(children[node])
    species = Counter[int]()
    for node in reversed(downward):
        species[node] += codes[node] is not None
        species[parents[node]] += species[node]

    tree = Tree([], [], [])
    waiting = [(downward[0], -1, 0.0)]
    while waiting:
        node, parent, length = waiting.pop()
        below = sorted((one for one in children[node] if species[one]), key=species.__getitem__)
        if len(below) == 1:
            waiting.append((below[0], parent, length + lengths[below[0]]))
            continue
        waiting += [(child, len(tree.parents), lengths[child]) for child in reversed(below)]
        tree.parents.append(parent)
        tree.lengths.append(round(float(length), 4) if parent >= 0 else 0.0)
        tree.codes.append(codes[node])
    return tree


def read_newick(newick: str, codes: Mapping[str, str]) -> Tree:
    """The first tree, pruned to the species in ``codes``, which maps scientific names to codes."""
    import dendropy

    try:
        trees = dendropy.Tree.yield_from_files(
            [io.StringIO(newick)], "newick", suppress_leaf_node_taxa=True
        )
        nodes = next(iter(trees)).nodes()
    except (dendropy.DataParseError, ValueError, StopIteration) as error:
        raise ValueError(f"This is not a tree in Newick format. {error}".strip()) from error
    index = {node: number for number, node in enumerate(nodes)}
    unplaced = dict(codes)
    found = [
        unplaced.pop((node.label or "").replace("_", " "), None) if node.is_leaf() else None
        for node in nodes
    ]
    if len(codes) - len(unplaced) < 2:
        raise ValueError("The tree holds fewer than two of the guide's scientific names.")
    parents = [index.get(node.parent_node, -1) for node in nodes]
    tree = tidy_tree(parents, [max(node.edge.length or 0, 0) for node in nodes], found)
    if not 0 < sum(tree.lengths) < np.inf:
        raise ValueError("The tree is not dated: its branches have no lengths.")
    return tree


def without_hubs(distances: Floats) -> Floats:
    """One less the cosine of the angle between every two species, seen from the average bird.

    By plain distance, a species near the middle of the space looks like a hundred others.
    """
    angles: Floats = np.square(distances, dtype=np.float32)
    means = angles.mean(axis=1, dtype=float)
    squared_lengths = (means - means.mean() / 2).clip(1e-9)
    lengths = np.sqrt(squared_lengths)
    for row, own, length in zip(angles, squared_lengths, lengths, strict=True):
        row[:] = np.clip(1 - (own + squared_lengths - row) / (2 * length * lengths), 0, 2)
    np.fill_diagonal(angles, 0)
    return angles
