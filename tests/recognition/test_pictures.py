"""The pictures that pages show of an upload, which only workers draw."""

import errno
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from botocore.exceptions import EndpointConnectionError
from django.core.files.storage import default_storage
from django.db import connections
from PIL import Image

from recognition import files, tasks, waiting
from recognition.models import Upload
from recognition.tasks import answer_upload, draw_pictures
from tests.factories import picture_bytes

pytestmark = pytest.mark.usefixtures("scripted")


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(waiting, "_SECONDS_FOR_A_PICTURE", 0.02)


@pytest.fixture
def status_of(client):
    return lambda sent: client.get(sent.accepted["photos"][0]["picture"]).status_code


@pytest.fixture
def undrawn(upload):
    sent = upload()
    answer_upload(sent.id, 0)
    Upload.objects.update(picture="", thumbnail="")
    return sent


def failing_with(error):
    def fail(*arguments):
        raise error

    return fail


def test_a_picture_waits_for_the_worker(upload, status_of):
    sent = upload()
    assert status_of(sent) == 503
    answer_upload(sent.id, 0)
    assert status_of(sent) == 200


@pytest.mark.parametrize(("sent", "shown"), [(4032, 2016), (3000, 2048), (500, 500)])
def test_a_picture_is_as_large_as_the_limit_allows_or_nearly(upload, eager, client, sent, shown):
    address = upload(picture_bytes((sent, 40))).accepted["photos"][0]["picture"]
    assert Image.open(BytesIO(client.get(address).content)).width == shown


def test_a_picture_never_stored_or_since_lost_is_drawn_when_asked_for(undrawn, status_of, eager):
    assert status_of(undrawn) == 200
    default_storage.delete(Upload.objects.get().picture)
    assert status_of(undrawn) == 200


def test_a_picture_that_keeps_crashing_is_given_up(undrawn, status_of, monkeypatch):
    monkeypatch.setattr(files, "open_photo", failing_with(SystemExit))
    for _ in range(2):
        with pytest.raises(SystemExit):
            draw_pictures(undrawn.id)
    draw_pictures(undrawn.id)
    assert (status_of(undrawn), undrawn.get()["status"]) == (404, "done")


@pytest.mark.parametrize(
    "fault",
    [OSError(errno.ENOSPC, "Disk full"), EndpointConnectionError(endpoint_url="bucket")],
    ids=["full disk", "lost bucket"],
)
def test_a_fault_of_the_storage_only_delays_the_picture(upload, status_of, monkeypatch, fault):
    sent = upload()
    with monkeypatch.context() as patch:
        patch.setattr(default_storage, "save", failing_with(fault))
        answer_upload(sent.id, 0)
        for _ in range(5):
            draw_pictures(sent.id)
    assert (status_of(sent), sent.get()["status"]) == (503, "done")
    draw_pictures(sent.id)
    assert status_of(sent) == 200


def test_other_workers_leave_a_picture_that_is_being_drawn(transactional_db, upload, monkeypatch):
    sent, drawn = upload(), []

    def another_worker():
        draw_pictures(sent.id)
        connections.close_all()

    def draw(*arguments):
        drawn.append(arguments)
        if len(drawn) == 1:
            with ThreadPoolExecutor() as pool:
                pool.submit(another_worker).result()
        files.store_pictures(*arguments)

    monkeypatch.setattr(tasks, "store_pictures", draw)
    answer_upload(sent.id, 0)
    assert len(drawn) == 1
