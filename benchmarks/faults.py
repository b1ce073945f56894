"""Sends 500 uploads while the worker, Valkey and Postgres are killed and Valkey is emptied.

    uv run python -m benchmarks.faults

Fails unless every accepted upload is answered, and exactly once: a trigger in Postgres records
each time that an answer is written.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import httpx
import redis

from benchmarks.answer_log import read_answer_log, start_answer_log
from birdsnap.home import socket_path_of
from tests.plumbing.site import Site, wait_until


def empty_valkey(site: Site) -> None:
    with redis.Redis.from_url(f"unix://{socket_path_of(site.home)}/valkey/valkey.sock") as valkey:
        valkey.flushall()


FAULTS = {
    "kill -9 the worker": lambda site: site.kill("worker"),
    "kill -9 Valkey": lambda site: site.kill("valkey"),
    "kill -9 Postgres": lambda site: site.kill("postgres"),
    "kill -9 the worker's child": lambda site: site.part("worker").children()[0].kill(),
    "empty Valkey": empty_valkey,
}


def upload_until_accepted(site: Site, picture: bytes, replies: Counter[int | str]) -> dict:
    while True:
        try:
            response = site.http.post("/api/v1/identifications/", files={"photo": picture})
        except httpx.TransportError:
            replies["no reply"] += 1
        else:
            replies[response.status_code] += 1
            if response.status_code == 202:
                return response.json()
        time.sleep(0.2)


def run(site: Site, uploads: int) -> bool:
    start_answer_log(site)
    picture = site.plate("norcar")
    faults = {uploads * n // (len(FAULTS) + 1): name for n, name in enumerate(FAULTS, 1)}
    replies: Counter[int | str] = Counter()
    accepted = []
    patience = 120 + uploads  # Seconds. An upload queued again waits behind all the others.
    for number in range(uploads):
        if fault := faults.get(number):
            # Each fault strikes a worker that is answering, with more uploads queued behind.
            wait_until(site.is_healthy)
            site.answer(accepted[number - uploads // 10], patience)
            print(f"After {number} uploads: {fault}", flush=True)
            FAULTS[fault](site)
        accepted.append(upload_until_accepted(site, picture, replies))

    answers = [site.answer(identification, patience) for identification in accepted]
    written = Counter(id for id, _writer in read_answer_log(site))
    times_written = Counter(written[answer["id"]] for answer in answers)
    print("Replies to uploads:", dict(replies))
    print("Outcomes:", dict(Counter(answer["status"] for answer in answers)))
    print("Uploads by times answered:", dict(times_written))
    return times_written == {1: uploads} and replies.keys() <= {202, 503}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uploads", type=int, default=500)
    uploads = parser.parse_args().uploads
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder) / "home", BIRDSNAP_UPLOADS_PER_MINUTE="100000") as site,
    ):
        started = time.monotonic()
        passed = False
        try:
            passed = run(site.start(), uploads)
        finally:
            print("Passed" if passed else f"{site.log()}\nFAILED", end=" ")
            print(f"after {time.monotonic() - started:.0f} s.")
    sys.exit(not passed)


if __name__ == "__main__":
    main()
