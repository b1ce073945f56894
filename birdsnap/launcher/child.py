"""A process of the site that `up` runs: the web server or a worker."""

import contextlib
import gc
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping

import django
from django.core.management import CommandError


class Child:
    """The supervisor's handle on one role, which runs in a process group of its own."""

    def __init__(
        self, name: str, listener_fd: int | None = None, environment: Mapping[str, str] = {}
    ) -> None:
        self.name = name
        self._fds = [] if listener_fd is None else [listener_fd]
        self._environment = environment
        self._process: subprocess.Popen[bytes] | None = None

    def is_alive(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> None:
        self.wait_or_kill(0)  # A dead parent leaves its own children behind.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __spec__.name, self.name, *map(str, self._fds)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,  # Only Celery's greetings; logs go to standard error.
            pass_fds=self._fds,
            env={**os.environ, **self._environment},
            # Not a new session: Linux may share the cores by session, which would undo `nice`.
            process_group=0,
        )

    def check_alive(self) -> None:
        if not self.is_alive():
            raise CommandError(f"The {self.name} process stopped as it started.")

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def wait_or_kill(self, seconds: float) -> None:
        if self._process is None:
            return
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()
        self._process = None


def _die_with_the_supervisor() -> None:
    """Our input is a pipe from the supervisor, and closes however the supervisor ends."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def _run(role: str, *fds: str) -> None:
    threading.Thread(target=_die_with_the_supervisor, daemon=True).start()
    django.setup()
    # Collecting garbage writes to every object, which would unshare a forked process's pages.
    os.register_at_fork(before=gc.freeze)
    if role == "web":
        from birdsnap.launcher.web import WebServer

        WebServer(int(fds[0])).run()
    else:
        from birdsnap.launcher import workers

        {"worker": workers.run_identifier, "jobs": workers.run_jobs}[role]()


if __name__ == "__main__":
    _run(*sys.argv[1:])
