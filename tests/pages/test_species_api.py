import pytest

from fieldmarks.models import Comparison
from species.models import RetiredCode
from tests.factories import make_photo, make_recording, make_species
from tests.pages.checks import BOSTON_IN_MAY
from tests.pages.factories import PARTS, make_mark, make_plate


@pytest.fixture
def get(client):
    return lambda path: client.get(f"/api/v1/species/{path}")


def listed(get, query, field="code"):
    return [species[field] for species in get(f"?page_size=1000&{query}").json()["results"]]


def test_the_list_comes_in_pages(starter_db, get):
    first, last = get("").json(), get("?page=6").json()
    assert (first["count"], len(first["results"]), len(last["results"])) == (553, 100, 53)
    assert first["results"][0]["code"] == "bbwduc"
    assert first["results"][0]["frequency"] is None
    assert get("?page=7").status_code == 404


def test_every_order_holds_every_species_once(starter_db, get):
    orders = [listed(get, f"order={order}") for order in ("life", "visual", "name")]
    assert all(sorted(order) == sorted(listed(get, "")) for order in orders)
    assert len(set(map(tuple, orders))) == 3
    names = listed(get, "order=name", "common_name")
    assert names == sorted(names, key=str.casefold)


def test_a_place_and_date_filter_and_order_by_frequency(starter_db, get):
    may, january = listed(get, BOSTON_IN_MAY), listed(get, "lat=42.36&lon=-71.06&date=2026-01-15")
    assert "barswa" in may
    assert "barswa" not in january
    assert "stejay" not in may
    assert set(may) | set(january) <= set(listed(get, "lat=42.36&lon=-71.06"))
    frequencies = listed(get, BOSTON_IN_MAY, "frequency")
    assert frequencies == sorted(frequencies, reverse=True)
    assert listed(get, "lat=48.85&lon=2.35") == []


def test_search_sets_and_place_combine(starter_db, get):
    assert listed(get, "q=grey jay")[0] == "gryjay"
    assert "stejay" in listed(get, "q=jay&set=western")
    assert "stejay" not in listed(get, "q=jay&set=eastern")
    assert listed(get, f"q=jay&{BOSTON_IN_MAY}")[0] == "blujay"


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("lat=42", "lon"),
        ("lat=91&lon=0", "lat"),
        ("lat=nan&lon=0", "lat"),
        ("date=May", "date"),
        ("order=size", "order"),
        ("order=frequency", "order"),
        ("set=here", "set"),
        ("set=polar", "set"),
        ("q=%00", "q"),
    ],
)
def test_a_bad_query_names_its_field(db, get, query, field):
    response = get(f"?{query}")
    assert (response.status_code, list(response.json())) == (400, [field])


def test_a_starter_species_has_look_alikes_and_a_plate(starter_db, client, get):
    cardinal = get("norcar/").json()
    assert (cardinal["family"], cardinal["genus"]) == ("Cardinalidae", "Cardinalis")
    assert len({similar["code"] for similar in cardinal["similar"]} - {"norcar"}) == 5
    assert client.get(cardinal["plates"][0]["url"])["Content-Type"] == "image/webp"
    assert cardinal["description"]["composed"]


def test_only_accepted_photos_are_given_with_their_credit(db, get):
    species = make_species("house")
    make_photo(species, status="held")
    make_photo(species, sex="male", photographer="Jo", licence="CC0")
    make_recording(species, recordist="Sam")
    details = get("house/").json()
    (photo,) = details["photos"]
    assert (photo["sex"], photo["age"], photo["credit"]) == ("male", None, "Jo, CC0")
    assert details["picture"] == {"kind": "photo", "url": photo["thumbnail_url"]}
    assert details["recordings"][0]["credit"] == "Sam"


def test_a_merged_code_gives_its_new_species_and_an_unknown_one_404(db, get):
    RetiredCode.objects.create(code="old", merged_into=make_species("new"))
    assert get("old/").json()["code"] == "new"
    for path in ("dodo/", "dodo/season/?lat=1&lon=1", "new/vs/dodo/", "not a code/"):
        assert (get(path).status_code, list(get(path).json())) == (404, ["detail"])
    assert get("new").url == "/api/v1/species/new/"


def test_a_season(starter_db, get):
    season = get("barswa/season/?lat=41.84&lon=-73.33&date=2026-06-20").json()
    assert (season["pattern"], season["status"]) == ("seasonal", "present")
    assert len(season["frequency"]) == 48
    assert not get("barswa/season/?lat=48.85&lon=2.35").json()["known"]
    assert set(get("barswa/season/").json()) == {"lat", "lon"}


def test_marks_face_the_way_they_are_asked_for(db, get):
    first, second = make_species("one"), make_species("two")
    make_plate(first)
    make_mark(Comparison.objects.create(first=first, second=second))
    (mark,), (swapped,) = get("one/vs/two/").json()["marks"], get("two/vs/one/").json()["marks"]
    assert (mark["part"], mark["kind"], mark["colors"]) == ("wing", "color", ["red", "black"])
    assert swapped["colors"] == ["black", "red"]
    assert mark["ellipses"][0]["cx"] == pytest.approx(PARTS["wing"][0], abs=2)
    assert swapped["ellipses"] == [None, mark["ellipses"][0]]
    assert get("one/vs/one/").status_code == 400


def test_a_pair_being_computed_answers_202(db, get):
    for species in (make_species("one"), make_species("two")) * 12:
        make_photo(species, parts=PARTS)
    response = get("one/vs/two/")
    assert (response.status_code, response.json()["marks"]) == (202, [])
    assert response["Retry-After"] == "3"
