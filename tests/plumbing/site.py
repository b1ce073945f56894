"""A real site, run by `birdsnap up` in a home of its own."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil

from tests.plumbing.isolation import forget_live_site

PROGRAM = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


def wait_until(condition, seconds=180, pause=0.1):
    """The condition's first true value. The limit is only there to end a test that hangs."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {condition}"
        time.sleep(pause)
    return value


class Site:
    def __init__(self, home, **environment):
        self.home = Path(home)
        self.environment = dict(os.environ)
        forget_live_site(self.environment)
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # It would slow every start.
        self.environment |= {"BIRDSNAP_HOME": str(home), **environment}
        self.log_path = self.home.with_name(f"{self.home.name}.log")
        self.process = None
        self.url = None  # With no slash at the end, like pytest-django's live_server.url.
        self.http = None

    def launch(self, *options):
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(
                [*PROGRAM, "up", "--port=0", *options],
                env=self.environment,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        return self

    def start(self, *options):
        """Launch, and wait for the address."""
        self.launch(*options)
        announcement = self.process.stdout.readline()
        assert announcement, self.log()
        self.url = announcement.split()[-1].rstrip("/")
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        return self

    def stop(self):
        if self.http:
            self.http.close()
        if self.process and self.process.returncode is None:
            self.process.terminate()
            self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()

    def run(self, *arguments, check=True, **environment):
        """Run `birdsnap ...` in this home."""
        done = subprocess.run(
            [*PROGRAM, *map(str, arguments)],
            env=self.environment | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def shell(self, code):
        """What this Python prints, with every model already imported."""
        return self.run("shell", "--verbosity=0", "--command", code).stdout.strip()

    def upload(self, photo, **fields):
        """Send a photo's bytes to the API, and return the accepted identification."""
        response = self.http.post("/api/v1/identifications/", files={"photo": photo}, data=fields)
        assert response.status_code == 202, response.text
        return response.json()

    def answer(self, identification, seconds=180):
        """Wait until an identification is no longer pending, and return it."""

        def finished():
            response = self.http.get(f"/api/v1/identifications/{identification['id']}/?wait=2")
            return response.is_success and response.json()["status"] != "pending" and response

        return wait_until(finished, seconds, pause=0.02).json()

    def plate(self, code):
        """The bytes of a species' first plate: a picture of a bird that needs no real data."""
        plates = self.http.get(f"/api/v1/species/{code}/").json()["plates"]
        return self.http.get(plates[0]["url"]).raise_for_status().content

    def is_healthy(self):
        try:
            return self.http.get("/healthz").is_success
        except httpx.TransportError:
            return False

    def log(self):
        return self.log_path.read_text()

    def processes(self):
        top = psutil.Process(self.process.pid)
        return [top, *top.children(recursive=True)]

    def kill(self, name):
        """`kill -9` every process of one part."""
        os.killpg(wait_until(lambda: self.part(name)).pid, signal.SIGKILL)

    def part(self, name):
        """The first process of `web`, `worker`, `jobs`, `postgres` or `valkey`, if it runs."""
        for child in psutil.Process(self.process.pid).children():
            with contextlib.suppress(psutil.NoSuchProcess):
                if name in child.cmdline() or child.name().startswith(name):
                    return child
        return None
