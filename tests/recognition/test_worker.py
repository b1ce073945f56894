"""A real worker process, with a decoder that dies on one photo."""

import pytest

from recognition.models import Identification
from tests.factories import picture_bytes
from tests.plumbing.site import wait_until

POISON = b"this photo kills its decoder"
SABOTAGE = f"""
import os, signal, ml_core.imaging

def open_photo(content, really=ml_core.imaging.open_photo):
    if content.endswith({POISON!r}):
        os.kill(os.getpid(), signal.SIGKILL)
    return really(content)

ml_core.imaging.open_photo = open_photo
"""


@pytest.fixture
def fragile_decoder(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(SABOTAGE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def test_a_photo_that_kills_its_worker_fails_alone(fragile_decoder, worker, upload):
    before, poisoned, after = upload(), upload(picture_bytes() + POISON), upload()
    wait_until(lambda: not Identification.objects.pending().exists())
    statuses = [sent.get()["status"] for sent in (before, poisoned, after)]
    assert statuses == ["done", "failed", "done"]
    assert Identification.objects.get(id=poisoned.id).crashes_workers
    assert worker.is_alive()
