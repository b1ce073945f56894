"""Measures a new site: its start-up, its pages' latency and throughput, and its memory.

    uv run python -m benchmarks.serving

Run it twice if the cache is empty, since the first start-up would count the downloads. Memory is
the proportional set size summed over every process, which needs Linux.
"""

import contextlib
import http.client
import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from tests.plumbing.site import Site

SAMPLES = 60
CLIENTS = 32
LOAD_SECONDS = 10
HERE = "lat={lat}&lon={lon}&date={date}"
ADDRESSES = (
    "/",
    "/?set=here&" + HERE,
    "/wheel.json",
    "/search/?q={word}",
    "/species/{slug}/",
    "/species/{slug}/?" + HERE,
    "/species/{slug}/vs/{other_slug}/?" + HERE,
    "/look-alikes/",
    "/place/towns.json?q={word}",
    "/how-it-works/",
    "/identify/",
    "/identifications/{id}/",
    "/ranges/{code}/year/?" + HERE,
    "/api/v1/identifications/{id}/",
    "/api/v1/species/",
    "/api/v1/species/?q={word}",
    "/api/v1/species/?order=frequency&" + HERE,
    "/api/v1/species/{code}/",
    "/api/v1/species/{code}/season/?" + HERE,
    "/api/v1/species/{code}/vs/{other_code}/",
)


class Visitor:
    """One kept-alive connection. httpx would take too much of the cores that the site needs."""

    def __init__(self, site: Site) -> None:
        self.connection = http.client.HTTPConnection(site.url.removeprefix("http://"))

    def milliseconds(self, address: str) -> float:
        started = time.perf_counter()
        self.connection.request("GET", address, headers={"Accept-Encoding": "gzip"})
        response = self.connection.getresponse()
        response.read()
        assert response.status in (200, 202), f"{address} answers {response.status}"
        return 1000 * (time.perf_counter() - started)


def all_species(site: Site) -> Iterator[dict]:
    page = {"next": "/api/v1/species/"}
    while page["next"]:
        page = site.http.get(page["next"]).json()
        yield from page["results"]


def subjects(site: Site, species: list[dict], identification: dict) -> Iterator[dict]:
    """Random birds, each with its nearest look-alike, at random places in the United States."""
    chance = random.Random(0)
    slugs = {bird["code"]: bird["slug"] for bird in species}
    for bird in chance.sample(species, SAMPLES):
        similar = site.http.get(f"/api/v1/species/{bird['code']}/").json()["similar"]
        other = similar[0] if similar else next(one for one in species if one != bird)
        yield {
            "code": bird["code"],
            "slug": bird["slug"],
            "word": bird["slug"][:5],
            "other_code": other["code"],
            "other_slug": slugs[other["code"]],
            "id": identification["id"],
            "lat": round(chance.uniform(33, 45), 2),
            "lon": round(chance.uniform(-120, -78), 2),
            "date": f"2026-{chance.randint(1, 12):02}-15",
        }


def unseen(address: str) -> str:
    """The same page at an address that no cache holds."""
    return f"{address}{'&' if '?' in address else '?'}unseen={time.perf_counter_ns()}"


def measure_start(site: Site, label: str) -> None:
    started = time.perf_counter()
    assert site.start().is_healthy(), site.log()
    print(f"up to healthy, {label}: {time.perf_counter() - started:.1f} s")


def measure_latency(site: Site, samples: list[dict]) -> None:
    print("\nUncached, one client: median and 95th percentile, in ms")
    for address in ADDRESSES:
        visitor = Visitor(site)
        visitor.milliseconds(address.format(**samples[0]))
        times = [visitor.milliseconds(unseen(address.format(**sample))) for sample in samples]
        slow = statistics.quantiles(times, n=20)[-1]
        print(f"{statistics.median(times):6.1f} {slow:6.1f}  {address.replace(HERE, '<place>')}")


def pages_a_second(site: Site, species: list[dict], cached: bool) -> float:
    def browse(seed: int) -> int:
        visitor, chance, pages = Visitor(site), random.Random(seed), 0
        while time.perf_counter() < started + LOAD_SECONDS:
            address = f"/species/{chance.choice(species)['slug']}/"
            visitor.milliseconds(address if cached else unseen(address))
            pages += 1
        return pages

    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as clients:
        return sum(clients.map(browse, range(CLIENTS))) / (time.perf_counter() - started)


def megabytes_by_part(site: Site) -> Counter[str]:
    parts = {name: site.part(name) for name in ("web", "worker", "jobs", "postgres", "valkey")}
    sizes: Counter[str] = Counter()
    for process in site.processes():
        with contextlib.suppress(psutil.NoSuchProcess):
            family = [process, *process.parents()]
            name = next((name for name, part in parts.items() if part in family), "supervisor")
            sizes[name] += process.memory_full_info().pss // 10**6
    return sizes


def print_memory(label: str, sizes: Counter[str]) -> None:
    parts = ", ".join(f"{name} {size}" for name, size in sizes.most_common())
    print(f"Memory {label}: {sizes.total()} MB ({parts})")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "home") as site:
        measure_start(site, "first time")
        for _ in range(3):
            site.stop()
            measure_start(site, "later")
        identification = site.answer(site.upload(site.plate("norcar")))
        time.sleep(5)  # The jobs worker starts after the site answers.
        print_memory("after one photo", megabytes_by_part(site))

        species = list(all_species(site))
        measure_latency(site, list(subjects(site, species, identification)))

        print(f"\nSpecies pages a second, {CLIENTS} clients on the same cores, all species")
        print(f"  uncached: {pages_a_second(site, species, cached=False):.0f}")
        print(f"  as the page cache fills: {pages_a_second(site, species, cached=True):.0f}")
        print(f"  once it is warm: {pages_a_second(site, species, cached=True):.0f}")
        print_memory("after all that", megabytes_by_part(site))


if __name__ == "__main__":
    main()
