import pytest
from playwright.sync_api import expect

SHADED = """canvas => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height / 2)
    .data.filter((value, index) => index % 4 === 3 && value > 0).length"""


@pytest.fixture
def swallow(starter_db, live_server):
    return f"{live_server.url}/species/barn-swallow/"


def test_the_map_scrubs_plays_and_gives_a_clicked_place_s_year(page, swallow):
    page.goto(swallow)
    figure = page.locator("[data-animation]")
    label, shaded = figure.locator("[data-week-name]"), []
    for week, name in (("2", "January 15"), ("25", "July 8")):
        figure.get_by_label("Week of the year").fill(week)
        expect(label).to_contain_text(name)
        expect(figure.locator("canvas")).to_be_visible()
        shaded.append(figure.locator("canvas").evaluate(SHADED))
    assert shaded[1] > 10 * shaded[0] + 100

    figure.get_by_role("button", name="Play").click()
    expect(label).not_to_contain_text("July 8")
    figure.get_by_role("button", name="Pause").click()

    sheet = figure.locator(".map-sheet")
    side = sheet.bounding_box()["width"]
    sheet.click(position={"x": 0.45 * side, "y": 0.5 * side})
    expect(page.locator("[data-year-chart]")).to_contain_text("Summer visitor")


def test_without_javascript_a_week_and_a_place_can_still_be_chosen(new_page, swallow):
    page = new_page(java_script_enabled=False)
    page.goto(swallow)
    page.get_by_label("Week of the year").fill("25")
    page.locator("[data-animation]").get_by_role("button", name="Show").click()
    expect(page.locator("[data-week-name]")).to_contain_text("July 8")

    page.get_by_text("The range as a table").click()
    page.get_by_role("link", name="Connecticut").click()
    expect(page.locator("[data-year-chart]")).to_contain_text("Summer visitor")
