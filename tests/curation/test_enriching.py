"""`enrich` from the command line and the admin, with the real recogniser judging real photos."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

import sightings.guide
from birdsnap.curation import jobs
from birdsnap.curation.enriching import choose_species
from birdsnap.models import Job
from species.coverage import coverage
from species.guide.catalogue import load_part
from species.models import ReferencePhoto, Species


@pytest.fixture(autouse=True)
def catalogue(db, settings, services):
    load_part(settings.STARTER_DIR / "species")


def test_real_photos_are_kept_held_or_dropped(services, shared_data):
    services.taxa.append({"id": 1, "name": "Cardinalis cardinalis"})
    for folder in ("cub-frames/images/017.Cardinal", "cub-crops/images/073.Blue_Jay", "no-bird"):
        services.observe(content=min((shared_data / "photos" / folder).glob("*.avif")).read_bytes())
    call_command("enrich", "NOCA", "--only", "photos", stdout=(output := StringIO()))
    assert "photos without a bird dropped: 1" in output.getvalue()
    assert sorted(ReferencePhoto.objects.values_list("status", "held_because")) == [
        ("accepted", ""),
        ("held", "Looks more like Blue Jay."),
    ]


def test_the_thinnest_species_come_first():
    photos = {row.species: row.learned_from for row in coverage()}
    counts = [photos[species] for species in choose_species([], None, None)]
    assert len(counts) == 553
    assert counts == sorted(counts)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Cardinal bird"], "no species called “Cardinal bird”"),
        (["--lat", "40"], "both"),
        (["--lat", "nan", "--lon", "0"], "run from -90"),
        (["--lat", "42", "--lon", "76"], "West is negative"),
        (["--photos", "0"], "above 0"),
    ],
)
def test_a_bad_choice_asks_nothing_of_any_service(services, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("enrich", *arguments)
    assert not services.requests


def test_the_admins_button_downloads_for_the_chosen_species(services, curator):
    services.article("Cyanocitta_cristata", "A noisy bird.")
    fields = {"kinds": ["text"], "species": [Species.objects.get(code="blujay").pk], "photos": 5}
    curator.post(reverse("admin:start-job", args=["enrich"]), fields)
    assert not services.requests
    jobs.run(Job.objects.get().pk)
    assert Job.objects.get().report == "Wikipedia: descriptions added: 1"
    assert Species.objects.exclude(description="").get().code == "blujay"


def test_a_place_chooses_its_own_birds(settings):
    sightings.guide.load_part(settings.STARTER_DIR / "sightings")
    codes = {species.code for species in choose_species([], 42.4, -71.1)}
    assert "norcar" in codes
    assert "cacwre" not in codes
