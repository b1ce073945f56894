"""The two Celery workers. Each has one process: the libraries that they call use every core."""

import contextlib
import logging
import os
import threading
import time
import warnings
from typing import Any

import redis
from celery.exceptions import SecurityWarning
from celery.signals import setup_logging, worker_process_init

from birdsnap import health
from birdsnap.celery import app
from birdsnap.launcher.memory import return_freed_memory
from species.releases import active_recogniser

logger = logging.getLogger(__name__)


def run_identifier() -> None:
    worker_process_init.connect(_start_heartbeat)
    _run_worker("identify")


def run_jobs() -> None:
    os.nice(10)  # Visitors come first.
    # A process that has done anything large is replaced, which hands its memory back.
    _run_worker("jobs", "--max-memory-per-child=200000")


def _run_worker(queue: str, *options: str) -> None:
    warnings.filterwarnings("ignore", category=SecurityWarning)  # Its warning about root.
    setup_logging.connect(_keep_django_logging)
    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--queues={queue}",
            f"--hostname={queue}@%h",
            "--concurrency=1",
            "--without-gossip",
            "--without-heartbeat",
            "--without-mingle",
            *options,
        ]
    )


def _keep_django_logging(**_: Any) -> None:
    """Celery leaves logging alone when its `setup_logging` signal has a receiver."""


def _start_heartbeat(**_: Any) -> None:
    # In a thread, since Celery gives a new process only seconds to start.
    threading.Thread(target=_beat, daemon=True).start()


def _beat() -> None:
    """Keep the active release loaded, and say so for as long as this process lives."""
    reported = ""
    while True:
        problem = ""
        try:
            active_recogniser()
        except Exception as error:  # Whatever it is, an admin may mend it while we run.
            problem = str(error) or repr(error)
        if problem and problem != reported:
            logger.error("Photos cannot be identified: %s", problem)
        reported = problem
        with contextlib.suppress(redis.RedisError):
            health.record_heartbeat(health.NO_MODEL if problem else health.OK)
        return_freed_memory()
        time.sleep(health.HEARTBEAT_SECONDS)
