"""Identifying in a real browser, with the real recogniser, on photos made from the plates."""

import re
from io import BytesIO

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from tests.pages.checks import assert_well_made, excuse
from tests.recognition.photo_kinds import save

SIZE = (1600, 1000)

HAND_OVER = """([kind, content]) => {
    const data = new DataTransfer();
    data.items.add(new File([Uint8Array.from(content)], "bird.jpg"));
    const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
    document.body.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, options));
}"""


def scene(site, *codes, in_boston=False):
    """A JPEG with these species side by side, and where each one's parts are in it."""
    canvas, parts = Image.new("RGB", SIZE, (176, 190, 160)), []
    for index, code in enumerate(codes):
        plate = site.http.get(f"/api/v1/species/{code}/").json()["plates"][0]
        bird = Image.open(BytesIO(site.http.get(plate["url"]).content))
        bird = bird.resize((bird.width * 3 // 2, bird.height * 3 // 2))
        left, top = 100 + 800 * index, 200
        canvas.paste(bird, (left, top), bird)
        parts.append({p: (left + 1.5 * x, top + 1.5 * y) for p, (x, y) in plate["parts"].items()})
    exif = Image.Exif()
    if in_boston:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2026:05:14 07:30:00"
        exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (42, 21, 36), 3: "W", 4: (71, 3, 36)})
    encoded = BytesIO()
    canvas.save(encoded, "JPEG", quality=92, exif=exif)
    return encoded.getvalue(), parts


def choose(page, content):
    page.goto("/identify/")
    page.evaluate("window.neverReloaded = true")
    file = {"name": "bird.jpg", "mimeType": "image/jpeg", "buffer": content}
    page.get_by_label("Choose a photo").set_input_files(file)


def stored(page):
    """The identification as the server has it, once the page has caught up."""
    expect(page.locator("#identification")).not_to_have_attribute("aria-busy", "true")
    return page.request.get(page.locator("#identification").get_attribute("data-api")).json()


def click_photo(page, point):
    page.get_by_role("application", name="The photo").scroll_into_view_if_needed()
    x, y = page.locator("[data-viewer=scene]").evaluate(
        """(scene, [x, y]) => {
            const point = new DOMPoint(x, y).matrixTransform(scene.getScreenCTM());
            return [point.x, point.y];
        }""",
        point,
    )
    page.mouse.click(x, y)


def test_a_chosen_photo_is_named_with_its_own_place_and_date(site, visitor):
    photo, (parts,) = scene(site, "norcar", in_boston=True)
    choose(visitor, photo)
    expect(visitor.locator(".verdict h1")).to_have_text("Northern Cardinal")
    expect(visitor).to_have_url(re.compile("/identifications/"))
    expect(visitor.locator(".candidates li").first).to_contain_text(re.compile(r"ikely, >?\d+%"))
    box = visitor.locator(".bird-box").evaluate("rect => [rect.getBBox().x, rect.getBBox().width]")
    assert box[0] < parts["eye"][0] < box[0] + box[1] < SIZE[0] / 2
    expect(visitor.locator("#choose-place")).to_contain_text("Boston, Massachusetts")
    expect(visitor.get_by_label("Date")).to_have_value("2026-05-14")
    assert_well_made(visitor)

    visitor.get_by_role("switch", name="Ignore place").click()
    expect(visitor.get_by_role("switch", name="Ignore place")).to_be_checked()
    assert not stored(visitor)["place_used"]
    visitor.get_by_role("switch", name="Ignore place").click()
    expect(visitor.get_by_role("switch", name="Ignore place")).not_to_be_checked()

    visitor.get_by_label("Date").fill("2026-01-02")
    expect(visitor.locator(".where-and-when")).to_contain_text("on January 2")
    visitor.locator("#choose-place").click()
    assert_well_made(visitor)
    visitor.get_by_label("Town").fill("fairbanks")
    visitor.get_by_role("option", name="Fairbanks, Alaska").click()
    expect(visitor.locator('[data-candidate="norcar"]')).to_contain_text("Rare here")

    visitor.get_by_role("button", name="Wheel").click()
    expect(visitor.locator(".hub-name")).to_have_text(stored(visitor)["results"][0]["common_name"])
    assert visitor.evaluate("window.neverReloaded")


def test_the_top_two_have_their_marks_drawn_on_the_photo(site, visitor):
    photo, (parts,) = scene(site, "kenwar")
    choose(visitor, photo)
    expect(visitor.locator(".top-two .side").first).to_contain_text("Kentucky Warbler")
    ring = visitor.locator(".your-bird .ring > g").first.get_attribute("transform")
    x, y = map(float, re.match(r"translate\((\S+) (\S+)\)", ring).groups())
    assert parts["beak"][0] - 50 < x < parts["tail"][0] + 50
    assert parts["crown"][1] - 50 < y < 800
    expect(visitor.locator("#choose-place")).to_have_text("Add a place")
    expect(visitor.get_by_label("Date")).to_be_empty()


