"""Times every page and read API uncached, then counts species pages a second with 32 clients.

    uv run python -m benchmarks.pages [--url http://127.0.0.1:8000]

Without an address it starts a site of its own, with the starter guide.
"""

import argparse
import asyncio
import contextlib
import random
import statistics
import tempfile
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

import httpx

from tests.plumbing.site import Site

HERE = "lat=42.36&lon=-71.06&date=2026-05-10"
ADDRESSES = (
    "/",
    f"/?set=here&order=frequency&{HERE}",
    "/wheel.json",
    "/species/{slug}/",
    f"/species/{{slug}}/?{HERE}",
    f"/species/kentucky-warbler/vs/canada-warbler/?{HERE}",
    "/search/?q=warbler",
    "/compare/",
    "/look-alikes/",
    "/how-it-works/",
    "/identify/",
    "/place/",
    "/place/towns.json?q=port",
    "/api/v1/species/",
    "/api/v1/species/?q=cardnal",
    f"/api/v1/species/?{HERE}",
    "/api/v1/species/{code}/",
    f"/api/v1/species/{{code}}/season/?{HERE}",
    "/api/v1/species/kenwar/vs/canwar/",
)
CLIENTS = 32
WARM_UPS = 6


@contextlib.contextmanager
def site_address(given: str | None) -> Iterator[str]:
    if given:
        yield given.rstrip("/")
        return
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "home")) as site:
        yield site.start("--only", "web").url


def milliseconds(http: httpx.Client, address: str) -> float:
    """A parameter that no page reads makes each request new to the cache."""
    unseen = f"{address}{'&' if '?' in address else '?'}unseen={uuid.uuid4().hex}"
    start = time.perf_counter()
    http.get(unseen).raise_for_status()
    return 1000 * (time.perf_counter() - start)


async def pages_a_second(address: str, paths: list[str], seconds: float) -> float:
    """Over bare sockets, since the clients share the cores with the site."""
    server = urlsplit(address)
    deadline = time.perf_counter() + seconds

    async def client() -> int:
        reader, writer = await asyncio.open_connection(server.hostname, server.port)
        served = 0
        while time.perf_counter() < deadline:
            request = f"GET {random.choice(paths)} HTTP/1.1\r\nHost: {server.netloc}\r\n"
            writer.write(f"{request}Accept-Encoding: gzip\r\n\r\n".encode())
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            assert head.startswith(b"http/1.1 200"), head
            await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
            served += 1
        writer.close()
        return served

    return sum(await asyncio.gather(*(client() for _ in range(CLIENTS)))) / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", help="A site that is already running.")
    parser.add_argument("--requests", type=int, default=60, help="To each address.")
    parser.add_argument("--seconds", type=float, default=10, help="Of each run of 32 clients.")
    options = parser.parse_args()
    random.seed(0)
    with (
        site_address(options.url) as address,
        httpx.Client(base_url=address, timeout=60, trust_env=False) as http,
    ):
        species = http.get("/api/v1/species/?page_size=1000").json()["results"]
        print("| Address | Median, ms | 95th percentile, ms |\n| --- | --- | --- |")
        for pattern in ADDRESSES:
            times = [
                milliseconds(http, pattern.format(**random.choice(species)))
                for _ in range(WARM_UPS + options.requests)
            ][WARM_UPS:]
            slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
            print(f"| `{pattern}` | {statistics.median(times):.0f} | {slow:.0f} |", flush=True)

        paths = [urlsplit(one["page_url"]).path for one in species]
        for run in ("starting with an empty cache", "a second run", "a third run"):
            rate = asyncio.run(pages_a_second(address, paths, options.seconds))
            print(f"Species pages a second, all {len(paths)} at random, {run}: {rate:.0f}")


if __name__ == "__main__":
    main()
