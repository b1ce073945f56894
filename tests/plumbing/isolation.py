"""Keeps tests and benchmarks away from whatever site the environment points at."""

_LEAD_ELSEWHERE = ("BIRDSNAP_", "DATABASE_URL", "REDIS_URL", "CELERY_", "PG")
# These two choose only where downloads come from and are kept.
_KEPT = {"BIRDSNAP_CACHE", "BIRDSNAP_CONDA_CHANNEL"}


def forget_live_site(environment):
    for name in set(environment) - _KEPT:
        if name.startswith(_LEAD_ELSEWHERE):
            del environment[name]
