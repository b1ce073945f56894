"""Saitou and Nei's neighbour joining, in about quadratic time.

The plain method searches the whole matrix for each join. Here every row keeps a lower bound on its
best cost, and only the rows that could win are searched, which gives the same tree.
"""

from collections.abc import Sequence

import numpy as np

from ml_core.arrays import Floats
from ml_core.trees import Tree, tidy_tree


def join_neighbours(codes: Sequence[str], distances: Floats) -> Tree:
    """The tree of two species or more, rooted near the middle of its longest path."""
    apart = distances.astype(np.float32)
    totals = apart.sum(axis=1, dtype=float)
    np.fill_diagonal(apart, np.inf)
    nodes = np.arange(len(codes))
    parents, lengths = np.full(2 * len(codes) - 1, -1), np.zeros(2 * len(codes) - 1)
    bounds, before = np.full(len(codes), -np.inf), np.zeros(len(codes))

    for fork in range(len(codes), len(parents)):
        remoteness = totals / max(len(nodes) - 2, 1)
        bounds -= (remoteness - before).max()
        one, other = sorted(_cheapest_pair(apart, remoteness, bounds))
        gap = float(apart[one, other])
        lean = remoteness[one] - remoteness[other]
        parents[nodes[[one, other]]] = fork
        lengths[nodes[[one, other]]] = (gap + lean) / 2, (gap - lean) / 2

        # The fork takes the first one's row, and the last row fills the other's.
        joined = (apart[one] + apart[other] - gap) / 2
        joined[[one, other]] = 0
        totals -= joined + gap
        nodes[one], totals[one], bounds[one] = fork, joined.sum(dtype=float), -np.inf
        remoteness[one] = np.inf
        joined[one] = np.inf
        apart[one] = apart[:, one] = joined
        apart[other] = apart[-1]
        apart[:, other] = apart[:, -1]
        for values in (nodes, totals, bounds, remoteness):
            values[other] = values[-1]
        apart = apart[:-1, :-1]
        nodes, totals, bounds, before = nodes[:-1], totals[:-1], bounds[:-1], remoteness[:-1]

    forks = [None] * (len(codes) - 1)
    return _rooted_midway(tidy_tree(parents.tolist(), lengths.clip(0).tolist(), [*codes, *forks]))


def _cheapest_pair(apart: Floats, remoteness: Floats, bounds: Floats) -> tuple[int, int]:
    """The two whose distance, less the remoteness of both, is least.

    ``bounds`` is at most each row's least distance less the other's remoteness, and is tightened
    here. A pair need only be within the bound of its newer row.
    """
    least, pair = np.inf, (0, 1)
    hopes = bounds - remoteness
    while hopes[row := int(hopes.argmin())] < least:
        costs = apart[row] - remoteness
        column = int(costs.argmin())
        bounds[row] = costs[column]
        hopes[row] = costs[column] - remoteness[row]
        if hopes[row] < least:
            least, pair = hopes[row], (row, column)
    return pair


def _rooted_midway(tree: Tree) -> Tree:
    depths = tree.depths()
    deepest = max(np.flatnonzero([code is not None for code in tree.codes]), key=depths.__getitem__)
    (paths,) = tree.distances([str(tree.codes[deepest])], tree.leaves)
    middle = depths[deepest] - paths.max() / 2
    root = tree.parents[deepest]
    while root and depths[root] - tree.lengths[root] / 2 > middle:
        root = tree.parents[root]

    parents, lengths = list(tree.parents), list(tree.lengths)
    parents[root], node = -1, root
    while node:
        above = tree.parents[node]
        parents[above], lengths[above] = node, tree.lengths[node]
        node = above
    return tidy_tree(parents, lengths, tree.codes)
