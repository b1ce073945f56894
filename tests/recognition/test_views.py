"""The pages as a browser without JavaScript uses them."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from recognition.models import Identification
from tests.recognition.photo_kinds import CORNWALL

pytestmark = pytest.mark.usefixtures("scripted", "eager", "cardinals")


@pytest.fixture
def address(send, client):
    return send(CORNWALL, client=client, to="/identify/", date="", latitude="", longitude="").url


def test_the_form_says_how_long_uploads_are_kept(client, settings):
    settings.UPLOAD_KEEP_DAYS = 17
    assert "17 days" in client.get("/identify/").text


def test_the_form_leads_to_the_answer_with_the_place_for_its_owner_alone(address, client):
    own, shared = client.get(address), Client().get(address)
    assert "Northern Cardinal" in own.text and "41.8412" in own.text
    assert "Northern Cardinal" in shared.text
    assert "41.84" not in shared.text and "73.33" not in shared.text
    assert "noindex" in shared["X-Robots-Tag"]
    assert "no-store" in own["Cache-Control"]


def test_a_bad_file_shows_the_cause_and_keeps_what_was_typed(send):
    response = send(b"notes", to="/identify/", date="2026-05-14")
    assert response.status_code == 400
    assert "This is not a photo" in response.text
    assert response.context["values"]["date"] == "2026-05-14"


def test_forms_need_their_csrf_token(send, address, client):
    forger = Client(enforce_csrf_checks=True)
    forger.cookies = client.cookies
    assert send(client=forger, to="/identify/").status_code == 403
    assert forger.post(address, {"date": ""}).status_code == 403
    assert forger.post(f"{address}delete/").status_code == 403
    forger.get("/identify/")
    token = forger.cookies["csrftoken"].value
    assert send(client=forger, to="/identify/", csrfmiddlewaretoken=token).status_code == 302


def test_only_the_owner_corrects_changes_and_deletes(address, client):
    assert Client().post(address, {"date": ""}).status_code == 403
    assert Client().post(f"{address}delete/").status_code == 403
    assert client.post(address, {"confirmed_species": "Pyrrhuloxia"}).url == address
    assert client.post(address, {"latitude": "", "longitude": ""}).url == address
    row = Identification.objects.get()
    assert (row.confirmed_species.code, row.latitude, row.use_place) == ("pyrrhu", None, True)
    refused = client.post(address, {"confirmed_species": "<b>Dodo"})
    assert refused.status_code == 400
    assert "no species with that name" in refused.text
    client.post(f"{address}delete/")
    assert client.get(address).status_code == 404


def test_a_browser_lists_its_own_photos_in_a_fixed_number_of_queries(address, send, upload, client):
    def listed(browser):
        with CaptureQueriesContext(connection) as queries:
            rows = browser.get("/identifications/").context["identifications"]
        return [row["id"] for row in rows], len(queries)

    upload()
    listed(client)
    first, queries = listed(client)
    later = [upload(client=client).id for _ in range(3)]
    assert listed(client) == ([*reversed(later), *first], queries)
    assert listed(Client())[0] == []
