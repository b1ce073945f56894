import numpy as np
import pytest

from ml_core.trees import alike_but_unrelated, join_neighbours, read_newick, without_hubs

NEWICK = "(((Aa_a:1,Aa_b:1):2,Bb_c:3):7,((Cc_d:4,Cc_e:4):1,Dd_f:5):5);"
CODES = {"Aa a": "a", "Aa b": "b", "Bb c": "c", "Cc d": "d", "Cc e": "e", "Dd f": "f"}


def paths(tree):
    distances = tree.distances()
    return {
        one + other: round(distances[i, j], 3)
        for i, one in enumerate(tree.leaves)
        for j, other in enumerate(tree.leaves)
        if one < other
    }


def test_a_dated_tree_is_pruned_to_the_named_species():
    tree = read_newick(NEWICK, {"Aa a": "a", "Bb c": "c", "Cc d": "d", "Not there": "x"})
    assert paths(tree) == {"ac": 6, "ad": 20, "cd": 20}
    assert all(parent < node for node, parent in enumerate(tree.parents))


@pytest.mark.parametrize("text", ["", "((a,b", "hello", "(Aa_a:1,Zz_z:1);", "(Aa_a,Aa_b,Bb_c);"])
def test_what_is_not_a_dated_tree_of_our_birds_is_refused(text):
    with pytest.raises(ValueError, match="tree"):
        read_newick(text, CODES)


def test_neighbour_joining_recovers_the_tree_behind_its_distances():
    tree = read_newick(NEWICK, CODES)
    assert paths(join_neighbours(tree.leaves, tree.distances())) == paths(tree)


@pytest.mark.parametrize("count", [2, 3, 6])
@pytest.mark.parametrize("distance", [0, 1])
def test_neighbour_joining_copes_with_ties(count, distance):
    codes = list("abcdef"[:count])
    assert sorted(join_neighbours(codes, distance * (1 - np.eye(count))).leaves) == codes


def test_a_graft_sits_beside_its_relatives_and_moves_no_other():
    tree = read_newick(NEWICK, CODES)
    grafted = tree.grafted({"x": ["a", "b"], "y": ["f"], "z": ["a", "f"]})
    assert paths(grafted.pruned("abcdef")) == paths(tree)
    assert [paths(grafted)[pair] for pair in ("ax", "cx", "fy", "az")] == [4, 6, 5, 20]


def test_a_species_in_the_middle_is_not_everyones_look_alike():
    places = np.array([0.05j, 1 + 0.6j, 1 - 0.6j, -1 + 0.6j, -1 - 0.6j])
    distances = np.abs(places[:, None] - places)
    assert distances[2, 0] < distances[2, 1]
    angles = without_hubs(distances)
    offsets = places - places.mean()
    assert np.allclose(angles, 1 - np.cos(np.angle(offsets[:, None] / offsets)))
    assert angles[2, 1] < angles[2, 0]


def test_unrelated_look_alikes_are_near_in_looks_and_far_in_descent():
    tree = read_newick(NEWICK, CODES)
    looks = np.array(
        [{"a": 0, "b": 0.1, "f": 0.3, "c": 5, "d": 5.5, "e": 9}[c] for c in tree.leaves]
    )
    pairs = alike_but_unrelated(
        np.abs(looks[:, None] - looks), tree.distances(), np.ones((6, 6), bool), 2
    )
    assert [{tree.leaves[i] for i in pair} for pair in pairs] == [{"b", "f"}, {"c", "d"}]
