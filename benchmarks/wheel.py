"""Measures the home page's weight, and the wheel's frame rate while it is kept turning.

    uv run python -m benchmarks.wheel [--large]

Headless Chromium paints in software, so a browser with a graphics card does better.
"""

import shutil
import statistics

from playwright.sync_api import sync_playwright

from benchmarks.pages import parser_with_size, running_site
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


def main():
    large = parser_with_size(__doc__).parse_args().large
    with running_site(large) as site, sync_playwright() as playwright:
        program = next(filter(None, map(shutil.which, NAMES)))
        browser = playwright.chromium.launch(executable_path=program)
        for name, (width, height, scale) in SCREENS.items():
            page = browser.new_page(
                viewport={"width": width, "height": height},
                device_scale_factor=scale,
                service_workers="block",
            )
            page.goto(site.url, wait_until="networkidle")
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
