"""Times a 12 MP upload in Chromium, from choosing the file to its answer and picture on screen.

Run: uv run python -m benchmarks.uploads [PHOTO...]

Without photos, it makes a JPEG from a plate, and a HEIC in tiles as an iPhone does. Times are the
browser's own.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import pillow_heif
from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.footprint import twelve_megapixels
from tests.plumbing.browser import NAMES
from tests.plumbing.site import Site

ROUNDS = 11
WATCH = """() => {
    const watched = { answer: ".verdict h1:not(.waiting)", picture: "[data-viewer=photo]" };
    const times = {};
    let chosen;
    addEventListener("change", () => (chosen = performance.now()), true);
    new MutationObserver(() => {
        for (const [name, selector] of Object.entries(watched)) {
            document.querySelector(selector)?.setAttribute("elementtiming", name);
        }
    }).observe(document.body, { childList: true, subtree: true });
    window.shown = new Promise((resolve) => new PerformanceObserver((entries) => {
        for (const entry of entries.getEntries()) {
            times[entry.identifier] ??= entry.startTime - chosen;
        }
        if (!times.answer || !times.picture) return;
        const sent = performance.getEntriesByType("resource")
            .find((entry) => entry.initiatorType === "xmlhttprequest");
        resolve({ reply: sent.responseEnd - chosen, ...times });
    }).observe({ type: "element" }));
}"""


def made_up_photos(site, folder):
    jpeg, heic = folder / "12 MP.jpg", folder / "12 MP.heic"
    jpeg.write_bytes(twelve_megapixels(site.plate("norcar")))
    quickly = {"quality": 40, "enc_params": {"preset": "ultrafast"}}
    pillow_heif.from_pillow(Image.open(jpeg)).save(heic, tile_size=512, **quickly)
    return [jpeg, heic]


def milliseconds_to_show(page, photo):
    page.goto("/identify/", wait_until="networkidle")
    page.evaluate(WATCH)
    page.get_by_label("Choose a photo").set_input_files(photo)
    times = page.evaluate("window.shown")
    return times | {"both": max(times["answer"], times["picture"])}


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder) / "home") as site,
        sync_playwright() as playwright,
    ):
        site.start()
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, NAMES)))
        )
        page = browser.new_page(base_url=site.url, viewport={"width": 1440, "height": 900})
        stages = ("reply", "answer", "picture", "both")
        print(f"{'Median milliseconds':24}{'MB':>5}" + "".join(f"{name:>9}" for name in stages))
        for photo in list(map(Path, sys.argv[1:])) or made_up_photos(site, Path(folder)):
            _warm_up, *rounds = (milliseconds_to_show(page, photo) for _ in range(ROUNDS + 1))
            medians = (statistics.median(times[name] for times in rounds) for name in stages)
            columns = "".join(f"{median:9.0f}" for median in medians)
            print(f"{photo.name:24}{photo.stat().st_size / 1e6:5.1f}{columns}")


if __name__ == "__main__":
    main()
