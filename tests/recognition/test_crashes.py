"""Real processes, with a decoder that dies or hangs on a marked photo."""

import json
import subprocess

import psutil
import pytest

from recognition.headers import HeaderReader
from recognition.identify import UNPROCESSABLE
from recognition.models import Identification
from tests.factories import picture_bytes
from tests.plumbing.site import PROGRAM, wait_until

SABOTAGE = """
import os, signal
from ml_core.imaging import decoder, jpeg

def fragile(stage, really):
    def method(self, *arguments):
        with decoder.stream(self._source) as file:
            content = file.read()
        while content.endswith(b"hang " + stage):
            pass
        if content.endswith(b"crash " + stage):
            os.kill(os.getpid(), signal.SIGKILL)
        return really(self, *arguments)
    return method

jpeg.JpegDecoder._open = fragile(b"on headers", jpeg.JpegDecoder._open)
jpeg.JpegDecoder.decode = fragile(b"on pixels", jpeg.JpegDecoder.decode)
"""


@pytest.fixture
def fragile_decoder(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(SABOTAGE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr("recognition.inputs._header_reader", HeaderReader())


def test_a_photo_that_kills_its_worker_fails_alone(fragile_decoder, worker, upload):
    before, poisoned, after = upload(), upload(picture_bytes() + b"crash on pixels"), upload()
    wait_until(lambda: not Identification.objects.pending().exists())
    statuses = [sent.get()["status"] for sent in (before, poisoned, after)]
    assert statuses == ["done", "failed", "done"]
    assert Identification.objects.get(id=poisoned.id).crashes_workers
    assert worker.is_alive()


@pytest.mark.parametrize("fault", [b"crash on headers", b"hang on headers"])
def test_headers_that_defeat_the_decoder_are_refused_and_the_site_goes_on(
    fragile_decoder, send, fault
):
    refused = send(picture_bytes() + fault)
    assert (refused.status_code, refused.json()) == (400, {"photo": [UNPROCESSABLE]})
    assert send().status_code == 202
    assert Identification.objects.count() == 1


def test_a_header_reader_that_was_killed_while_idle_costs_no_photo():
    reader = HeaderReader()
    reader.read(picture_bytes())
    process = psutil.Process(reader._process.pid)
    process.kill()
    wait_until(lambda: process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1)
    assert reader.read(picture_bytes((30, 20))).width == 30


def test_photos_that_crash_the_command_fail_alone(fragile_decoder, tmp_path):
    faults = {2: b"crash on pixels", 3: b"crash on headers", 6: b"crash on pixels"}
    for number in range(7):
        (tmp_path / f"{number}.jpg").write_bytes(picture_bytes() + faults.get(number, b""))
    run = subprocess.run([*PROGRAM, "identify", "--json", "--xmp", tmp_path], capture_output=True)
    reports = [json.loads(line) for line in run.stdout.splitlines()]
    assert [(report["file"], report["error"]) for report in reports] == [
        (f"{tmp_path}/{number}.jpg", UNPROCESSABLE if number in faults else None)
        for number in range(7)
    ]
    assert sorted(file.name[0] for file in tmp_path.glob("*.xmp")) == ["0", "1", "4", "5"]
    assert run.returncode == 1
