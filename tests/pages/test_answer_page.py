"""How each kind of answer is put into words."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from recognition.models import Identification
from recognition.wording import group_in_words
from tests.factories import make_species, picture_bytes
from tests.pages.factories import answer_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def page_of(client):
    client.get("/identify/")
    photo = SimpleUploadedFile("bird.jpg", picture_bytes())
    place = {"latitude": 42.4412, "longitude": -76.5013}
    address = client.post("/api/v1/identifications/", {"photo": photo, **place}).json()["page_url"]

    def shown(answer=None, **fields):
        Identification.objects.update(**{"status": "done", "answer": answer} | fields)
        return client.get(address).text

    return shown


@pytest.fixture
def ranked():
    return [(make_species("alder"), 0.95), (make_species("willow"), 0.04)]


def test_a_confident_answer_is_very_likely(page_of, ranked):
    page = page_of(answer_of(ranked))
    assert "Very likely, 95%" in page
    assert "Less likely, 4%" in page
    assert "Learned from" not in page


def test_an_unsure_answer_is_never_called_likely(page_of, ranked):
    page = page_of(answer_of(ranked, verdict="unsure"))
    assert "Perhaps Alder Finch" in page
    assert "Possible, 95%" in page


def test_a_sure_group_heads_the_page_and_the_list_of_photos(client, page_of, ranked):
    group = {"rank": "genus", "name": "Empidonax", "probability": 0.99}
    assert "Sure of the genus" in page_of(answer_of(ranked, verdict="unsure", group=group))
    assert "An Empidonax species" in client.get("/identifications/").text


@pytest.mark.parametrize(
    ("rank", "name", "words"),
    [
        ("genus", "Empidonax", "An Empidonax flycatcher"),
        ("genus", "Calidris", "A Calidris species"),
        ("pair", "Alder/Willow Flycatcher", "Alder/Willow Flycatcher"),
        ("family", "Tyrant Flycatchers", "One of the Tyrant Flycatchers"),
    ],
)
def test_a_group_is_named_as_a_birder_would(rank, name, words):
    names = {
        "Empidonax alnorum": "Alder Flycatcher",
        "Calidris alpina": "Dunlin",
        "Calidris mauri": "Western Sandpiper",
    }
    results = [{"scientific_name": latin, "common_name": name} for latin, name in names.items()]
    assert group_in_words({"group": {"rank": rank, "name": name}, "results": results}) == words


def test_thin_species_and_their_relatives_are_pointed_out(page_of, ranked):
    relatives = [{"code": "gray", "common_name": "Gray Finch", "training_photos": 0}]
    page = page_of(answer_of(ranked, training_photos=2, thin_relatives=relatives))
    assert "Learned from only 2 photos" in page
    assert "Gray Finch</a>: the guide has too few photos" in page


def test_a_place_off_the_map_is_said_not_to_count(page_of, ranked):
    assert "That place is outside" in page_of(answer_of(ranked, outside_mapped_area=True))


def test_a_failure_gives_its_cause_and_a_retry(page_of):
    page = page_of(status="failed", error="The file is cut short.")
    assert "The file is cut short." in page
    assert "Try again" in page


def test_a_species_since_removed_is_still_named(page_of, ranked):
    answer = answer_of(ranked)
    ranked[0][0].delete()
    assert "Alder Finch" in page_of(answer)


def test_only_the_owner_sees_the_place(client, page_of, ranked):
    assert "Ithaca" in page_of(answer_of(ranked))
    client.cookies.clear()
    page = page_of(answer_of(ranked))
    assert "Alder Finch" in page
    assert "42.44" not in page
    assert "Ithaca, New York" not in page
