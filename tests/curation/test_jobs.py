import zipfile
from contextlib import closing
from io import BytesIO

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connections
from django.urls import reverse

from birdsnap.curation import jobs, work
from birdsnap.models import Job
from birdsnap.training import TrainingReport
from sightings.models import RangeMap, Source
from species.models import ReferencePhoto
from species.signals import job_requested
from tests.factories import picture_bytes
from tests.plumbing.site import wait_until
from tests.sightings.conftest import birds  # noqa: F401
from tests.sightings.world import outings, write_table

pytestmark = pytest.mark.django_db


def submit(client, kind, **fields):
    """Start a job from its form, run it, and give it with its page."""
    address = client.post(reverse("admin:start-job", args=[kind]), fields).url
    jobs.run(Job.objects.first().pk)
    return Job.objects.first(), client.get(address).text


def test_a_zip_of_photos_is_imported_and_then_deleted(curator):
    with zipfile.ZipFile(archive := BytesIO(), "w") as zipped:
        zipped.writestr("European Robin/1.jpg", picture_bytes())
    upload = SimpleUploadedFile("Trip.zip", archive.getvalue())
    job, page = submit(curator, "photos", archive=upload, add_species="on")
    assert job.state == "done"
    assert "New species: European Robin" in page
    assert ReferencePhoto.objects.get().source == "Trip"
    (folder,), _ = default_storage.listdir("jobs")
    assert default_storage.listdir(f"jobs/{folder}") == ([], [])


@pytest.mark.usefixtures("birds")
def test_sightings_are_imported_and_mapped(curator, tmp_path, settings):
    with write_table(tmp_path / "june.csv", outings([2021])).open("rb") as file:
        job, page = submit(curator, "sightings", uploads=[file], credit="The bird club")
    assert job.state == "done"
    assert "60 of 60 rows accepted" in page
    assert Source.objects.values_list("name", "accepted").get() == ("june.csv", 60)
    drawing = RangeMap.objects.get(species__code="paibun").drawing
    assert drawing["observed"] == [["The bird club", 20]]
    assert not list(settings.BIRDSNAP_HOME.rglob("june.csv"))


def test_the_upload_of_a_killed_job_is_deleted(monkeypatch, settings):
    def killed(paths, progress):
        monkeypatch.setattr("shutil.rmtree", lambda *_, **__: None)
        raise SystemExit

    monkeypatch.setitem(work.WORK, "sightings", killed)
    job = jobs.start("sightings", uploads=[SimpleUploadedFile("mine.csv", b"Exact places")])
    with pytest.raises(SystemExit):
        jobs.run(job.pk)
    monkeypatch.undo()
    jobs.tend()
    assert not list(settings.BIRDSNAP_HOME.rglob("mine.csv"))


def test_a_failure_after_activation_says_that_the_release_is_in_use(curator, monkeypatch):
    monkeypatch.setattr("birdsnap.training.run.make_release", lambda *_: TrainingReport("r2"))
    monkeypatch.setattr("fieldmarks.rebuild.rebuild", lambda _: 1 / 0)
    job, page = submit(curator, "train")
    assert job.state == "failed"
    assert "Release r2 is active" in page and "division by zero" in page


def test_a_bad_upload_fails_with_its_cause(curator):
    job, page = submit(curator, "photos", archive=SimpleUploadedFile("a.zip", b"no"))
    assert job.state == "failed"
    assert ">a.zip is neither a folder nor a tar or zip archive." in page


def test_a_job_shows_its_progress_and_can_be_stopped(curator, monkeypatch):
    pages = []

    def train(paths, progress):
        progress("Reading photos", 3, 1200)
        pages.append(curator.get(job.get_absolute_url()).text)
        curator.post(job.get_absolute_url())
        progress("Learning", 0, 1)
        pytest.fail("The job went on.")

    monkeypatch.setitem(work.WORK, "train", train)
    job = jobs.start("train")
    jobs.run(job.pk)
    assert "Reading photos: 3 of 1,200" in pages[0]
    assert Job.objects.get().state == "stopped"


def test_a_job_asked_for_or_delivered_twice_runs_once(monkeypatch):
    runs = []
    monkeypatch.setitem(work.WORK, "ranges", lambda *_: runs.append(1) or ["Drawn."])
    for _ in range(2):
        job_requested.send(None, kind="ranges", user=None)
    for _ in range(2):
        jobs.run(Job.objects.get().pk)
    assert (runs, Job.objects.get().report) == ([1], "Drawn.")


def test_an_unforeseen_error_is_shown(monkeypatch):
    monkeypatch.setitem(work.WORK, "train", lambda *_: 1 / 0)
    jobs.run(jobs.start("train").pk)
    assert Job.objects.values_list("state", "error").get() == ("failed", "division by zero")


def test_a_job_fails_once_its_worker_is_gone_and_those_waiting_are_sent_again(monkeypatch):
    monkeypatch.setattr(jobs, "_send", (sent := []).append)
    running = Job.objects.create(kind="train", state="running")
    waiting = Job.objects.create(kind="ranges")
    worker = connections.create_connection("default")
    with worker.cursor() as cursor:
        lock = [f"job {running.pk}"]
        cursor.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", lock)
        jobs.tend()
        assert (Job.objects.get(pk=running.pk).state, sent) == ("running", [])
        cursor.execute("SELECT pg_advisory_unlock_all()")
    worker.close()
    jobs.tend()
    assert (Job.objects.get(pk=running.pk).state, sent) == ("failed", [waiting.pk])


@pytest.mark.django_db(transaction=True)
def test_other_jobs_go_on_during_a_download(jobs_worker):
    def state(job):
        return Job.objects.get(pk=job.pk).state

    with closing(connections.create_connection("default")) as holding_it_up:
        holding_it_up.cursor().execute("BEGIN; LOCK species_species")
        download = jobs.start("enrich", codes=["norcar"], kinds=[], photos=1)
        wait_until(lambda: state(download) == "running")
        other = jobs.start("photos", uploads=[SimpleUploadedFile("a", b"no")], add_species=False)
        wait_until(lambda: state(other) == "failed")
        assert state(download) == "running"
    wait_until(lambda: state(download) == "done")
