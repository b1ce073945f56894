"""Lays a tree of species out round a circle."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ml_core.trees import Tree


class Node(NamedTuple):
    place: float
    """Round the rim, counted in species."""
    depth: float
    """From 0 at the rim to 1 at the root."""
    parent: int


class Branching(NamedTuple):
    codes: list[str]
    """The species in their order round the rim."""
    nodes: list[Node]
    """Those species, then the forks, each after its children. The root is last, with parent -1."""


class _Branch(NamedTuple):
    first: int
    node: int
    leaves: list[int]


def lay_out(tree: Tree, codes: Sequence[str]) -> Branching:
    """The tree pruned to ``codes``, its branches swung to keep as near their order as it can.

    A species that the tree lacks hangs from the root.
    """
    forks: list[list[int]] = []

    def joined(branches: list[_Branch]) -> list[_Branch]:
        if len(branches) < 2:
            return branches
        branches.sort()
        forks.append([branch.node for branch in branches])
        leaves = [leaf for branch in branches for leaf in branch.leaves]
        return [_Branch(branches[0].first, len(codes) + len(forks) - 1, leaves)]

    unplaced: dict[str | None, _Branch] = {
        code: _Branch(rank, rank, [rank]) for rank, code in enumerate(codes)
    }
    children = defaultdict[int, list[_Branch]](list)
    for node in reversed(range(len(tree.parents))):
        leaf = unplaced.pop(tree.codes[node], None)
        children[tree.parents[node]] += [leaf] if leaf else joined(children[node])
    roots = joined([*children[-1], *unplaced.values()])
    order = roots[0].leaves if roots else []
    return Branching([codes[rank] for rank in order], _nodes(order, forks))


def _nodes(order: list[int], forks: list[list[int]]) -> list[Node]:
    on_rim = {leaf: place for place, leaf in enumerate(order)}
    places: list[float] = list(range(len(order)))
    heights = [0] * len(order)
    parents = [-1] * (len(order) + len(forks))
    for fork in forks:
        children = [on_rim.get(child, child) for child in fork]
        for child in children:
            parents[child] = len(places)
        places.append((places[children[0]] + places[children[-1]]) / 2)
        heights.append(1 + max(heights[child] for child in children))
    # The many low forks get more of the room than the few high ones.
    depths = [round((height / (heights[-1] or 1)) ** 0.7, 2) for height in heights]
    return [
        Node(round(place, 2), depth, parent)
        for place, depth, parent in zip(places, depths, parents, strict=True)
    ]
