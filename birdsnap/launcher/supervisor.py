"""Runs the parts of a site, restarts any that dies, and stops them in order."""

import contextlib
import http.client
import json
import logging
import threading
import time
from collections.abc import Callable, Collection, Sequence
from typing import NoReturn

import redis
from django.conf import settings
from django.core.management import CommandError

from birdsnap import health
from birdsnap.launcher.child import Child
from birdsnap.launcher.database import prepare_database
from birdsnap.launcher.embedded import embedded_servers
from birdsnap.launcher.listener import Listener
from birdsnap.launcher.memory import return_freed_memory
from birdsnap.launcher.scheduler import start_scheduler
from birdsnap.launcher.server import Server

logger = logging.getLogger(__name__)

ROLES = ("web", "worker", "jobs", "scheduler")

WATCH_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 30
GRACE_SECONDS = 2  # For requests and photos in hand. What is cut short is queued again.


def run_site(roles: Collection[str], host: str, port: int, announce: Callable[[str], None]) -> None:
    """Run until interrupted. `announce` gets the address once the site answers."""
    with contextlib.ExitStack() as stack:
        listener = Listener(host, port) if "web" in roles else None
        if "worker" in roles:
            _download_backbones()
        servers = stack.enter_context(embedded_servers())
        prepare_database()

        children: list[Child] = []
        stack.callback(_stop, children)
        if "worker" in roles:
            _forget_last_run()
            _start(Child("worker"), children)
        if listener:
            hosts = " ".join([*settings.ALLOWED_HOSTS, *listener.host_names()])
            _start(Child("web", listener.socket.fileno(), {"BIRDSNAP_HOSTS": hosts}), children)
            _wait_for_site(listener, children, with_worker="worker" in roles)
            announce(listener.url)
        # These two come last, so that they take no time from the first visitor.
        if "jobs" in roles:
            _start(Child("jobs"), children)
        if "scheduler" in roles:
            stopping = threading.Event()
            stack.callback(stopping.set)
            start_scheduler(stopping)
        return_freed_memory()
        _keep_alive([*servers, *children])


def _download_backbones() -> None:
    from ml_core.backbone import BackboneUnavailable, ensure_backbones

    try:
        ensure_backbones(settings.MODEL_CACHE_DIR)
    except BackboneUnavailable as error:
        raise CommandError(error) from error


def _forget_last_run() -> None:
    try:
        health.forget_heartbeats()
    except redis.RedisError as error:
        raise CommandError(f"Redis failed: {error}") from error


def _start(child: Child, children: list[Child]) -> None:
    children.append(child)
    child.start()


def _stop(children: list[Child]) -> None:
    for child in children:
        child.ask_to_stop()
    deadline = time.monotonic() + GRACE_SECONDS
    for child in children:
        child.wait_or_kill(max(0, deadline - time.monotonic()))


def _wait_for_site(listener: Listener, children: list[Child], with_worker: bool) -> None:
    """A worker that cannot load its model has said why; the guide and the admin still work."""
    while True:
        for child in children:
            child.check_alive()
        web = http.client.HTTPConnection(listener.host, listener.port, timeout=2)
        with contextlib.closing(web), contextlib.suppress(OSError):
            web.request("GET", "/healthz")
            response = web.getresponse()
            if response.getheader("Content-Type") != "application/json":
                raise CommandError(f"The site answers {response.status} {response.reason}.")
            if not with_worker or json.load(response)["worker"] in (health.OK, health.NO_MODEL):
                return
        time.sleep(0.05)


def _keep_alive(parts: Sequence[Server | Child]) -> NoReturn:
    """Restart at once, but pause longer each time for a part that keeps dying."""
    pauses = dict.fromkeys(parts, WATCH_SECONDS)
    restarted = dict.fromkeys(parts, -float("inf"))
    while True:
        time.sleep(WATCH_SECONDS)
        for part in parts:
            since_restart = time.monotonic() - restarted[part]
            if since_restart < pauses[part] or part.is_alive():
                continue
            keeps_dying = since_restart < 2 * LONGEST_PAUSE_SECONDS
            pauses[part] = min(2 * pauses[part], LONGEST_PAUSE_SECONDS) if keeps_dying else 1
            restarted[part] = time.monotonic()
            logger.warning("The %s process has died; restarting it.", part.name)
            try:
                part.start()
            except (CommandError, OSError) as error:
                logger.error("%s", error)