def test_clicks_choose_the_bird_whatever_the_zoom_and_rotation(site, visitor):
    photo, (jay, cardinal) = scene(site, "blujay", "norcar")
    choose(visitor, photo)
    verdict = visitor.locator(".verdict h1")
    expect(verdict).to_contain_text(re.compile("Blue Jay|Northern Cardinal"))
    other = "Northern Cardinal" if "Jay" in verdict.inner_text() else "Blue Jay"
    visitor.get_by_role("button", name="Name bird 2").click()
    expect(verdict).to_contain_text(other)
    click_photo(visitor, (cardinal if other == "Blue Jay" else jay)["back"])
    expect(verdict).not_to_contain_text(other)
    assert stored(visitor)["tail"] is None
    visitor.get_by_role("button", name="Undo").click()
    expect(verdict).to_contain_text(other)
    visitor.get_by_role("button", name="Undo").click()
    expect(verdict).not_to_contain_text(other)

    visitor.get_by_role("button", name="Rotate").click()
    click_photo(visitor, cardinal["eye"])
    assert stored(visitor)["eye"] == pytest.approx(cardinal["eye"], abs=8)
    expect(verdict).to_contain_text("Northern Cardinal")
    visitor.get_by_role("button", name="Zoom in").click()
    click_photo(visitor, cardinal["tail"])
    assert stored(visitor)["tail"] == pytest.approx(cardinal["tail"], abs=8)
    visitor.get_by_role("button", name="Zoom out").click()
    click_photo(visitor, jay["eye"])
    expect(verdict).to_contain_text("Blue Jay")

    frame = visitor.get_by_role("application", name="The photo")
    frame.press("Backspace")
    expect(verdict).to_contain_text("Northern Cardinal")
    for key in "rrr":
        frame.press(key)
    frame.press("Enter")
    before = stored(visitor)["eye"]
    frame.press("Shift+ArrowRight")
    frame.press("Enter")
    after = stored(visitor)["tail"]
    assert after[0] > before[0]
    assert after[1] == before[1]


def test_an_answer_is_confirmed_corrected_shared_found_and_deleted(site, visitor, open_browser):
    visitor.goto("/identify/")
    visitor.get_by_role("button", name="Try the Blue Jay").click()
    visitor.get_by_role("button", name="(Blue Jay)").click()
    expect(visitor.locator(".verdict")).to_contain_text("You identified it as")
    visitor.get_by_label("It is really a").fill("stellers jay")
    visitor.get_by_role("option", name="Steller's Jay").click()
    expect(visitor.locator(".verdict h1")).to_have_text("Steller's Jay")
    visitor.get_by_label("License").select_option("CC BY 4.0")
    visitor.get_by_role("button", name="Save").click()
    expect(visitor.get_by_text("needs a name to credit")).to_be_in_viewport()
    excuse(visitor, "400")
    visitor.get_by_label("Credit to").fill("<b>A birder</b>")
    visitor.get_by_role("button", name="Save").click()
    expect(visitor.get_by_text("Offered to the guide")).to_be_visible()

    address = visitor.url
    friend = open_browser(site.url)
    friend.goto(address)
    expect(friend.locator(".verdict h1")).to_have_text("Steller's Jay")
    expect(friend.locator("main form")).to_have_count(0)

    visitor.get_by_role("link", name="Your photos").click()
    expect(visitor.locator(".your-photos li")).to_contain_text("Steller's Jay")
    assert_well_made(visitor)
    visitor.get_by_role("button", name="Delete").click()
    visitor.get_by_role("button", name="Delete for good").click()
    expect(visitor.locator("h1")).to_have_text("No photos yet")
    assert site.http.get(address).status_code == 404


def test_a_photo_is_dropped_pasted_or_taken(site, visitor):
    photo, _ = scene(site, "blujay")
    for kind in ("drop", "paste"):
        visitor.goto("/identify/")
        visitor.evaluate(HAND_OVER, [kind, list(photo)])
        expect(visitor.locator(".verdict h1")).to_contain_text("Blue Jay")
    visitor.go_back()
    expect(visitor.locator("h1")).to_have_text("What bird is this?")
    if visitor.get_by_text("Take a photo").is_visible():
        file = {"name": "image.jpg", "mimeType": "image/jpeg", "buffer": photo}
        visitor.get_by_label("Take a photo").set_input_files(file)
        expect(visitor.locator(".verdict h1")).to_contain_text("Blue Jay")


def test_a_bad_file_a_lost_connection_and_an_empty_scene_each_get_a_plain_answer(site, visitor):
    choose(visitor, b"not a picture")
    expect(visitor.locator("[data-region=errors] [role=alert]")).to_be_visible()
    excuse(visitor, "400")
    file = {"name": "lawn.jpg", "mimeType": "image/jpeg", "buffer": scene(site)[0]}
    visitor.context.set_offline(True)
    visitor.get_by_label("Choose a photo").set_input_files(file)
    expect(visitor.get_by_text("The site cannot be reached")).to_be_visible()
    excuse(visitor, "ERR_INTERNET_DISCONNECTED")
    visitor.context.set_offline(False)
    visitor.get_by_label("Choose a photo").set_input_files(file)
    expect(visitor.locator(".verdict h1")).to_have_text("We see no bird here")


def test_a_photo_that_the_browser_cannot_show_gets_the_sites_picture(site, open_browser):
    page = open_browser(site.url)
    with page.expect_response("**/picture.jpg") as picture:
        choose(page, save(Image.open(BytesIO(scene(site, "norcar")[0])), "TIFF"))
    assert Image.open(BytesIO(picture.value.body())).size == SIZE
    expect(page.locator(".verdict h1")).to_have_text("Northern Cardinal")


def test_a_photo_is_identified_without_javascript(site, open_browser):
    page = open_browser(site.url, java_script_enabled=False)
    page.goto("/identify/")
    file = {"name": "bird.jpg", "mimeType": "image/jpeg", "buffer": scene(site, "norcar")[0]}
    page.get_by_label("Choose a photo").set_input_files(file)
    page.get_by_role("button", name="Identify").click()
    expect(page.locator(".verdict h1")).to_have_text("Northern Cardinal")
