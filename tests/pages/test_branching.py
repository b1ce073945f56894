from hypothesis import given
from hypothesis import strategies as st

from birdsnap.pages.branching import Branching
from ml_core.trees import Tree

nested = st.recursive(
    st.none(), lambda branch: st.lists(branch, min_size=1, max_size=3), max_leaves=25
)


def tree_of(shape):
    parents, codes = [], []

    def add(branch, parent):
        node = len(parents)
        parents.append(parent)
        codes.append(None if branch else f"s{node}")
        for child in branch or ():
            add(child, node)

    add(shape, -1)
    return Tree(parents, [1.0] * len(parents), codes)


def clades(parents, leaves):
    """The set of species under each node, for the nodes that have two or more."""
    under = {}
    for node, code in leaves.items():
        while node != -1:
            under.setdefault(node, set()).add(code)
            node = parents[node]
    return {frozenset(codes) for codes in under.values() if len(codes) > 1}


@given(nested, st.randoms())
def test_pruning_keeps_every_clade_and_no_branches_cross(shape, random):
    tree = tree_of(shape)
    wanted = random.sample(tree.leaves, random.randint(0, len(tree.leaves)))
    branching = Branching(tree, wanted)
    codes, nodes = branching.codes, branching.nodes()

    assert sorted(codes) == sorted(wanted)
    assert codes[:1] == wanted[:1]
    found = clades([parent for _, _, parent in nodes], dict(enumerate(codes)))
    assert found == clades(tree.parents, {n: c for n, c in enumerate(tree.codes) if c in wanted})
    for clade in found:
        places = [codes.index(code) for code in clade]
        assert max(places) - min(places) == len(clade) - 1
    assert all(depth < nodes[parent][1] for _, depth, parent in nodes[:-1])


def test_a_species_that_the_tree_lacks_hangs_from_the_root():
    branching = Branching(tree_of([None, None]), ["s1", "new", "s2"])
    assert branching.codes == ["s1", "s2", "new"]
    assert [parent for _, _, parent in branching.nodes()] == [3, 3, 4, 4, -1]
