"""The wheel and the list in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.checks import BOSTON_IN_MAY, assert_well_made
from tests.pages.conftest import SCREENS

# Keeps the labels of the latest frame, since a canvas has no text to read back.
RECORD_LABELS = """
const pen = CanvasRenderingContext2D.prototype, { reset, fillText } = pen;
window.frames_ = [];
pen.reset = function () { frames_.push([]); reset.call(this); };
pen.fillText = function (...values) {
    frames_.at(-1).push(values[0]);
    fillText.apply(this, values);
};
"""


def open_wheel(page, query=""):
    page.add_init_script(RECORD_LABELS)
    page.goto(f"/?view=wheel&{query}")
    expect(page.locator(".hub-caption")).not_to_be_empty()
    return page.get_by_role("slider")


def labels(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate("frames_.at(-1)")


def rim_point(page):
    """On the selected species' name."""
    box = page.get_by_role("slider").bounding_box()
    style = "name => parseFloat(document.querySelector('.wheel').style.getPropertyValue(name))"
    rim = page.evaluate(style, "--hub-x") + page.evaluate(style, "--hub-radius") / 0.63
    return box["x"] + rim + 30, box["y"] + box["height"] / 2


def test_a_phone_shows_the_list_upright_and_the_wheel_sideways(site, open_browser):
    page = open_browser(site.url, **SCREENS["phone"])
    page.goto("/")
    expect(page.locator(".birds li").first).to_be_visible()
    expect(page.get_by_role("slider")).to_be_hidden()
    page.set_viewport_size({"width": 844, "height": 390})
    expect(page.locator(".hub-name")).to_have_text("Northern Cardinal")
    expect(page.locator(".birds li").first).to_be_hidden()


def test_the_centre_shows_the_bird_and_its_look_alikes_are_starred(site, open_browser):
    page = open_browser(site.url, **SCREENS["desk"])
    wheel = open_wheel(page, "bird=mallar3")
    expect(wheel).to_have_attribute("aria-valuemax", "553")
    for name in ("Mallard", "Anseriformes", "Anatidae", "Anatinae", "GenusAnas"):
        expect(page.locator(".hub")).to_contain_text(name)
    drawn = labels(page)
    assert "Mallard" in drawn
    assert sum(label.startswith("★") for label in drawn) == 5


def test_keys_scrolling_and_dragging_turn_the_wheel(visitor):
    wheel = open_wheel(visitor, "order=name")
    assert_well_made(visitor)
    expect(wheel).to_have_attribute("aria-valuenow", "1")
    visitor.keyboard.press("ArrowUp")
    expect(wheel).to_have_attribute("aria-valuenow", "553")
    wheel.press("PageDown")
    expect(wheel).to_have_attribute("aria-valuenow", "10")

    x, y = rim_point(visitor)
    visitor.mouse.move(x, y)
    visitor.mouse.wheel(0, 120)
    expect(wheel).to_have_attribute("aria-valuenow", "13")

    visitor.emulate_media(reduced_motion="reduce")  # or the wheel would fly on after the drag
    visitor.mouse.down()
    visitor.mouse.move(x, y - 60, steps=3)
    visitor.mouse.up()
    expect(wheel).to_have_attribute("aria-valuenow", "15")
    name = wheel.get_attribute("aria-valuetext")
    visitor.mouse.click(x, y)
    expect(visitor.locator("h1")).to_have_text(name)


def test_a_finger_turns_the_wheel(site, open_browser):
    page = open_browser(site.url, reduced_motion="reduce", **SCREENS["phone"])
    wheel = open_wheel(page, "order=name")
    x, y = rim_point(page)
    touch = page.context.new_cdp_session(page)
    for kind, lift in (("touchStart", 0), ("touchMove", 30), ("touchMove", 60)):
        touch.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - lift}]}
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(wheel).to_have_attribute("aria-valuenow", "3")


@pytest.mark.parametrize(("motion", "cycles"), [("no-preference", True), ("reduce", False)])
def test_pictures_cycle_unless_motion_is_reduced(site, open_browser, motion, cycles):
    page = open_browser(site.url, reduced_motion=motion, **SCREENS["desk"])
    page.clock.install()
    open_wheel(page, "bird=norcar")
    page.evaluate("""() => {
        window.changes = 0;
        const picture = document.querySelector(".hub img");
        new MutationObserver(() => changes++).observe(picture, { attributes: true });
    }""")
    page.clock.fast_forward(5000)
    assert (page.evaluate("changes") > 0) == cycles


def test_the_address_holds_the_state(visitor):
    wheel = open_wheel(visitor, "bird=blujay")
    visitor.get_by_label("Order by").select_option("name")
    expect(visitor).to_have_url(re.compile("order=name"))
    expect(wheel).to_have_attribute("aria-valuetext", "Blue Jay")
    wheel.press("Home")
    expect(visitor).to_have_url(re.compile("bird=abetow|bird=acafly"))
    first = wheel.get_attribute("aria-valuetext")
    visitor.reload()
    expect(wheel).to_have_attribute("aria-valuetext", first)

    visitor.get_by_role("link", name="List").click()
    expect(visitor.locator(".birds li").first).to_contain_text(first)
    visitor.go_back()
    visitor.go_back()
    expect(visitor.get_by_label("Order by")).to_have_value("life")
    expect(wheel).to_have_attribute("aria-valuetext", "Blue Jay")


def test_here_and_now_marks_the_birds_on_the_move(visitor):
    open_wheel(visitor, f"set=here&bird=bkpwar&{BOSTON_IN_MAY}")
    assert "⇄ Blackpoll Warbler" in labels(visitor)
    visitor.get_by_role("link", name="List").click()
    expect(visitor.get_by_role("link", name="Blackpoll Warbler")).to_contain_text("Migrating")
    visitor.get_by_label("Date").fill("2026-01-15")
    expect(visitor.get_by_role("link", name="Blackpoll Warbler")).to_have_count(0)
    expect(visitor.get_by_role("link", name="Dark-eyed Junco")).to_be_visible()


def test_the_home_page_is_under_300_kb_before_pictures(site, open_browser):
    page = open_browser(site.url, **SCREENS["desk"])
    open_wheel(page)
    loaded = page.evaluate("""performance.getEntries()
        .filter(entry => entry.decodedBodySize && entry.initiatorType !== "img")
        .map(entry => entry.decodedBodySize)""")
    assert 100_000 < sum(loaded) < 300_000
