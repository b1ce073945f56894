import os
from dataclasses import replace

import pytest

from birdsnap.guide.starter import load_starter
from birdsnap.models import GuidePart
from species.guide.catalogue import export_part, load_part
from species.membership import merge_species, remove_species
from species.models import Species
from species.records import SpeciesRecord, write_records
from tests.factories import make_photo

A, B, C = (SpeciesRecord(code, f"Bird {code}", f"Avis {code}", "O", "F") for code in "abc")


@pytest.fixture
def ship(db, settings, tmp_path):
    settings.STARTER_DIR = tmp_path
    releases = iter(range(1, 100))

    def ship(*records):
        write_records(records, tmp_path / "species")
        os.utime(tmp_path / "species/species.json", (0, next(releases)))
        return load_starter()

    return ship


def test_an_unchanged_starter_costs_one_query(ship, django_assert_num_queries):
    assert ship(A) == ["species"]
    assert ship(A) == []
    with django_assert_num_queries(1):
        assert load_starter() == []


def test_a_newer_starter_brings_its_changes_and_keeps_the_sites(ship):
    ship(replace(A, former_names=["Dropped", "Deleted here"]))
    Species.objects.update(description="Ours.", sensitive=True)
    species = Species.objects.get()
    species.other_names.filter(name="Deleted here").delete()
    photo = make_photo(species)

    theirs = {"description": "Theirs.", "description_credit": "Them", "common_name": "Renamed"}
    ship(replace(A, former_names=["Deleted here", "New"], **theirs), B)

    species = Species.objects.at_address("bird-a")
    assert (species.common_name, species.sensitive) == ("Renamed", True)
    assert (species.description, species.description_credit) == ("Ours.", "")
    assert Species.objects.records()[0].former_names == ["Bird a", "New"]
    assert species.photos.get() == photo
    assert Species.objects.count() == 2


def test_species_merged_or_removed_here_do_not_come_back(ship):
    ship(A, B, C)
    merge_species(Species.objects.get(code="a"), Species.objects.get(code="b"))
    remove_species(["c"])
    assert ship(A, B, replace(C, banding_code="CCCC")) == ["species"]
    assert Species.objects.get().code == "b"


def test_a_lump_in_the_starter_merges_here(ship):
    ship(A, B)
    photo = make_photo(Species.objects.get(code="a"))
    ship(replace(B, merged_codes=["a"]))
    assert Species.objects.get().photos.get() == photo


def test_a_new_species_whose_name_is_taken_here_still_loads(ship):
    ship(A)
    species = Species.objects.get()
    species.common_name = "Bird b"
    species.save()
    ship(A, B)
    assert [one.common_name for one in Species.objects.all()] == ["Bird b", "Bird b (b)"]


def test_the_starter_never_replaces_an_imported_part(ship):
    GuidePart.objects.create(name="species", imported=True)
    assert ship(A) == []


def test_the_packaged_species_are_what_a_site_exports(db, settings, tmp_path):
    packaged = settings.STARTER_DIR / "species"
    load_part(packaged)
    export_part(tmp_path)
    assert Species.objects.count() == 553
    assert (tmp_path / "species.json").read_bytes() == (packaged / "species.json").read_bytes()
