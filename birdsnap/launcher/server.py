"""What the embedded servers have in common: a folder, a log, and a lock that shows them alive."""

import abc
import contextlib
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from birdsnap.home import socket_path_of
from birdsnap.launcher.locks import try_lock

ROOM_TO_START = 50 * 2**20
POLL_SECONDS = 0.02
PATIENCE_SECONDS = 300  # Recovery after a crash replays the log, which can take minutes.


class Server(abc.ABC):
    """A server that keeps its data and its socket in one private folder of the home.

    It outlives whichever command started it, so that others can share it. It and its children
    inherit a lock on the pid file, so the lock is free exactly when all of them have gone.
    """

    name: str
    stop_signal: signal.Signals

    def __init__(self, home: Path) -> None:
        self.folder = home / self.name
        self.socket_folder = socket_path_of(home) / self.name
        self.log_path = home / f"{self.name}.log"
        self.pid_path = home / f"{self.name}.pid"
        self._process: subprocess.Popen[bytes] | None = None

    @abc.abstractmethod
    def prepare(self) -> None:
        """Make the folder ready for a start. No process of this server is alive."""

    @abc.abstractmethod
    def command(self) -> list[str]: ...

    @abc.abstractmethod
    def answers(self) -> bool: ...

    def account(self) -> dict[str, Any]:
        """Arguments of `subprocess.Popen` that choose who runs the server."""
        return {}

    def is_alive(self) -> bool:
        if self._process:
            self._process.poll()  # Reaps it, if it has died.
        with self.pid_path.open("a") as pid_file:
            return not try_lock(pid_file)

    def start(self) -> None:
        """Start the server unless it is running, and wait until it answers."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        launched = False
        while not self.answers():
            if launched and not self.is_alive():
                raise self.failure("stopped as it started")
            if time.monotonic() > deadline:
                raise self.failure("does not answer")
            launched = launched or self._launch()
            time.sleep(POLL_SECONDS)

    def stop(self) -> None:
        if not self.is_alive():
            return
        with contextlib.suppress(ProcessLookupError):
            os.kill(int(self.pid_path.read_text()), self.stop_signal)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.is_alive():
            if time.monotonic() > deadline:
                raise self.failure("does not stop")
            time.sleep(POLL_SECONDS)
        if self._process:
            self._process.wait()

    def failure(self, what: str) -> CommandError:
        problem = f"{self.name.title()} {what}"
        # The log cannot be relied on to say this, being on the same disk.
        if shutil.disk_usage(self.log_path.parent).free < ROOM_TO_START:
            return CommandError(f"{problem}: the disk that holds {self.folder} is full.")
        ending = self.log_path.read_text(errors="replace").strip().splitlines()[-8:]
        cause = [line for line in ending if re.search("(FATAL|PANIC):", line)][-2:] or ending[-2:]
        return CommandError(f"{problem}. {self.log_path} says: {' '.join(cause)}")

    def run(
        self, command: list[str], stdin: int = subprocess.DEVNULL, **options: Any
    ) -> subprocess.Popen[bytes]:
        with self.log_path.open("ab") as log:
            return subprocess.Popen(
                command,
                stdin=stdin,
                stdout=log,
                stderr=log,
                env={"LC_ALL": "C", "PATH": os.defpath},
                start_new_session=True,  # Ctrl-C must not reach it ahead of its clients.
                **self.account(),
                **options,
            )

    def _launch(self) -> bool:
        with self.pid_path.open("a") as pid_file:
            if not try_lock(pid_file):
                return False
            self.prepare()
            self._process = self.run(self.command(), cwd=self.folder, pass_fds=[pid_file.fileno()])
            self.pid_path.write_text(str(self._process.pid))
        return True
