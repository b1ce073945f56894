"""Shares the embedded servers between commands: the first starts them, the last stops them."""

import contextlib
import fcntl
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from birdsnap.home import create_home
from birdsnap.launcher.locks import try_lock
from birdsnap.launcher.postgres import Postgres
from birdsnap.launcher.server import Server
from birdsnap.launcher.valkey import Valkey


@contextlib.contextmanager
def embedded_servers() -> Iterator[list[Server]]:
    """Keep running those servers that DATABASE_URL and REDIS_URL do not replace."""
    home: Path = settings.BIRDSNAP_HOME
    kinds = {Postgres: settings.DATABASE_URL, Valkey: settings.REDIS_URL}
    servers: list[Server] = [kind(home) for kind, url in kinds.items() if not url]
    create_home(home)
    changing = FileLock(home / "servers.lock")
    with (home / "users.lock").open("a") as users:
        try:
            with changing:
                fcntl.flock(users, fcntl.LOCK_SH)
                for server in servers:
                    server.start()
            yield servers
        finally:
            with changing:
                if try_lock(users):
                    for server in reversed(servers):
                        server.stop()
                fcntl.flock(users, fcntl.LOCK_UN)
