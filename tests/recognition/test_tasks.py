import datetime
import logging
import threading

import pytest
import redis
from botocore.exceptions import EndpointConnectionError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connections
from django.db.models import F

from ml_core.release import DamagedRelease
from recognition import tasks
from recognition.models import Identification
from recognition.tasks import answer_upload, delete_expired, requeue_pending
from tests.factories import picture_bytes
from tests.recognition.camera import exif


def age(field, **amount):
    Identification.objects.update(**{field: F(field) - datetime.timedelta(**amount)})


def test_a_message_that_comes_twice_is_answered_once(upload, scripted):
    sent = upload()
    answer_upload(sent.id, 0)
    answer_upload(sent.id, 0)
    assert (len(scripted.calls), sent.get()["status"]) == (1, "done")


def test_a_second_worker_leaves_a_photo_that_is_being_worked_on(transactional_db, upload, scripted):
    sent = upload()

    def second_worker():
        answer_upload(sent.id, 0)
        connections.close_all()

    def meanwhile():
        scripted.meanwhile = lambda: None
        thread = threading.Thread(target=second_worker)
        thread.start()
        thread.join()

    scripted.meanwhile = meanwhile
    answer_upload(sent.id, 0)
    assert (len(scripted.calls), sent.get()["status"]) == (1, "done")


def test_an_answer_to_a_question_since_changed_is_thrown_away(upload, scripted):
    sent = upload()
    scripted.meanwhile = lambda: sent.patch(latitude=40, longitude=-75)
    answer_upload(sent.id, 0)
    assert sent.get()["status"] == "pending"
    answer_upload(sent.id, 1)
    assert sent.get().items() >= {"status": "done", "place_used": True}.items()


def test_an_upload_deleted_meanwhile_stays_deleted(upload, scripted):
    sent = upload()
    scripted.meanwhile = lambda: sent.client.delete(sent.url)
    answer_upload(sent.id, 0)
    assert not Identification.objects.exists()


def test_an_upload_waits_out_an_outage_of_the_bucket(upload, scripted, monkeypatch):
    def unreachable(name):
        raise EndpointConnectionError(endpoint_url=name)

    sent = upload()
    with monkeypatch.context() as outage:
        outage.setattr(default_storage, "open", unreachable)
        for _ in range(5):
            answer_upload(sent.id, 0)
    answer_upload(sent.id, 0)
    assert sent.get()["status"] == "done"


def test_a_photo_that_keeps_crashing_fails_alone(upload, scripted, client):
    crashing, innocent = upload(), upload()

    def crash():
        raise SystemExit

    scripted.meanwhile = crash
    for _ in range(3):
        with pytest.raises(SystemExit):
            answer_upload(crashing.id, 0)
    answer_upload(crashing.id, 0)
    assert crashing.get().items() >= {"status": "failed", "error": tasks.UNPROCESSABLE}.items()
    assert client.get(crashing.accepted["photos"][0]["picture"]).status_code == 404
    scripted.meanwhile = lambda: None
    answer_upload(innocent.id, 0)
    assert innocent.get()["status"] == "done"


def test_a_damaged_release_fails_clearly_and_the_photo_can_be_tried_again(
    upload, scripted, eager, caplog, monkeypatch
):
    def damaged():
        raise DamagedRelease("The release is damaged.")

    caplog.set_level(logging.DEBUG)
    with monkeypatch.context() as patch:
        patch.setattr("species.releases.active_recogniser", damaged)
        sent = upload(picture_bytes(exif=exif(place=(41.8412, -73.3312))))
    assert sent.get().items() >= {"status": "failed", "error": tasks.UNAVAILABLE}.items()
    assert sent.patch().json()["status"] == "done"
    assert "The release is damaged." in caplog.text
    assert "41.84" not in caplog.text


def test_the_sweep_queues_again_only_what_is_overdue(upload, scripted, settings):
    lost, answered = upload(), upload()
    answer_upload(answered.id, 0)
    age("queued", minutes=1)
    upload()
    with redis.Redis.from_url(settings.BROKER_REDIS_URL) as broker:
        broker.delete("identify")
        requeue_pending()
        requeue_pending()
        (message,) = broker.lrange("identify", 0, -1)
    assert lost.id.encode() in message


def test_expired_uploads_go_with_their_files_but_offered_ones_wait(
    upload, cardinals, scripted, eager, settings, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(tasks, "_DELETE_AT_ONCE", 1)
    settings.UPLOAD_KEEP_DAYS = -2  # Today's uploads are then well past their time.
    upload()
    upload().patch(confirmed_species="pyrrhu")
    offered = upload()
    offered.patch(confirmed_species="norcar", licence="CC0")
    stray = "uploads/2020-01-01/0c4ae1a2-7b0e-4d53-9f0b-5d0a3a1f6c11/0"
    default_storage.save(stray, ContentFile(b"left by a crash"))
    with django_capture_on_commit_callbacks(execute=True):
        delete_expired()
    (kept,) = Identification.objects.all()
    assert str(kept.id) == offered.id
    folders = {path.parent for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()}
    assert folders == {settings.MEDIA_ROOT / kept.folder}


def test_an_upload_is_kept_for_as_long_as_the_page_says(upload):
    upload()
    age("created", days=29, hours=23)
    delete_expired()
    assert Identification.objects.exists()
    age("created", hours=2)
    delete_expired()
    assert not Identification.objects.exists()
