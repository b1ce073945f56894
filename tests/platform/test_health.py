import pytest
import redis
from django.db import connection

from birdsnap import health


def states(client):
    response = client.get("/healthz")
    return response.status_code, *response.json().values()


def test_the_site_is_healthy_only_with_a_worker_whose_model_is_loaded(client, db):
    assert states(client) == (503, "ok", "ok", "down")
    health.record_heartbeat(health.NO_MODEL)
    assert states(client) == (503, "ok", "ok", "cannot load its model")
    health.record_heartbeat(health.OK)
    assert states(client) == (200, "ok", "ok", "ok")


def test_a_missing_broker_is_named(client, db, monkeypatch, tmp_path):
    monkeypatch.setattr(health, "_broker", lambda: redis.Redis.from_url(f"unix://{tmp_path}/none"))
    assert states(client) == (503, "ok", "down", "unknown")


@pytest.mark.django_db(transaction=True)
def test_a_missing_database_is_named(client, monkeypatch, tmp_path):
    health.record_heartbeat(health.OK)
    connection.close()
    with monkeypatch.context() as patch:
        patch.setitem(connection.settings_dict, "HOST", str(tmp_path))
        assert states(client) == (503, "down", "ok", "ok")


def test_every_scheduled_or_routed_task_exists(settings):
    from birdsnap.celery import app

    app.loader.import_default_modules()
    assert {*settings.CELERY_BEAT_SCHEDULE, *settings.CELERY_TASK_ROUTES} <= app.tasks.keys()
