from io import BytesIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from PIL import Image

from fieldmarks import guide, queries
from fieldmarks.kinship import import_tree_of_life, nearest_relatives
from fieldmarks.likeness import rebuild_likeness
from fieldmarks.models import LookAlike, SpeciesTree, UnrelatedPair
from species.models import Species
from tests.factories import make_species

NEWICK = (
    "(((Corvus_crow:2,Corvus_raven:2):8,Pica_magpie:10):20,(Icterus_oriole:5,Dives_black:5):25);"
)
LOOKS = {"crow": 0, "raven": 0.3, "black": -0.2, "magpie": 1.5, "oriole": 3, "removed": 0.01}
"""Angles round a circle."""


@pytest.fixture
def birds(db):
    names = ("Corvus crow", "Corvus raven", "Pica magpie", "Icterus oriole", "Dives black")
    return {
        name.split()[1]: make_species(name.split()[1], scientific_name=name, family=name.split()[0])
        for name in (*names, "Icterus unseen")
    }


def look_alike_codes(code):
    return [one.other.code for one in queries.look_alikes(Species.objects.get(code=code))]


def rebuild():
    looks = np.exp(1j * np.array([*LOOKS.values()]))
    rebuild_likeness([*LOOKS], np.abs(looks[:, None] - looks), dict.fromkeys(LOOKS, 30))


@pytest.fixture
def built(birds):
    assert import_tree_of_life(NEWICK) == ["unseen"]
    rebuild()
    return birds


def test_look_alikes_come_nearest_first_and_only_from_the_guide(built):
    assert look_alike_codes("crow") == ["black", "raven", "magpie", "oriole"]


def test_a_species_without_photos_gets_its_relatives_and_says_so(built):
    found = queries.look_alikes(built["unseen"])
    assert [one.other.code for one in found[:2]] == ["oriole", "black"]
    assert all(one.by_kinship for one in found)


@pytest.mark.parametrize("kind", ["life", "visual"])
def test_both_trees_hold_every_species_and_have_a_matrix(built, client, kind):
    leaves = queries.species_tree(kind).leaves
    assert sorted(leaves) == sorted(built)
    assert abs(leaves.index("unseen") - leaves.index("oriole")) == 1
    picture = client.get(reverse("similarity-matrix", args=[kind]))
    assert Image.open(BytesIO(picture.content)).size == (5, 5)


def test_the_first_unrelated_pair_is_the_crow_and_the_blackbird(built):
    pair = queries.unrelated_look_alikes()[0]
    assert ({pair.first.code, pair.second.code}, pair.million_years) == ({"crow", "black"}, 30)


def test_nothing_is_redone_until_the_species_change(built):
    rows = set(LookAlike.objects.values_list("pk"))
    rebuild()
    assert set(LookAlike.objects.values_list("pk")) == rows
    built["raven"].delete()
    make_species("new", scientific_name="Pica new")
    rebuild()
    assert set(queries.species_tree("life").leaves) == set(
        Species.objects.values_list("code", flat=True)
    )
    assert look_alike_codes("new")[0] == "magpie"


def test_without_a_tree_of_life_the_checklist_gives_the_relatives(birds):
    rebuild()
    assert queries.species_tree("life") is None
    relatives = nearest_relatives({"unseen"}, {"crow", "oriole", "black"}, 3)
    assert relatives == {"unseen": ["oriole", "black", "crow"]}


def test_a_guide_carries_it_all(built, tmp_path):
    def everything():
        trees = [(t.nodes, bytes(t.matrix)) for t in SpeciesTree.objects.order_by("kind")]
        return trees, [*map(look_alike_codes, built)], list(UnrelatedPair.objects.values())

    before = everything()
    guide.export_part(tmp_path)
    for model in (SpeciesTree, LookAlike, UnrelatedPair):
        model.objects.all().delete()
    guide.load_part(tmp_path)
    assert everything() == before


def test_a_bad_tree_file_is_refused_and_the_old_tree_stays(built, tmp_path):
    before = queries.species_tree("life")
    (tmp_path / "tree.nwk").write_text("((Corvus_crow")
    with pytest.raises(CommandError, match="not a tree in Newick format"):
        call_command("import_tree", tmp_path / "tree.nwk")
    assert queries.species_tree("life") == before
