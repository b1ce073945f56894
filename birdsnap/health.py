"""Whether the site can identify a photo now: its database, its broker and a worker."""

import functools

import redis
from django.conf import settings
from django.db import Error as DatabaseFailure
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

OK = "ok"
DOWN = "down"
NO_MODEL = "cannot load its model"

HEARTBEAT_SECONDS = 2
# One key a state, so that a broken worker cannot hide a sound one.
_HEARTBEAT_KEYS = {OK: "birdsnap:worker-ready", NO_MODEL: "birdsnap:worker-without-model"}


@functools.cache
def _broker() -> redis.Redis:
    return redis.Redis.from_url(
        settings.BROKER_REDIS_URL, socket_timeout=2, socket_connect_timeout=2
    )


def record_heartbeat(state: str) -> None:
    _broker().set(_HEARTBEAT_KEYS[state], 1, ex=4 * HEARTBEAT_SECONDS)


def record_scheduler() -> None:
    """For the health check in docker-compose.yml."""
    _broker().set("birdsnap:scheduler-running", 1, ex=60)


def forget_heartbeats() -> None:
    _broker().delete(*_HEARTBEAT_KEYS.values())


@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    states = {"database": _database_state(), **_broker_and_worker_states()}
    return JsonResponse(states, status=200 if set(states.values()) == {OK} else 503)


def _database_state() -> str:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseFailure:
        return DOWN
    return OK


def _broker_and_worker_states() -> dict[str, str]:
    try:
        heard = [state for state, key in _HEARTBEAT_KEYS.items() if _broker().exists(key)]
    except redis.RedisError:
        return {"broker": DOWN, "worker": "unknown"}
    return {"broker": OK, "worker": heard[0] if heard else DOWN}
