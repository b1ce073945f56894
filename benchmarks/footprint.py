"""Measures a new site's start-up time and memory, at rest and while it retrains.

    uv run python -m benchmarks.footprint [--retrain ../shared/data/photos/cub-frames]

Run it twice if the cache is empty, since the first start-up would count the downloads. Memory is
the proportional set size summed over every process, which needs Linux.
"""

import argparse
import contextlib
import io
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
from PIL import Image, ImageOps

from ml_core.datasets import read_dataset
from tests.plumbing.site import Site

NEW_PHOTOS = 100
RETRAIN_AND_WAIT = """
import time
from birdsnap.curation import jobs
job = jobs.start("train")
while job.is_unfinished:
    time.sleep(0.5)
    job.refresh_from_db()
print(job.state, job.error)
"""


def measure_start(site: Site, label: str) -> None:
    started = time.perf_counter()
    assert site.start().is_healthy(), site.log()
    print(f"up to healthy, {label}: {time.perf_counter() - started:.1f} s")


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


def twelve_megapixels(picture: bytes) -> bytes:
    bird = ImageOps.contain(Image.open(io.BytesIO(picture)).convert("RGBA"), (2000, 2000))
    frame = Image.effect_noise((4000, 3000), 8).convert("RGB")
    frame.paste(bird, (1000, 500), bird)
    jpeg = io.BytesIO()
    frame.save(jpeg, "JPEG", quality=90)
    return jpeg.getvalue()


def milliseconds_to_answer(site: Site, photo: bytes) -> float:
    started = time.perf_counter()
    assert site.answer(site.upload(photo))["status"] == "done"
    return 1000 * (time.perf_counter() - started)


def import_new_photos(site: Site, dataset: Path, folder: Path) -> None:
    """Mirrored training photos, which the starter guide has not seen."""
    training = [photo for photo in read_dataset(dataset) if photo.split == "train"]
    for number, photo in enumerate(training[:: len(training) // NEW_PHOTOS][:NEW_PHOTOS]):
        (folder / photo.label).mkdir(parents=True, exist_ok=True)
        ImageOps.mirror(Image.open(photo.path)).save(folder / photo.label / f"{number}.jpg")
    site.run("import_photos", folder, check=False)  # A few of CUB's classes are not in the guide.
    print("Imported", site.shell("print(ReferencePhoto.objects.count())"), "photos")


def measure_retraining(site: Site, photo: bytes) -> None:
    """Samples memory twice a second, and sends a photo every five seconds."""

    def keep_uploading() -> list[float]:
        times = []
        while not job.done():
            times.append(milliseconds_to_answer(site, photo))
            time.sleep(5)
        return times

    started, peak = time.perf_counter(), Counter[str]()
    with ThreadPoolExecutor() as threads:
        job = threads.submit(site.shell, RETRAIN_AND_WAIT)
        uploads = threads.submit(keep_uploading)
        while not job.done():
            peak = max(peak, megabytes_by_part(site), key=Counter.total)
            time.sleep(0.5)
        print(f"Retraining: {job.result()} after {time.perf_counter() - started:.0f} s")
    print(f"Upload to answer meanwhile, median: {statistics.median(uploads.result()):.0f} ms")
    print_memory("at its peak meanwhile", peak)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--retrain", type=Path, help="A data set to take 100 photos from.")
    dataset = parser.parse_args().retrain
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "home") as site:
        measure_start(site, "first time")
        for _ in range(3):
            site.stop()
            measure_start(site, "later")
        time.sleep(5)  # The jobs worker starts after the site answers.

        photo = twelve_megapixels(site.plate("norcar"))
        times = [milliseconds_to_answer(site, photo) for _ in range(15)]
        print(f"Upload of 12 MP to its answer, median: {statistics.median(times):.0f} ms")
        for bird in site.http.get("/api/v1/species/").json()["results"]:
            site.http.get(f"/species/{bird['slug']}/").raise_for_status()
        print_memory("after 15 photos and 100 pages", megabytes_by_part(site))

        if dataset:
            import_new_photos(site, dataset, Path(folder) / "photos")
            measure_retraining(site, photo)
            print_memory("afterwards", megabytes_by_part(site))


if __name__ == "__main__":
    main()
