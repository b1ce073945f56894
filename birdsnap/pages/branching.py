"""Lays a tree of species out round a circle."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ml_core.trees import Tree

type Node = tuple[float, float, int]
"""Place round the rim, in species; depth, from 0 at the rim to 1 at the root; and parent."""


class Branching:
    """A tree pruned to ``codes``, its branches swung to keep as near their order as it can.

    A species that the tree lacks hangs from the root.
    """

    def __init__(self, tree: Tree, codes: Sequence[str]) -> None:
        # Species are numbered as in ``codes``, and the forks after them, children first.
        self._forks: list[list[int]] = []
        self._earliest = list(range(len(codes)))
        unplaced: dict[str | None, int] = {code: number for number, code in enumerate(codes)}
        children = defaultdict[int, list[int]](list)
        for node in reversed(range(len(tree.parents))):
            if (leaf := unplaced.pop(tree.codes[node], None)) is not None:
                children[tree.parents[node]].append(leaf)
            elif node in children:
                children[tree.parents[node]] += self._joined(children.pop(node))

        self._order = []
        waiting = self._joined([*children[-1], *unplaced.values()])
        while waiting:
            if (node := waiting.pop()) < len(codes):
                self._order.append(node)
            else:
                waiting += self._forks[node - len(codes)][::-1]
        self.codes = [codes[number] for number in self._order]
        """The species in their order round the rim."""

    def nodes(self) -> list[Node]:
        """The species, then the forks, each after its children. The root's parent is -1."""
        on_rim = {number: place for place, number in enumerate(self._order)}
        places: list[float] = list(range(len(on_rim)))
        heights = [0] * len(on_rim)
        parents = [-1] * (len(on_rim) + len(self._forks))
        for fork in self._forks:
            children = [on_rim.get(child, child) for child in fork]
            for child in children:
                parents[child] = len(places)
            places.append((places[children[0]] + places[children[-1]]) / 2)
            heights.append(1 + max(map(heights.__getitem__, children)))
        # The many low forks get more of the room than the few high ones.
        depths = (np.array(heights) / max([1, *heights])) ** 0.7
        rounded = np.round(places, 2).tolist(), depths.round(2).tolist()
        return list(zip(*rounded, parents, strict=True))

    def _joined(self, branches: list[int]) -> list[int]:
        if len(branches) < 2:
            return branches
        branches.sort(key=self._earliest.__getitem__)
        self._forks.append(branches)
        self._earliest.append(self._earliest[branches[0]])
        return [len(self._earliest) - 1]
