"""The embedded Valkey, the BSD-licensed fork of Redis: the queue, and the cache.

It saves nothing, since Postgres is the record. So a full disk or a torn file cannot stop it.
"""

import signal

import redis

from birdsnap.launcher.programs import program
from birdsnap.launcher.server import Server

SOCKET = "valkey.sock"


class Valkey(Server):
    name = "valkey"
    stop_signal = signal.SIGTERM

    def prepare(self) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)

    def command(self) -> list[str]:
        return [
            str(program("valkey-server")),
            *("--port", "0"),
            *("--unixsocket", SOCKET),
            *("--save", ""),
            *("--loglevel", "warning"),
        ]

    def answers(self) -> bool:
        try:
            with redis.Redis.from_url(f"unix://{self.socket_folder / SOCKET}") as client:
                client.ping()
        except redis.RedisError:
            return False
        return True
