import errno
import shutil
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.test import Client

from recognition import admission
from recognition.models import Identification
from tests.factories import picture_bytes

both_ways = pytest.mark.parametrize("to", ["/api/v1/identifications/", "/identify/"])


@both_ways
def test_one_client_past_the_rate_waits_and_others_do_not(send, upload, settings, monkeypatch, to):
    settings.UPLOADS_PER_MINUTE = 2
    monkeypatch.setattr(admission, "time", SimpleNamespace(time=lambda: 6045))
    first, _ = upload(), upload()
    refused = send(to=to, client=Client(headers={"X-Forwarded-For": "192.0.2.9"}))
    assert (refused.status_code, refused["Retry-After"]) == (429, "15")
    assert b"more than 2 photos" in refused.content
    assert first.patch(date="2026-05-14").status_code == 429
    assert first.get()["date"] is None
    upload(client=Client(REMOTE_ADDR="192.0.2.1"))
    monkeypatch.setattr(admission, "time", SimpleNamespace(time=lambda: 6060))
    upload()


@both_ways
def test_a_full_queue_is_a_503_until_it_drains(send, upload, settings, to):
    settings.UPLOAD_QUEUE_LIMIT = 1
    upload()
    refused = send(to=to)
    assert (refused.status_code, refused["Retry-After"]) == (503, "60")
    Identification.objects.update(status="failed", error="Failed.")
    upload()


@both_ways
def test_an_oversized_request_is_refused_unread(client, db, to):
    response = client.post(to, {}, CONTENT_LENGTH=str(600_000_000))
    assert response.status_code == 413
    assert b"at most 500 MB" in response.content


@both_ways
def test_uploads_stop_short_of_a_full_disk(send, monkeypatch, to):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10**8))
    refused = send(to=to)
    assert (refused.status_code, refused["Retry-After"]) == (507, "600")


@both_ways
def test_a_disk_that_fills_midway_leaves_nothing_behind(send, settings, monkeypatch, to):
    save = default_storage.save

    def fill_up(name, content):
        if save(name, content).endswith("/1"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return name

    monkeypatch.setattr(default_storage, "save", fill_up)
    refused = send(picture_bytes(), picture_bytes(), to=to)
    assert refused.status_code == 507
    assert b"disk is full" in refused.content
    assert not Identification.objects.exists()
    assert not any(path.is_file() for path in settings.MEDIA_ROOT.rglob("*"))


def test_an_absent_database_is_a_503(send, monkeypatch):
    def refuse(*args, **kwargs):
        raise OperationalError("connection refused")

    monkeypatch.setattr(Identification, "save", refuse)
    refused = send()
    assert (refused.status_code, refused["Retry-After"]) == (503, "10")
