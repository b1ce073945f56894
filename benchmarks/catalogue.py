"""Times search and the admin's lists, on the starter guide and on a large made-up one.

Run: uv run python -m benchmarks.catalogue
"""

import os
import statistics
import time

import django

SEARCHES = ("card", "pilated woodpeker")
PAGES = (
    "/admin/",
    "/admin/species/species/",
    "/admin/species/species/add/?q=robin",
    "/admin/species/referencephoto/",
    "/admin/species/referencephoto/?q=warbler",
    "/admin/species/referencephoto/?o=2&p=1000",
    "/admin/species/species/?o=-5",
    "/admin/species/speciesset/1/change/",
    "/admin/species/species/1/change/",
    "/admin/species/species/1/delete/",
    "/admin/autocomplete/?app_label=species&model_name=referencephoto&field_name=species&term=wa",
    "/admin/species/release/coverage/",
)


def milliseconds(action, *arguments):
    """The median of five warm runs."""
    times = []
    for _ in range(6):
        start = time.perf_counter()
        action(*arguments)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def measure(client):
    from species.models import Species

    def search(query):
        assert list(Species.objects.search(query)[:20])

    def get(page):
        assert client.get(page).status_code == 200

    times = {f"search “{query}”": milliseconds(search, query) for query in SEARCHES}
    return times | {page: milliseconds(get, page) for page in PAGES}


def main():
    from django.contrib.auth.models import User
    from django.test import Client

    from benchmarks.large_guide import PHOTOS, SPECIES, grow
    from birdsnap.launcher.database import prepare_database
    from birdsnap.launcher.embedded import embedded_servers

    with embedded_servers():
        prepare_database()
        client = Client(SERVER_NAME="localhost")
        client.force_login(User.objects.create_superuser("benchmark"))
        small = measure(client)
        grow()
        large = measure(client)
    print(f"{'Milliseconds':44}{'starter':>10}{f'{SPECIES:,} species, {PHOTOS:,} photos':>32}")
    for name in small:
        print(f"{name:44}{small[name]:10.0f}{large[name]:32.0f}")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.plumbing.settings"  # A temporary site.
    django.setup()
    main()
