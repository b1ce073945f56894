"""Choosing a place in a real browser."""

import re

from playwright.sync_api import expect

from tests.pages.checks import BOSTON_IN_MAY


def click_sheet(sheet, across, down):
    box = sheet.bounding_box()
    sheet.click(position={"x": box["width"] * across, "y": box["height"] * down})


def test_a_town_is_chosen_by_name_and_remembered(visitor):
    visitor.goto("/species/barn-swallow/")
    visitor.get_by_role("link", name="Choose a place").click()
    visitor.get_by_label("Town").fill("portland me")
    visitor.get_by_role("option", name="Portland, Maine").click()
    expect(visitor).to_have_url(re.compile(r"barn-swallow/\?lat=43.66&lon=-70.26#season"))
    expect(visitor.locator(".year-bars")).to_be_visible()
    visitor.goto("/species/blue-jay/")
    visitor.get_by_role("link", name="Portland, Maine").click()
    visitor.get_by_role("link", name="Forget it").click()
    expect(visitor.get_by_role("link", name="Choose a place")).to_be_visible()


def test_a_place_is_chosen_on_the_map(visitor):
    visitor.goto("/place/")
    click_sheet(visitor.get_by_role("application"), 0.52, 0.58)
    expect(visitor).to_have_url(re.compile(r"set=here&lat=[34]\d\.\d+&lon=-(9|10)\d\."))
    expect(visitor.locator("#count")).to_have_text(re.compile(r"^\d\d+ species"))


def test_the_location_is_used_when_asked_and_only_roughly(visitor):
    visitor.goto("/place/")
    visitor.context.grant_permissions([])
    visitor.get_by_role("button", name="Use my location").click()
    expect(visitor.get_by_role("alert")).to_contain_text("not allowed")
    visitor.context.grant_permissions(["geolocation"])
    visitor.context.set_geolocation({"latitude": 32.221743, "longitude": -110.926479})
    with visitor.expect_request("**/place/set/*") as sent:
        visitor.get_by_role("button", name="Use my location").click()
    assert sent.value.url.endswith("lat=32.22&lon=-110.93")
    expect(visitor.get_by_role("link", name="Tucson, Arizona")).to_be_visible()


def test_a_click_on_a_range_map_moves_the_comparison_there(visitor):
    visitor.goto(f"/species/blue-jay/vs/stellers-jay/?{BOSTON_IN_MAY}")
    likelier = visitor.locator("[data-region=likelier]")
    expect(likelier).to_contain_text("Expect the Blue Jay")
    click_sheet(visitor.locator(".map-sheet").first, 0.02, 0.98)
    expect(likelier).not_to_contain_text("Expect the Blue Jay")
    expect(visitor).not_to_have_url(re.compile("lat=42.36"))
