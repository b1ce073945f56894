"""The reading pages in a real browser, with and without JavaScript."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.checks import BOSTON_IN_MAY, assert_well_made, excuse

PAGES = {
    "/?set=backyard": "A field guide that shows why",
    "/?set=here": "Where are you birding?",
    f"/species/northern-cardinal/?{BOSTON_IN_MAY}": "Northern Cardinal",
    f"/species/kentucky-warbler/vs/canada-warbler/?{BOSTON_IN_MAY}": "Kentucky Warbler or Canada",
    "/compare/": "Compare two birds",
    "/look-alikes/": "Alike, but unrelated",
    "/how-it-works/": "How it works",
    "/search/?q=vireo": "birds for “vireo”",
    "/place/": "Where are you birding?",
    "/identify/": "What bird is this?",
    "/identifications/": "No photos yet",
}


@pytest.mark.parametrize("address", PAGES)
def test_page_is_well_made_under_a_strict_policy(visitor, address):
    response = visitor.goto(address)
    policy = response.headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    expect(visitor.get_by_role("heading", name=PAGES[address]).first).to_be_visible()
    assert_well_made(visitor)


def test_a_missing_page_offers_a_way_back(visitor):
    assert visitor.goto("/species/dodo/").status == 404
    assert_well_made(visitor)
    excuse(visitor, "404")
    visitor.get_by_role("link", name="Browse the guide").click()
    expect(visitor.locator("#count")).to_have_text("553 species")


def test_the_api_docs_draw_under_the_policy(site, open_browser):
    page = open_browser(site.url)
    page.goto("/api/docs/")
    expect(page.get_by_text("List or search species")).to_be_visible()


def test_search_suggests_as_you_type_and_forgives_spelling(visitor):
    visitor.goto("/compare/")
    field, first = visitor.get_by_label("Find a bird"), visitor.get_by_role("option").first
    for typed, name in (("coopers", "Cooper's Hawk"), ("NOCA", "Northern Cardinal")):
        field.fill(typed)
        expect(first).to_contain_text(name)
    assert_well_made(visitor)
    field.fill("zzzz")
    expect(first).to_contain_text("No bird of that name")
    field.fill("grey catbrid")
    field.press("Enter")
    expect(visitor.locator("h1")).to_have_text("Gray Catbird")


def test_an_arm_of_the_diagram_leads_to_the_comparison(visitor):
    visitor.goto("/species/kentucky-warbler/")
    expect(visitor.locator(".arm")).to_have_count(5)
    other = visitor.locator(".spoke-end").nth(1).inner_text()
    visitor.locator(".arm").nth(1).click()
    expect(visitor.locator("h1")).to_have_text(f"Kentucky Warbler or {other}?")
    visitor.get_by_role("link", name="Swap").click()
    expect(visitor.locator("h1")).to_have_text(f"{other} or Kentucky Warbler?")


def test_any_two_birds_compare_with_marks_ringed_on_both_plates(visitor):
    visitor.goto("/compare/")
    visitor.get_by_label("One bird").fill("rwbl")
    visitor.get_by_role("option", name="Red-winged Blackbird").click()
    visitor.get_by_label("The other").fill("american cro")
    visitor.get_by_role("option", name="American Crow").click()
    expect(visitor.locator(".marks li").first).to_contain_text("Computed")
    expect(visitor.locator('.telling-apart .ring[data-mark="1"]')).to_have_count(2)


def test_the_guide_can_be_read_without_javascript(site, open_browser, screen):
    page = open_browser(site.url, java_script_enabled=False, **screen)
    page.goto("/?view=wheel")
    expect(page.locator(".birds li")).to_have_count(553)
    page.locator("[name=set]").select_option("here")
    page.locator("#controls button").click()
    page.get_by_role("link", name="Choose a place").last.click()
    page.get_by_label("Town").fill("key west")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("link", name="Key West, Florida").click()
    page.locator(".birds a", has_text="Brown Pelican").click()
    expect(page.locator(".year-bars")).to_be_visible()
    page.locator(".arm").first.click()
    expect(page.locator("h1")).to_have_text(re.compile("^Brown Pelican or"))
    page.get_by_label("Find a bird").fill("blue jay")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text(re.compile("blue jay", re.IGNORECASE))
