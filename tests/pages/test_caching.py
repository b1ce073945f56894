"""Pages are kept until the guide changes, and no longer."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from birdsnap.guide.changes import guide_version, watched_tables
from birdsnap.launcher.database import prepare_database
from birdsnap.models import GuideChange
from fieldmarks.models import Comparison
from recognition.models import Identification
from sightings.models import RangeMap
from species import releases
from species.models import Species, SpeciesSet
from tests.factories import make_species

pytestmark = pytest.mark.django_db(transaction=True)


def queries_of(client, address):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(address).status_code == 200
    return [query["sql"] for query in queries]


def in_another_connection(work):
    def run():
        try:
            connection.cursor().execute("SET lock_timeout = '5s'")
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()


def test_a_species_page_outlasts_uploads_but_not_an_edit(client):
    address = make_species().get_absolute_url()
    client.get(address)
    Identification.objects.create().delete()
    User.objects.create_user("curator")
    assert len(queries_of(client, address)) == 1

    Species.objects.update(description="Newly written.")
    assert "Newly written." in client.get(address).text
    client.cookies["place"] = "lat=42.44&lon=-76.5"
    assert "Ithaca" in client.get(address).text


def test_the_wheel_follows_a_set_and_a_name(client):
    finch = make_species(common_name="Old Finch")
    chosen = SpeciesSet.objects.create(slug="some", name="Some")
    assert "Old Finch" not in client.get("/wheel.json?set=some").text
    chosen.species.add(finch)
    assert "Old Finch" in client.get("/wheel.json?set=some").text
    Species.objects.update(common_name="New Finch")
    assert "New Finch" in client.get("/wheel.json?set=some").text


def test_going_back_to_a_release_changes_the_version():
    before = guide_version()
    releases.activate(releases.starter_release().id)
    assert guide_version() != before


def test_writers_do_not_wait_for_each_other_and_each_commit_is_a_new_version():
    slow, quick = make_species(), make_species()
    versions = [guide_version()]
    with transaction.atomic():
        slow.save()
        assert in_another_connection(guide_version) == versions[0]
        in_another_connection(quick.save)
        versions.append(in_another_connection(guide_version))
    versions.append(guide_version())
    quick.delete()
    versions.append(guide_version())
    assert len(set(map(tuple, versions))) == 4
    assert GuideChange.objects.count() == 1


def test_a_change_after_one_that_was_rolled_back_is_noted():
    species = make_species()
    before = guide_version()
    with transaction.atomic():
        with transaction.atomic():
            species.save()
            transaction.set_rollback(True)
        species.save()
    assert guide_version() != before


@pytest.mark.parametrize("address", ["/species/kentucky-warbler/", "/wheel.json?set=eastern"])
def test_kept_pages_read_only_watched_tables(starter_db, transactional_db, client, address):
    client.cookies["place"] = "lat=42.44&lon=-76.5"
    _version, *queries = queries_of(client, address)
    tables = set(re.findall(r'(?:FROM|JOIN) "(\w+)"', " ".join(queries)))
    assert "species_species" in tables
    assert tables - {"sightings_rangemap"} <= set(watched_tables())


def test_browsing_that_draws_a_map_or_asks_for_marks_changes_no_version(
    starter_db, transactional_db, client, monkeypatch
):
    monkeypatch.setattr("fieldmarks.comparing.needs_computing", lambda *_: True)
    RangeMap.objects.all().delete()
    before, pairs = guide_version(), Comparison.objects.count()
    client.get("/species/kentucky-warbler/")
    client.get("/api/v1/species/kenwar/vs/blujay/")
    assert (RangeMap.objects.count(), Comparison.objects.count()) == (1, pairs + 1)
    assert guide_version() == before


def test_a_start_adds_the_triggers_that_an_interrupted_upgrade_left_out(monkeypatch):
    monkeypatch.setattr("birdsnap.launcher.database.load_starter", list)
    connection.cursor().execute("DROP TRIGGER note_guide_change ON species_species")
    prepare_database()
    before = guide_version()
    make_species()
    assert guide_version() != before
