import html

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from birdsnap.curation import jobs
from birdsnap.models import Job
from fieldmarks.models import LookAlike
from species import releases
from species.coverage import coverage
from species.guide.catalogue import load_part
from species.membership import merge_species
from species.models import Species
from tests.factories import make_photo

RELEASES = "/admin/species/release/"


@pytest.fixture(autouse=True)
def catalogue(db, settings):
    load_part(settings.STARTER_DIR / "species")
    releases.follow_starter()


def test_coverage_puts_the_worst_first_and_follows_merges(curator):
    cardinal, jay = (Species.objects.get(code=code) for code in ("norcar", "blujay"))
    before = {row.species: row.learned_from for row in coverage()}
    make_photo(jay)
    merge_species(jay, cardinal)
    rows = coverage()
    assert rows[0].learned_from == 0
    assert rows[-1].accuracy == 1
    (merged,) = (row for row in rows if row.species == cardinal)
    assert (
        before[cardinal]
        < merged.learned_from
        == sum(
            one.training_photos
            for one in releases.active_release().species
            if one.code in ("norcar", "blujay")
        )
    )
    assert merged.photos_here == 1
    assert rows[0].species.common_name in html.unescape(curator.get(reverse("admin:coverage")).text)


def test_the_home_page_says_how_to_get_photos_and_what_waits(curator):
    make_photo(Species.objects.first(), status="held")
    page = curator.get("/admin/").text
    assert all(text in page for text in ("553 species", "birdsnap enrich", "1 photo is waiting"))


def test_a_curator_goes_back_from_a_damaged_release(curator):
    Species.objects.exclude(family="Cardinalidae").delete()
    starter = releases.starter_release()
    newer = releases.install(starter.folder)
    (newer.folder / "manifest.json").write_text("{")
    releases._opened.cache_clear()
    for address in ("/admin/", RELEASES, reverse("admin:coverage")):
        assert "missing or damaged" in curator.get(address, follow=True).text

    assert "In use" in curator.post(RELEASES, {"release": starter.id}, follow=True).text
    assert releases.active_release().id == starter.id
    jobs.run(Job.objects.get(kind="follow").pk)
    assert LookAlike.objects.filter(species__code="norcar").count() == 5

    curator.post(RELEASES, {"release": newer.id})
    assert releases.active_release().id == starter.id


def test_an_unreadable_sightings_file_fails_with_its_cause(curator):
    upload = SimpleUploadedFile("shopping.csv", b"item,price\nseed,3\n")
    curator.post(reverse("admin:start-job", args=["sightings"]), {"uploads": upload})
    jobs.run(Job.objects.get().pk)
    job = Job.objects.get()
    assert job.state == "failed"
    assert job.error.startswith("shopping.csv")
