"""Installing the site, and opening it with no connection."""

from playwright.sync_api import expect

from tests.pages.checks import assert_well_made
from tests.plumbing.site import wait_until


def is_kept(page, address):
    return page.evaluate(
        "address => caches.match(address, { ignoreVary: true }).then(Boolean)", address
    )


def test_the_list_and_visited_pages_open_offline(site, open_browser, screen):
    page = open_browser(site.url, service_workers="allow", **screen)
    page.goto("/species/blue-jay/")
    plate = page.locator(".frames img").first.get_attribute("src")
    wait_until(lambda: is_kept(page, "/species/blue-jay/") and is_kept(page, plate))
    width = page.locator(".frames img").first.evaluate("plate => plate.naturalWidth")
    page.goto("/identifications/")
    page.goto("/species/barn-swallow/")
    wait_until(lambda: is_kept(page, "/species/barn-swallow/"))
    assert not is_kept(page, "/identifications/")
    assert page.problems == []

    page.context.set_offline(True)
    page.goto("/?view=list")
    expect(page.locator(".birds li")).to_have_count(553)
    page.locator(".birds a", has_text="Blue Jay").click()
    expect(page.locator("h1")).to_have_text("Blue Jay")
    expect(page.locator(".frames img").first).to_have_js_property("naturalWidth", width)
    page.goto("/species/barn-swallow/")
    expect(page.locator("h1")).to_have_text("Barn Swallow")
    page.goto("/species/american-robin/")
    expect(page.locator("h1")).to_have_text("You are offline")
    assert_well_made(page)
    page.problems[:] = [problem for problem in page.problems if "net::ERR_" not in problem]


def test_forgetting_the_place_drops_the_pages_that_name_it(site, open_browser):
    page = open_browser(site.url, service_workers="allow")
    address = "/species/blue-jay/?lat=42.44&lon=-76.5"
    page.goto("/place/set/?lat=42.44&lon=-76.5&next=/species/blue-jay/")
    wait_until(lambda: is_kept(page, address))
    page.goto("/place/")
    page.get_by_role("link", name="Forget it").click()
    expect(page.locator(".empty")).to_be_visible()
    wait_until(lambda: not is_kept(page, address))


def test_chromium_finds_the_site_installable(site, open_browser):
    page = open_browser(site.url, service_workers="allow")
    page.goto("/offline/")
    chromium = page.context.new_cdp_session(page)
    manifest = chromium.send("Page.getAppManifest")
    assert manifest["errors"] == []
    assert manifest["manifest"]["display"] == "kStandalone"
    for icon in manifest["manifest"]["icons"]:
        assert site.http.get(icon["url"]).headers["content-type"] == "image/png"
    errors = chromium.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
