from io import StringIO

import dendropy
import numpy as np
import pytest

from ml_core.neighbour_joining import join_neighbours
from ml_core.trees import read_newick, without_hubs

NEWICK = "(((Aa_a:1,Aa_b:1):2,Bb_c:3):7,((Cc_d:4,Cc_e:4):1,Dd_f:5):5);"
CODES = {"Aa a": "a", "Aa b": "b", "Bb c": "c", "Cc d": "d", "Cc e": "e", "Dd f": "f"}


def matrix(tree, codes):
    return np.array([*tree.distances(codes, codes)])


def paths(tree):
    distances = matrix(tree, tree.leaves)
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


def test_quoted_names_comments_repeats_and_further_trees_are_read():
    newick = "[&R] (('Aa_a':1,'Aa b':1[&rate=2])0.9:2,(Bb_c:1,Bb_c:1):2);\r\n(Aa_a:9,Aa_b:9);"
    assert paths(read_newick(newick, CODES)) == {"ab": 2, "ac": 6, "bc": 6}


def test_neighbour_joining_recovers_the_tree_behind_its_distances():
    tree = read_newick(NEWICK, CODES)
    assert paths(join_neighbours(tree.leaves, matrix(tree, tree.leaves))) == paths(tree)


@pytest.mark.parametrize("seed", range(5))
def test_neighbour_joining_agrees_with_dendropy(seed):
    places = np.random.default_rng(seed).normal(size=(40, 2 + 4 * seed))
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    codes = [f"s{number}" for number in range(len(places))]
    rows = [["", *codes], *([code, *row] for code, row in zip(codes, distances, strict=True))]
    table = StringIO("\n".join(",".join(map(str, row)) for row in rows))
    slow = dendropy.PhylogeneticDistanceMatrix.from_csv(table).nj_tree()
    for edge in slow.edges():
        edge.length = max(edge.length or 0, 0)
    between, taxa = slow.phylogenetic_distance_matrix(), slow.taxon_namespace.get_taxa(codes)
    expected = np.array([[between(one, other) for other in taxa] for one in taxa])

    tree = join_neighbours(codes, distances)
    assert np.allclose(matrix(tree, codes), expected, atol=1e-3)
    assert tree.depths().max() <= (expected.max() + max(tree.lengths)) / 2 + 1e-3


@pytest.mark.parametrize("count", [2, 3, 6])
@pytest.mark.parametrize("distance", [0, 1])
def test_neighbour_joining_copes_with_ties(count, distance):
    codes = list("abcdef"[:count])
    assert sorted(join_neighbours(codes, distance * (1 - np.eye(count))).leaves) == codes


def test_a_graft_sits_beside_its_relatives_and_moves_no_other():
    tree = read_newick(NEWICK, CODES)
    grafted = tree.grafted({"x": ["a", "b"], "y": ["f"], "z": ["a", "f"]})
    assert paths(grafted.pruned({*"abcdef"})) == paths(tree)
    assert [paths(grafted)[pair] for pair in ("ax", "cx", "fy", "az")] == [4, 6, 5, 20]


def test_a_species_in_the_middle_is_not_everyones_look_alike():
    places = np.array([0.05j, 1 + 0.6j, 1 - 0.6j, -1 + 0.6j, -1 - 0.6j])
    distances = np.abs(places[:, None] - places)
    assert distances[2, 0] < distances[2, 1]
    angles = without_hubs(distances)
    offsets = places - places.mean()
    assert np.allclose(angles, 1 - np.cos(np.angle(offsets[:, None] / offsets)), atol=1e-5)
    assert angles[2, 1] < angles[2, 0]
