"""A job's life: queued, run once, watched, stopped, or found dead."""

import logging
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from shutil import copyfileobj, rmtree
from typing import Any, NamedTuple
from uuid import uuid4

from django.conf import settings
from django.core.cache import cache
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from birdsnap.curation.work import WORK, JobFailed
from birdsnap.models import Job
from species.locks import try_lock

logger = logging.getLogger(__name__)

_REMEMBERED = 24 * 3600
_SECONDS_BETWEEN_STEPS = 0.5


class Step(NamedTuple):
    stage: str
    done: int
    total: int


class _Stopped(BaseException):
    """Like Ctrl-C, it passes through the job's own error handling."""


def start(
    kind: str, user: Any = None, uploads: Iterable[UploadedFile[bytes]] = (), **options: Any
) -> Job:
    """Queue a job, or give the same one if it is already waiting."""
    files = [default_storage.save(f"jobs/{uuid4().hex}/{file.name}", file) for file in uploads]
    waiting = Job.objects.filter(kind=kind, options=options, files=files, state=Job.State.QUEUED)
    job = waiting.first() or Job.objects.create(
        kind=kind, options=options, files=files, requested_by=user
    )
    transaction.on_commit(lambda: _send(job.pk))
    return job


def run(job_id: int) -> None:
    """The lock, held throughout, is how ``tend`` tells a live job from a dead one."""
    with try_lock(f"job {job_id}") as locked:
        waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
        if not locked or not waiting.update(state=Job.State.RUNNING):
            return
        job = Job.objects.get(pk=job_id)
        try:
            _scratch(job).mkdir(mode=0o700, exist_ok=True)
            paths = [_local_copy(name, _scratch(job)) for name in job.files]
            lines = WORK[job.kind](paths, _Reporter(job), **job.options)
        except _Stopped:
            _end(job, Job.State.STOPPED)
        except JobFailed as failure:
            _end(job, Job.State.FAILED, failure.report, str(failure))
        except Exception as error:
            logger.exception("Job %s failed", job_id)
            _end(job, Job.State.FAILED, error=str(error) or type(error).__name__)
        else:
            _end(job, Job.State.DONE, lines)


def step_of(job: Job) -> Step | None:
    with _if_cache_is_up():
        step = cache.get(f"job-step:{job.pk}")
        return Step(*step) if step else None
    return None


def stop(job: Job) -> None:
    """A running job stops when it next reports progress."""
    if Job.objects.filter(pk=job.pk, state=Job.State.QUEUED).update(state=Job.State.STOPPED):
        _end(job, Job.State.STOPPED)
    else:
        cache.set(f"job-stop:{job.pk}", True, _REMEMBERED)


def tend() -> None:
    """Fail the jobs whose worker has died, and send again those that the broker has lost."""
    running = Job.objects.filter(state=Job.State.RUNNING)
    for job in running.all():
        with try_lock(f"job {job.pk}") as abandoned:
            if abandoned and running.filter(pk=job.pk).exists():
                cause = "The site was restarted, or ran out of memory, before the job ended."
                _end(job, Job.State.FAILED, error=f"{cause} It is safe to start it again.")
    if not running.exclude(kind=Job.Kind.ENRICH).exists():
        for job in Job.objects.filter(state=Job.State.QUEUED).order_by("pk"):
            _send(job.pk)


class _Reporter:
    """Progress goes through the cache, since the job may be inside a transaction of its own."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._stage = ""
        self._next_report = 0.0

    def __call__(self, stage: str, done: int, total: int) -> None:
        if stage == self._stage and time.monotonic() < self._next_report:
            return
        self._stage, self._next_report = stage, time.monotonic() + _SECONDS_BETWEEN_STEPS
        with _if_cache_is_up():
            cache.set(f"job-step:{self._job.pk}", (stage, done, total), _REMEMBERED)
            if cache.get(f"job-stop:{self._job.pk}"):
                raise _Stopped


def _if_cache_is_up() -> suppress:
    from redis import RedisError  # Slow to import, and every command loads this module.

    return suppress(RedisError)


def _send(job_id: int) -> None:
    from birdsnap.tasks import run_job

    with suppress(OperationalError):  # The broker is down; `tend` sends the job once it is back.
        run_job.delay(job_id)


def _scratch(job: Job) -> Path:
    """Named by the job, so that ``tend`` can delete the uploads that a dead worker left in it."""
    return Path(settings.BIRDSNAP_HOME, f"job-{job.pk}")


def _local_copy(name: str, scratch: Path) -> Path:
    path = scratch / name
    path.parent.mkdir(parents=True)
    with default_storage.open(name) as stored, path.open("wb") as copy:
        copyfileobj(stored, copy)
    return path


def _end(job: Job, state: str, report: Iterable[str] = (), error: str = "") -> None:
    rmtree(_scratch(job), ignore_errors=True)
    Job.objects.filter(pk=job.pk).update(
        state=state,
        report="\n".join(report).replace("\0", ""),
        error=error.replace("\0", ""),
        finished=timezone.now(),
        files=[],
    )
    for name in job.files:
        default_storage.delete(name)
