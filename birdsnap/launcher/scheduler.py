"""Sends the periodic tasks. It runs in the supervisor, which saves a process of its own."""

import contextlib
import threading

import redis
from celery.beat import Scheduler

from birdsnap import health
from birdsnap.celery import app


def start_scheduler(stopping: threading.Event) -> None:
    def run() -> None:
        scheduler = Scheduler(app)
        while not stopping.wait(scheduler.tick()):
            with contextlib.suppress(redis.RedisError):
                health.record_scheduler()

    threading.Thread(target=run, name="scheduler", daemon=True).start()
