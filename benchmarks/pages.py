"""Times every page and read API uncached, then counts species pages a second with 32 clients.

    uv run python -m benchmarks.pages [--large]

It starts a site of its own. Each request is for another species, place, date and search, and none
is left out as a warm-up.
"""

import argparse
import asyncio
import contextlib
import datetime
import random
import re
import statistics
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote, urlsplit

from tests.plumbing.site import Site

ADDRESSES = (
    "/",
    "/?order=visual",
    "/?set=eastern&order=name",
    "/?order=frequency&{here}",
    "/?set=here&{here}",
    "/wheel.json",
    "/wheel.json?order=visual",
    "/wheel.json?set=here&order=frequency&{here}",
    "/search/?q={word}",
    "/species/{slug}/",
    "/species/{slug}/?{here}",
    "/species/{slug}/vs/{other_slug}/",
    "/species/{slug}/vs/{other_slug}/?{here}",
    "/compare/",
    "/compare/?first={word}&second={typo}",
    "/look-alikes/",
    "/how-it-works/",
    "/offline/",
    "/place/",
    "/place/?town={town}",
    "/place/towns.json?q={town}",
    "/place/set/?{here}",
    "/ranges/place/?x={x}&y={y}",
    "/ranges/{code}/year/?{here}",
    "{week_picture}",
    "{animation}",
    "{picture}",
    "/similarity/visual.png",
    "/identify/",
    "/identifications/",
    "/identifications/{upload}/",
    "/manifest.webmanifest",
    "/service-worker.js",
    "/healthz",
    "/api/docs/",
    "/api/schema/",
    "/api/v1/identifications/{upload}/",
    "/api/v1/species/?page={page}",
    "/api/v1/species/?order=life",
    "/api/v1/species/?q={word}",
    "/api/v1/species/?q={typo}",
    "/api/v1/species/?{here}",
    "/api/v1/species/{code}/",
    "/api/v1/species/{code}/season/?{here}",
    "/api/v1/species/{code}/vs/{other_code}/",
)
TOWNS = ("port", "san", "springfield il", "ithaca", "st j", "new", "lake", "montreal")
CLIENTS = 32


def parser_with_size(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--large", action="store_true", help="5,000 species and 100,000 photos.")
    return parser


@contextlib.contextmanager
def running_site(large):
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "home")) as site:
        if large:
            site.shell("from benchmarks.large_guide import grow; grow()")
        yield site.start()


def every_species(site):
    species, page = [], "/api/v1/species/?page_size=1000"
    while page:
        answer = site.http.get(page).json()
        species, page = species + answer["results"], answer["next"]
    return species


def upload_in_a_browser(site):
    """So that the site's client owns it, and has it among its photos."""
    site.http.get("/identify/")
    token = {"csrfmiddlewaretoken": site.http.cookies["csrftoken"]}
    sent = site.http.post("/identify/", files={"photo": site.plate("norcar")}, data=token)
    return site.answer({"id": sent.headers["Location"].split("/")[2]})["id"]


def visits(site, species, count):
    """What to fill the addresses with: a species that has maps, a look-alike, a place and so on."""
    upload = upload_in_a_browser(site)
    by_code = {one["code"]: one for one in species}
    while count:
        one = random.choice(species)
        page = site.http.get(one["page_url"]).text
        if not (animation := re.search(r'data-animation="(.*?)"', page)):
            continue
        similar = site.http.get(f"/api/v1/species/{one['code']}/").json()["similar"]
        other = by_code[similar[0]["code"]]
        word = max(re.findall(r"\w+", one["common_name"].lower()), key=len)
        date = datetime.date(2026, 1, 1) + datetime.timedelta(random.randrange(365))
        latitude, longitude = random.uniform(30, 48), random.uniform(-120, -80)
        yield one | {
            "other_slug": other["slug"],
            "other_code": other["code"],
            "here": f"lat={latitude:.2f}&lon={longitude:.2f}&date={date}",
            "word": quote(word),
            "typo": quote(word[:2] + word[3:]),
            "town": quote(random.choice(TOWNS)),
            "x": random.randrange(1000),
            "y": random.randrange(1000),
            "animation": animation[1],
            "week_picture": animation[1].replace("weeks.gz", f"light/{random.randrange(48)}.png"),
            "picture": one["picture"]["url"],
            "page": random.randint(1, len(species) // 100),
            "upload": upload,
        }
        count -= 1


def milliseconds(http, address):
    """A parameter that no page reads makes each request new to the cache."""
    unseen = f"{address}{'&' if '?' in address else '?'}unseen={uuid.uuid4().hex}"
    start = time.perf_counter()
    response = http.get(unseen)
    elapsed = time.perf_counter() - start
    assert not response.is_error, f"{address} answered {response.status_code}"
    http.cookies.delete("place")
    return 1000 * elapsed


async def pages_a_second(address, paths, seconds):
    """Over bare sockets, since the clients share the cores with the site."""
    server = urlsplit(address)
    deadline = time.perf_counter() + seconds

    async def client():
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


def upload_every_second(site, seconds):
    photo = site.plate("norcar")
    for _ in range(int(seconds)):
        site.upload(photo)
        time.sleep(1)


def main():
    parser = parser_with_size(__doc__)
    parser.add_argument("--requests", type=int, default=60, help="To each address.")
    parser.add_argument("--seconds", type=float, default=10, help="Of each run of 32 clients.")
    options = parser.parse_args()
    random.seed(0)
    with running_site(options.large) as site:
        species = every_species(site)
        times = {pattern: [] for pattern in ADDRESSES}
        for visit in list(visits(site, species, options.requests)):
            for pattern in ADDRESSES:
                times[pattern].append(milliseconds(site.http, pattern.format(**visit)))
        print("| Address | Median, ms | 95th percentile | Slowest |\n| --- | --- | --- | --- |")
        for pattern, taken in times.items():
            median, slow = statistics.quantiles(taken, n=20, method="inclusive")[9::9]
            print(f"| `{pattern}` | {median:.0f} | {slow:.0f} | {max(taken):.0f} |", flush=True)

        paths = [urlsplit(one["page_url"]).path for one in species]
        site.shell("SiteIdentity.current().save()")  # Any edit empties the cache.

        def rate():
            return round(asyncio.run(pages_a_second(site.url, paths, options.seconds)))

        print(f"Species pages a second, all {len(paths)} at random")
        print("Four runs, starting with an empty cache:", *(rate() for _ in range(4)))
        with ThreadPoolExecutor(1) as thread:
            uploads = thread.submit(upload_every_second, site, options.seconds)
            print("A fifth, with an upload every second:", rate())
            uploads.result()


if __name__ == "__main__":
    main()
