import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from species.checklist import read_checklist
from species.membership import merge_species, remove_species
from species.models import Species, SpeciesSet
from species.names import site_names
from species.signals import species_merging
from tests.factories import make_photo, make_recording, make_species

pytestmark = pytest.mark.django_db


def test_a_renamed_species_keeps_its_old_name_and_address():
    jay = make_species("gryjay", common_name="Gray Jay")
    jay.common_name = "Canada Jay"
    jay.save()
    assert jay.slug == "canada-jay"
    assert Species.objects.at_address("gray-jay") == jay
    assert site_names().resolve("Gray Jay") == "gryjay"


def test_a_merge_carries_everything_over_even_twice():
    hoary, common, redpoll = (make_species(code) for code in ("hoary", "common", "redpoll"))
    Species.objects.filter(code="hoary").update(sensitive=True)
    hoary.refresh_from_db()
    photos = {make_photo(hoary, is_lead=True), lead := make_photo(redpoll, is_lead=True)}
    song = make_recording(hoary)
    feeders = SpeciesSet.objects.offer("feeders", "Feeders", ["hoary"])
    told = []

    def listen(old, new, **_):
        told.append((old.code, new.code))

    species_merging.connect(listen)
    merge_species(hoary, common)
    merge_species(common, redpoll)

    assert told == [("hoary", "common"), ("common", "redpoll")]
    assert list(Species.objects.all()) == list(feeders.species.all()) == [redpoll]
    assert Species.objects.by_code(["hoary", "common", "x"]) == {
        "hoary": redpoll,
        "common": redpoll,
    }
    assert Species.objects.at_address("hoary-finch") == redpoll
    assert site_names().resolve("Hoary Finch") == "redpoll"
    assert set(redpoll.photos.all()) == photos
    assert redpoll.photos.get(is_lead=True) == lead
    assert redpoll.recordings.get() == song
    assert Species.objects.get().sensitive


def test_removing_a_species_removes_its_files(django_capture_on_commit_callbacks):
    species = make_species()
    names = [make_photo(species).image.name, make_recording(species).audio.name]
    with django_capture_on_commit_callbacks(execute=True):
        remove_species([species.code])
    assert not any(map(default_storage.exists, names))


def test_a_computed_set_keeps_curators_changes():
    a, d, *_ = map(make_species, "adbce")
    yard = SpeciesSet.objects.offer("yard", "Yard", "abc")
    yard.species.remove(a)
    yard.species.add(d)
    SpeciesSet.objects.offer("yard", "Yard", "abe")
    assert {species.code for species in yard.species.all()} == set("bde")


def test_a_list_makes_another_regions_catalogue(tmp_path):
    make_species("brnowl").other_names.create(name="Tyto alba")
    (tmp_path / "list.csv").write_text('Kent\nNo.;Species\n1;"European Robin"\n\n2;Tyto alba\n')
    call_command("add_species", "gretit1", list=tmp_path / "list.csv", only=True)
    assert list(Species.objects.values_list("common_name", "sensitive")) == [
        ("Western Barn Owl", True),
        ("Great Tit", False),
        ("European Robin", False),
    ]


@pytest.mark.parametrize(
    ("names", "cause"), [(["Great Tit", "Grate Tit"], "Grate Tit"), (["Great Tit"], "have photos")]
)
def test_a_list_that_would_lose_something_changes_nothing(names, cause):
    kept = make_photo().species
    with pytest.raises(CommandError, match=cause):
        call_command("add_species", *names, only=True)
    assert list(Species.objects.all()) == [kept]


def test_a_list_s_unknown_lines_are_not_taken_for_a_title_and_header():
    unknown = read_checklist("Robbin\nEmpidonax species\nBlue Jay").unknown
    assert unknown == ["Robbin", "Empidonax species"]
