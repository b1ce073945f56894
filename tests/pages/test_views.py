"""The reading pages, as the server draws them."""

import html
import re

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext

from fieldmarks.models import Comparison, LookAlike, Note, UnrelatedPair
from species.models import SiteIdentity, Species, SpeciesSet
from tests.factories import make_photo, make_recording, make_species
from tests.pages.factories import make_mark, make_plate

pytestmark = pytest.mark.django_db

HOSTILE = '<script>alert("x")</script>'
EVERY_PAGE = (
    "/",
    "/?set=some&order=name",
    "/wheel.json",
    "/search/?q=fringilla",
    "/species/{first.slug}/",
    "/species/{first.slug}/vs/{second.slug}/",
    "/compare/",
    "/look-alikes/",
    "/how-it-works/",
    "/identify/",
    "/api/v1/species/",
    "/api/v1/species/{first.code}/",
    "/api/v1/species/{first.code}/vs/{second.code}/",
)


def grow_guide(first, count):
    chosen, _ = SpeciesSet.objects.get_or_create(slug="some", name="Some")
    for _ in range(count):
        species = make_species()
        chosen.species.add(species)
        make_plate(species)
        for owner in (first, species):
            make_photo(owner)
            make_recording(owner)
        LookAlike.objects.create(species=first, other=species, rank=species.pk % 100, distance=0.5)
        UnrelatedPair.objects.create(
            rank=UnrelatedPair.objects.count(), first=first, second=species, million_years=50
        )


def test_no_page_makes_more_queries_in_a_larger_guide(client):
    first, second = make_species(), make_species()

    def query_counts():
        counts = {}
        for page in EVERY_PAGE:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(page.format(first=first, second=second)).status_code == 200
            counts[page] = len(queries)
        return counts

    grow_guide(first, 1)
    small = query_counts()
    grow_guide(first, 12)
    assert query_counts() == small


def test_what_curators_and_readers_type_stays_text(client):
    first = make_species(common_name=HOSTILE, family_common=HOSTILE, description=HOSTILE)
    second = make_species()
    SiteIdentity.objects.create(name=HOSTILE)
    make_photo(first, photographer=HOSTILE, plumage=HOSTILE)
    comparison = Comparison.objects.create(first=first, second=second)
    make_mark(comparison, wording=HOSTILE)
    Note.objects.create(comparison=comparison, topic="size", text=HOSTILE)
    typed = dict.fromkeys(("q", "first", "town", "next", "lat", "view", "set"), HOSTILE)
    pages = [page for page in EVERY_PAGE if "api" not in page and "json" not in page]
    for page in (*pages, "/place/", "/search/"):
        address = page.format(first=first, second=second)
        text = client.get(address, None if "?" in address else typed, follow=True).text
        assert "&lt;script&gt;" in text
        assert "<script>" not in text


@pytest.mark.parametrize("page", ["/", "/wheel.json", "/search/", "/compare/", "/place/"])
def test_nonsense_in_the_address_is_not_an_error(client, page):
    make_species()
    fields = ("q", "first", "town", "next", "set", "order", "lat", "lon", "date", "page")
    for nonsense in ("\0", "nan", "1e999", "☃" * 500):
        assert client.get(page, dict.fromkeys(fields, nonsense)).status_code == 200


def test_an_unreadable_place_is_pointed_out(client):
    address = make_species().get_absolute_url()
    assert "could not be read" in client.get(address, {"lat": 95, "lon": 0}).text
    assert "could not be read" not in client.get(address, {"lat": 45, "lon": -90}).text


def test_old_addresses_follow_a_rename(client):
    species, other = make_species("gray"), make_species("other")
    species.common_name = "Canada Finch"
    species.save()
    moved = client.get("/species/gray-finch/?lat=1&lon=2")
    assert (moved.status_code, moved.url) == (301, "/species/canada-finch/?lat=1&lon=2")
    compared = client.get(f"/species/{other.slug}/vs/gray-finch/")
    assert compared.url == "/species/other-finch/vs/canada-finch/"


def test_the_list_shows_an_edit_at_once(client):
    species = make_species("gray")
    assert "Gray Finch" in client.get("/").text
    Species.objects.update(common_name="Canada Finch")
    photo = make_photo(species)
    page = client.get("/?lat=45&lon=-90").text
    assert "Canada Finch" in page
    assert photo.url(160) in page
    assert 'href="/species/gray-finch/?lat=45.0&amp;lon=-90.0"' in page


@pytest.mark.parametrize("address", ["/?order=name", "/search/?q=finch"])
def test_a_long_list_comes_in_pages_that_hold_every_species_once(client, monkeypatch, address):
    monkeypatch.setattr("birdsnap.pages.rows.PAGE_SIZE", 2)
    names = [make_species(code).common_name for code in "abcde"]
    path = address.partition("?")[0]
    links = re.findall(r'href="(\?[^"]*page=[^"]*)"', client.get(address).text)
    pages = [client.get(path + html.unescape(link)).text for link in links]
    listed = [re.findall(r"<b>(\w Finch)</b>", page) for page in pages]
    assert listed == [names[:2], names[2:4], names[4:]]


def test_a_written_description_replaces_the_composed_one(client):
    species = make_species("ruby")
    make_plate(species, colours=dict.fromkeys(("crown", "back", "breast", "belly"), "#cc2222"))
    assert "is mostly red." in client.get(species.get_absolute_url()).text
    Species.objects.update(description="A finch.", description_credit="Wikipedia")
    page = client.get(species.get_absolute_url()).text
    assert "mostly red" not in page
    assert "Wikipedia" in page


def test_a_pair_without_marks_says_why(client):
    first, second = make_species(), make_species()
    address = f"/species/{first.slug}/vs/{second.slug}/"
    assert "too few photos" in client.get(address).text
    Comparison.objects.create(first=first, second=second, state="no_reliable_mark")
    assert "No reliable field mark" in client.get(address).text


@pytest.mark.parametrize("elsewhere", ["https://example.org/", "//example.org", "/\\example.org"])
def test_choosing_a_place_never_leaves_the_site(client, elsewhere):
    response = client.get("/place/set/", {"lat": 42.444, "lon": -76.501, "next": elsewhere})
    assert response.url == "/?set=here&lat=42.44&lon=-76.5"


def test_a_wrong_place_is_refused_and_the_old_one_kept(client):
    client.get("/place/set/", {"lat": 42.44, "lon": -76.5})
    response = client.get("/place/set/", {"lat": 142, "lon": -76.5})
    assert response.status_code == 400
    assert "Ithaca, New York" in response.text


@pytest.mark.parametrize("status", [500, 503])
def test_the_pages_for_faults_need_no_database(django_assert_num_queries, status):
    with django_assert_num_queries(0):
        assert "<h1>" in render_to_string(f"{status}.html")


def test_a_curator_who_is_refused_is_told_of_permissions_and_not_of_photos(client):
    client.force_login(User.objects.create_user("curator", is_staff=True))
    response = client.get("/admin/auth/user/")
    assert response.status_code == 403
    assert "lacks the permission" in response.text
