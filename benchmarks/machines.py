"""Runs one site as a web server and two workers that share no folder, with its files on S3.

    uv run python -m benchmarks.machines

Needs SeaweedFS's `weed` on the PATH (conda-forge's `seaweedfs`). Every server is started here, on
loopback. Fails unless both workers answer uploads, both follow a new release, and a backup of the
site restores into an ordinary home.
"""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import boto3
import botocore.exceptions
import django
import httpx

from benchmarks.answer_log import read_answer_log, start_answer_log
from birdsnap.launcher.postgres import Postgres
from birdsnap.launcher.programs import program
from tests.plumbing.site import Site, wait_until

UPLOADS = 10
WORKERS = ("worker-1", "worker-2")
BUCKET = "birds"
PUBLISH_A_RELEASE = """
from species import releases
print(releases.install(releases.starter_release().folder).id)
"""


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


@contextlib.contextmanager
def running(command: list[str], folder: Path, **environment: str) -> Iterator[None]:
    folder.mkdir()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=environment, **quiet) as process:
        try:
            yield
        finally:
            process.kill()


@contextlib.contextmanager
def s3_server(weed: str, folder: Path) -> Iterator[dict[str, str]]:
    names = [
        f"{part}.port{kind}"
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    ]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    keys = {"AWS_ACCESS_KEY_ID": "birdsnap", "AWS_SECRET_ACCESS_KEY": secrets.token_hex()}
    command = [
        *(weed, "server", "-dir=.", "-ip=127.0.0.1", "-s3", "-s3.port.iceberg=0"),
        *("-master.telemetry=false", "-master.volumeSizeLimitMB=256", "-volume.max=30"),
        *("-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"),
        *(f"-{name}={port}" for name, port in ports.items()),
    ]
    client = boto3.client(
        "s3", "us-east-1", endpoint_url=endpoint, **{k.lower(): v for k, v in keys.items()}
    )

    def made_bucket() -> bool:
        with contextlib.suppress(botocore.exceptions.EndpointConnectionError):
            return bool(client.create_bucket(Bucket=BUCKET))
        return False

    with running(command, folder, **keys):
        wait_until(made_bucket)
        yield keys | {
            "AWS_DEFAULT_REGION": "us-east-1",
            "BIRDSNAP_S3_BUCKET": BUCKET,
            "BIRDSNAP_S3_ENDPOINT": endpoint,
        }


@contextlib.contextmanager
def shared_servers(weed: str, folder: Path) -> Iterator[dict[str, str]]:
    """The environment that every machine of the site gets."""
    (port,) = free_ports(1)
    valkey = [str(program("valkey-server")), "--bind", "127.0.0.1", "--port", str(port)]
    postgres = Postgres(folder)
    with contextlib.ExitStack() as stack:
        stack.enter_context(running(valkey, folder / "valkey"))
        stack.callback(postgres.stop)
        postgres.start()
        yield stack.enter_context(s3_server(weed, folder / "s3")) | {
            "DATABASE_URL": f"postgres://birdsnap@/birdsnap?host={postgres.socket_folder}",
            "REDIS_URL": f"redis://127.0.0.1:{port}",
            "BIRDSNAP_SECRET_KEY": secrets.token_urlsafe(50),
            "BIRDSNAP_LOG_LEVEL": "info",
        }


def send_uploads(web: Site) -> list[dict]:
    picture = web.plate("norcar")
    answers = [web.answer(one) for one in [web.upload(picture) for _ in range(UPLOADS)]]
    writers = dict(read_answer_log(web))
    shares = Counter((writers[answer["id"]], answer["release"]) for answer in answers)
    print("Answers by worker and release:", dict(shares))
    assert {writer for writer, _release in shares} == set(WORKERS)
    assert {answer["results"][0]["code"] for answer in answers} == {"norcar"}
    return answers


def demonstrate(weed: str, folder: Path) -> None:
    with contextlib.ExitStack() as stack:
        environment = stack.enter_context(shared_servers(weed, folder))
        machines = [
            stack.enter_context(Site(folder / name, PGAPPNAME=name, **environment))
            for name in ("web", *WORKERS)
        ]
        web, *workers = machines
        for worker in workers:
            worker.launch("--only", "worker")
        web.start("--only", "web", "scheduler")
        wait_until(lambda: all("ready." in worker.log() for worker in workers))
        wait_until(web.is_healthy)
        start_answer_log(web)
        send_uploads(web)

        release = web.shell(PUBLISH_A_RELEASE)
        answers = send_uploads(web)
        assert {answer["release"] for answer in answers} == {release}
        assert not any((machine.home / "files").exists() for machine in machines)

        moved = stack.enter_context(Site(folder / "moved"))
        moved.run("restore", web.run("backup", folder).stdout.strip())
        moved.start("--only", "web")
        picture = httpx.URL(answers[0]["photos"][0]["picture"]).path
        assert moved.http.get(picture).raise_for_status().content == web.http.get(picture).content
        print("A backup of the site on S3 restores into an ordinary home. Passed.")


def main() -> None:
    weed = shutil.which("weed") or sys.exit("This needs SeaweedFS's `weed` on the PATH.")
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.plumbing.settings"
    django.setup()
    os.environ["DJANGO_SETTINGS_MODULE"] = "birdsnap.settings"
    with tempfile.TemporaryDirectory() as folder:
        demonstrate(weed, Path(folder))


if __name__ == "__main__":
    main()
