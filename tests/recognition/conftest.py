import json
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client

from birdsnap.celery import app
from ml_core.geometry import Box
from ml_core.recogniser.answer import Answer, Candidate, Group, Relative
from tests.factories import make_species, picture_bytes

API = "/api/v1/identifications/"


class ScriptedRecogniser:
    """Stands in where a test is about what surrounds the recogniser. It records its questions."""

    def __init__(self):
        self.calls = []
        self.verdict = "confident"
        self.meanwhile = lambda: None

    def identify(self, photos, clicks, whereabouts, top):
        self.calls.append({"photos": len(photos), "clicks": clicks, "whereabouts": whereabouts})
        for photo in photos:
            photo.render(photo.frame, 8, 8)
        self.meanwhile()
        results = [
            Candidate("norcar", "Northern Cardinal", "C. cardinalis", 0.9, 0.6, False, True, 30),
            Candidate("pyrrhu", "Pyrrhuloxia", "C. sinuatus", 0.08, 0.3, True, True, 2),
        ]
        return Answer(
            self.verdict,
            "release-1",
            Box(10.4, 8, 40, 30),
            {"eye": (20.2, 15.7)},
            [Box(60, 30, 20, 20)],
            results[:top],
            Group("genus", "Cardinalis", 0.98),
            [Relative("vercar1", "Vermilion Cardinal", 0)],
            place_used=whereabouts is not None,
        )


@pytest.fixture
def scripted(monkeypatch):
    recogniser = ScriptedRecogniser()
    monkeypatch.setattr("species.releases.active_recogniser", lambda threads=None: recogniser)
    return recogniser


@pytest.fixture
def cardinals(db):
    return (
        make_species("norcar", common_name="Northern Cardinal"),
        make_species("pyrrhu", common_name="Pyrrhuloxia"),
    )


@pytest.fixture
def eager(db, monkeypatch):
    """Tasks run at once, in this process."""
    monkeypatch.setitem(app.conf, "CELERY_TASK_ALWAYS_EAGER", True)
    monkeypatch.setitem(app.conf, "CELERY_TASK_EAGER_PROPAGATES", True)


@pytest.fixture
def send(db):
    """Posts photos as a script would, and gives the response."""

    def send(*photos, client=None, to=API, **fields):
        files = [SimpleUploadedFile("IMG_1.jpg", photo) for photo in photos or [picture_bytes()]]
        return (client or Client()).post(to, {"photo": files, **fields})

    return send


@pytest.fixture
def upload(send):
    """Posts photos, and gives a handle on the accepted identification."""

    def upload(*photos, **fields):
        response = send(*photos, **fields)
        assert response.status_code == 202, response.content
        return Owned(response.json())

    return upload


class Owned:
    def __init__(self, accepted):
        self.accepted, self.id, self.url = accepted, accepted["id"], accepted["url"]
        self.client = Client(headers={"Authorization": f"Bearer {accepted['owner_token']}"})

    def get(self):
        return self.client.get(self.url).json()

    def patch(self, **fields):
        return self.client.patch(self.url, fields, "application/json")


@pytest.fixture
def command():
    """Runs `birdsnap identify` in this process."""
    return Run


class Run:
    def __init__(self, *arguments):
        out, err, self.status = StringIO(), StringIO(), 0
        try:
            call_command("identify", *map(str, arguments), stdout=out, stderr=err)
        except SystemExit as stop:
            self.status = stop.code
        self.out, self.err = out.getvalue(), err.getvalue()

    @property
    def reports(self):
        return [json.loads(line) for line in self.out.splitlines()]
