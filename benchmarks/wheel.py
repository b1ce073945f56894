"""Measures the home page's weight, and the wheel's frame rate while it is kept turning.

    uv run python -m benchmarks.wheel [--url http://127.0.0.1:8000]

Headless Chromium paints in software, so a browser with a graphics card does better.
"""

import argparse
import shutil
import statistics

from playwright.sync_api import sync_playwright

from benchmarks.pages import site_address
from tests.plumbing.browser import NAMES

SCREENS = {"1440 x 900": (1440, 900, 1), "844 x 390 at 2x": (844, 390, 2)}
WEIGH = """performance.getEntries()
    .filter(entry => entry.decodedBodySize && entry.initiatorType !== "img")
    .map(entry => [entry.encodedBodySize, entry.decodedBodySize])"""
SPIN = """async frames => {
    const times = [];
    while (times.length <= frames) {
        document.querySelector(".wheel").dispatchEvent(new WheelEvent("wheel", { deltaY: 30 }));
        times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - times[index]);
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", help="A site that is already running.")
    with site_address(parser.parse_args().url) as address, sync_playwright() as playwright:
        program = next(filter(None, map(shutil.which, NAMES)))
        browser = playwright.chromium.launch(executable_path=program)
        for name, (width, height, scale) in SCREENS.items():
            page = browser.new_page(
                viewport={"width": width, "height": height},
                device_scale_factor=scale,
                service_workers="block",
            )
            page.goto(address, wait_until="networkidle")
            sent, unpacked = (
                sum(sizes) / 1000 for sizes in zip(*page.evaluate(WEIGH), strict=True)
            )
            page.evaluate(SPIN, 60)
            gaps = page.evaluate(SPIN, 300)
            print(
                f"{name}: {page.get_by_role('slider').get_attribute('aria-valuemax')} species, "
                f"{1000 / statistics.mean(gaps):.0f} frames a second "
                f"(median frame {statistics.median(gaps):.1f} ms); "
                f"{sent:.0f} KB sent and {unpacked:.0f} KB unpacked, before pictures"
            )
            page.close()


if __name__ == "__main__":
    main()
