"""Browsers that fail a test on any console error or any request to another host."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
    "desk": {"viewport": {"width": 1440, "height": 900}},
}

expect.set_options(timeout=60_000)


@pytest.fixture(params=SCREENS)
def screen(request):
    return SCREENS[request.param]


@pytest.fixture
def open_browser(new_page):
    """Opens a watched page. A test that provokes an error removes it from `page.problems`."""
    problems = []

    def opened(address, **options):
        def on_request(request):
            if urlsplit(request.url.removeprefix("blob:")).netloc != urlsplit(address).netloc:
                problems.append(f"asked another host: {request.url}")

        page = new_page(**{"base_url": address, "service_workers": "block"} | options)
        page.set_default_timeout(60_000)
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.context.on("request", on_request)
        page.problems = problems
        return page

    yield opened
    assert problems == []


@pytest.fixture
def visitor(site, open_browser, screen):
    """On the shared site, once at each width."""
    return open_browser(site.url, **screen)
