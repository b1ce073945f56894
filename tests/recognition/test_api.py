import datetime
import uuid
from io import BytesIO

import pytest
from django.test import Client
from jsonschema import Draft202012Validator
from PIL import Image

from ml_core.recogniser.answer import Clicks, Whereabouts
from recognition.models import Identification
from species.membership import merge_species
from tests.factories import picture_bytes
from tests.recognition.photo_kinds import CORNWALL, png_claiming

MAY_14 = datetime.date(2026, 5, 14)

pytestmark = pytest.mark.usefixtures("scripted", "eager")


def stored_files(settings):
    return [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_an_upload_is_accepted_with_its_date_and_place_and_then_answered(upload, scripted):
    sent = upload(CORNWALL)
    assert (
        sent.accepted.items()
        >= {
            "status": "pending",
            "verdict": None,
            "width": 96,
            "height": 64,
            "date": "2026-05-14",
            "latitude": 41.8412,
            "longitude": -73.3312,
        }.items()
    )
    answer = sent.get()
    assert scripted.calls[0]["whereabouts"] == Whereabouts(41.8412, -73.3312, MAY_14)
    assert "owner_token" not in answer
    assert (
        answer.items()
        >= {
            "status": "done",
            "verdict": "confident",
            "error": None,
            "place_used": True,
            "box": [10, 8, 40, 30],
            "parts": {"eye": [20, 16]},
            "other_birds": [[60, 30, 20, 20]],
            "group": {"rank": "genus", "name": "Cardinalis", "probability": 0.98},
            "release": "release-1",
        }.items()
    )
    assert answer["thin_relatives"][0]["common_name"] == "Vermilion Cardinal"
    assert answer["results"][1].items() >= {"photo_probability": 0.3, "rare_here": True}.items()


def test_what_the_sender_says_overrides_the_file(upload, scripted):
    upload(CORNWALL, date="2025-12-01", latitude="0", longitude="-80", eye="20,15.5", tail="9,8")
    upload(CORNWALL, use_place="false", date="", eye="")
    said, ignored = scripted.calls
    assert said["whereabouts"] == Whereabouts(0, -80, datetime.date(2025, 12, 1))
    assert said["clicks"] == Clicks((20, 15.5), (9, 8))
    assert (ignored["whereabouts"], ignored["clicks"]) == (None, Clicks())


def test_several_photos_get_one_answer_and_share_what_any_of_them_knows(upload, scripted):
    answer = upload(picture_bytes((50, 70)), CORNWALL).get()
    assert [call["photos"] for call in scripted.calls] == [2]
    assert [photo["width"] for photo in answer["photos"]] == [50, 96]
    assert (answer["width"], answer["date"]) == (50, "2026-05-14")


@pytest.mark.parametrize(
    ("photos", "fields", "field", "message"),
    [
        ([b"just some notes"], {}, "photo", "not a photo"),
        ([b""], {}, "photo", "empty"),
        ([png_claiming(90_000, 90_000)], {}, "photo", "250 megapixels"),
        ([CORNWALL, b"notes"], {}, "photo", "Photo 2: This is not"),
        ([CORNWALL] * 7, {}, "photo", "at most 6"),
        ([], {"photo": "a string"}, "photo", "Choose a photo"),
        ([], {"photo": []}, "photo", "Choose a photo"),
        ([], {"latitude": "41"}, "longitude", "both"),
        ([], {"latitude": "91", "longitude": "0"}, "latitude", "90"),
        ([], {"latitude": "nan", "longitude": "0"}, "latitude", "valid number"),
        ([], {"date": "14/05/2026"}, "date", "YYYY-MM-DD"),
        ([], {"eye": "12"}, "eye", "X,Y"),
        ([], {"eye": "inf,1"}, "eye", "X,Y"),
        ([], {"tail": "97,1"}, "tail", "outside the photo, which is 96 by 64"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_by_field_and_stores_nothing(
    send, settings, photos, fields, field, message
):
    response = send(*photos, **fields)
    assert response.status_code == 400
    assert list(response.json()) == [field]
    assert message in response.json()[field][0]
    assert not Identification.objects.exists()
    assert stored_files(settings) == []


def test_a_request_with_no_body_is_asked_for_a_photo(client):
    response = client.generic("POST", "/api/v1/identifications/")
    assert (response.status_code, response.json()) == (400, {"photo": ["Choose a photo."]})


def test_a_photo_whose_pixels_are_cut_short_fails_with_the_cause(upload, client):
    whole = picture_bytes((400, 300))
    answer = upload(whole[: len(whole) // 2]).get()
    assert (answer["status"], answer["results"]) == ("failed", [])
    assert "cut short" in answer["error"]
    assert client.get(answer["photos"][0]["picture"]).status_code == 404


def test_a_large_upload_that_is_spooled_to_disk_works_too(upload, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 10
    assert upload(CORNWALL).get().items() >= {"status": "done", "date": "2026-05-14"}.items()


@pytest.mark.parametrize(
    "headers", [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer "}], ids=str
)
def test_someone_with_the_link_sees_no_place_and_changes_nothing(upload, headers):
    sent, other = upload(CORNWALL), upload()
    for reader in (Client(headers=headers), other.client):
        seen = reader.get(sent.url)
        assert seen.json()["results"][0]["code"] == "norcar"
        assert (seen.json()["latitude"], seen.json()["is_owner"]) == (None, False)
        assert b"41.84" not in seen.content and b"73.33" not in seen.content
        assert reader.patch(sent.url, {"date": None}, "application/json").status_code == 403
        assert reader.delete(sent.url).status_code == 403
    assert sent.get().items() >= {"date": "2026-05-14", "latitude": 41.8412}.items()


def test_uploads_are_neither_listed_nor_indexed(upload, client):
    sent = upload()
    assert client.get("/api/v1/identifications/").status_code == 405
    assert client.get(f"/api/v1/identifications/{uuid.uuid4()}/").status_code == 404
    for address in (sent.url, sent.accepted["photos"][0]["thumbnail"]):
        response = client.get(address)
        assert "noindex" in response["X-Robots-Tag"]
        assert "private" in response["Cache-Control"]


def test_the_browser_that_uploaded_is_an_owner(upload):
    browser = Client(headers={"Sec-Fetch-Site": "same-origin"})
    sent = upload(CORNWALL, client=browser)
    assert browser.get(sent.url).json()["latitude"] == 41.8412
    assert browser.delete(sent.url).status_code == 204


def test_another_sites_form_cannot_replace_the_browsers_cookie(send):
    assert not send(client=Client(headers={"Sec-Fetch-Site": "cross-site"})).cookies


def test_the_photo_is_served_only_re_encoded(upload, client, settings):
    address = upload(CORNWALL).accepted["photos"][0]["picture"]
    served = client.get(address).content
    assert Image.open(BytesIO(served)).size == (96, 64)
    assert b"Exif" not in served
    assert len(stored_files(settings)) == 3
    assert client.get(address.replace("picture", "original")).status_code == 404


def test_deleting_removes_every_file(upload, client, settings, django_capture_on_commit_callbacks):
    sent = upload(CORNWALL, picture_bytes())
    thumbnail = sent.accepted["photos"][1]["thumbnail"]
    assert len(stored_files(settings)) == 6
    with django_capture_on_commit_callbacks(execute=True):
        assert sent.client.delete(sent.url).status_code == 204
    assert stored_files(settings) == []
    assert client.get(sent.url).status_code == client.get(thumbnail).status_code == 404


def test_only_a_changed_question_is_asked_again(upload, scripted, cardinals):
    sent = upload(CORNWALL, eye="20,15")
    sent.patch(date="2026-05-14", eye=[20, 15], confirmed_species="norcar")
    assert len(scripted.calls) == 1
    assert sent.patch(latitude=30.5).json()["confirmed_species"] == "norcar"
    assert scripted.calls[-1]["whereabouts"] == Whereabouts(30.5, -73.3312, MAY_14)
    assert sent.patch(latitude=None).json() == {
        "latitude": ["Give both latitude and longitude, or neither."]
    }
    assert sent.patch(latitude=None, longitude=None).json()["place_used"] is False
    another_bird = sent.patch(eye="70,40").json()
    assert scripted.calls[-1]["clicks"] == Clicks((70, 40))
    assert another_bird["confirmed_species"] is None


@pytest.mark.parametrize(
    "body",
    ["[1]", "null", "{", '{"eye": {"x": 1}}', '{"latitude": 1e999}', '{"photographer": "\\u0000"}'],
)
def test_a_malformed_change_is_a_400(upload, body):
    sent = upload()
    assert sent.client.patch(sent.url, body, "application/json").status_code == 400


def test_an_offer_needs_a_species_a_known_licence_and_a_name_to_credit(upload, cardinals, client):
    sent = upload()
    assert list(sent.patch(confirmed_species="Dodo").json()) == ["confirmed_species"]
    assert list(sent.patch(licence="CC0").json()) == ["confirmed_species"]
    assert sent.patch(confirmed_species="pyrrhuloxia").json()["confirmed_species"] == "pyrrhu"
    assert list(sent.patch(licence="Mine").json()) == ["licence"]
    assert list(sent.patch(licence="CC BY 4.0").json()) == ["photographer"]
    offered = sent.patch(licence="CC BY 4.0", photographer="A Birder").json()
    assert (offered["licence"], offered["expires"]) == ("CC BY 4.0", None)
    assert client.get(sent.url).json()["photographer"] is None
    assert sent.patch(licence=None).json()["expires"]


def test_old_answers_follow_renames_and_merges(upload, cardinals):
    cardinal, pyrrhuloxia = cardinals
    sent = upload()
    sent.patch(confirmed_species="pyrrhu")
    cardinal.common_name = "Redbird"
    cardinal.save()
    merge_species(pyrrhuloxia, cardinal)
    answer = sent.get()
    assert [(r["common_name"], r["probability"]) for r in answer["results"]] == [("Redbird", 0.98)]
    assert answer["confirmed_species"] == "norcar"


def test_answers_match_the_openapi_document(upload, client, cardinals):
    def as_json_schema(node):
        if not isinstance(node, dict):
            return [as_json_schema(item) for item in node] if isinstance(node, list) else node
        node = {key: as_json_schema(value) for key, value in node.items()}
        if "properties" in node:
            node["additionalProperties"] = False
        return {"anyOf": [node, {"type": "null"}]} if node.get("nullable") else node

    document = as_json_schema(client.get("/api/schema/?format=json").json())
    sent = upload(CORNWALL, eye="20,15")
    offered = sent.patch(confirmed_species="norcar", licence="CC0").json()
    for name, body in [
        ("NewIdentification", sent.accepted),
        ("Identification", offered),
        ("Identification", client.get(sent.url).json()),
    ]:
        Draft202012Validator(document | {"$ref": f"#/components/schemas/{name}"}).validate(body)
