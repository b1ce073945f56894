"""A curator's work, in Chromium."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from ml_core.datasets import read_dataset
from species import releases
from species.models import ReferencePhoto, SpeciesSet
from tests.factories import make_photo, make_species, picture_bytes

PATIENCE = 15 * 60 * 1000  # Only there to end a test that hangs.


@pytest.fixture
def desk(page, live_server, request):
    """A page at the admin's home, signed in as a curator. It must log no error."""
    if "starter_db" in request.fixturenames:
        request.getfixturevalue("starter_db")
    session = request.getfixturevalue("curator").cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto(f"{live_server.url}/admin/")
    yield page
    assert not errors


def test_a_sets_species_are_chosen(desk, live_server):
    kept, added = make_species(), make_species(common_name="<b>Gray</b> Catbird")
    make_species()
    chosen = SpeciesSet.objects.offer("garden", "Garden", [kept.code])
    desk.goto(f"{live_server.url}/admin/species/speciesset/{chosen.pk}/change/")
    desk.get_by_role("option", name=added.common_name).dblclick()
    desk.get_by_role("button", name="Save", exact=True).click()
    expect(desk.locator(".messagelist")).to_contain_text("was changed")
    assert set(chosen.species.all()) == {kept, added}


def test_the_box_and_parts_are_dragged(desk, live_server):
    photo = make_photo(content=picture_bytes((400, 300)), box=[40, 30, 200, 150])
    desk.goto(f"{live_server.url}/admin/species/referencephoto/{photo.pk}/change/")
    frame = desk.locator(".part-editor image").bounding_box()

    def drag(name, x, y):
        desk.get_by_role("button", name=name).locator(".reach").hover()
        desk.mouse.down()
        scale = frame["width"] / 400
        desk.mouse.move(frame["x"] + x * scale, frame["y"] + y * scale, steps=3)
        desk.mouse.up()

    desk.get_by_role("checkbox", name="Eye").check()
    drag("eye", 300, 100)
    drag("Bottom right corner", 360, 270)
    desk.get_by_role("button", name="eye").press("Shift+ArrowDown")
    desk.get_by_role("button", name="Save", exact=True).click()
    expect(desk.locator(".messagelist")).to_contain_text("changed successfully")

    photo = ReferencePhoto.objects.get()
    assert photo.box == pytest.approx([40, 30, 320, 240], abs=1)
    assert photo.parts == {"eye": pytest.approx([300, 100 + 20 * 400 / frame["width"]], abs=1)}


def test_a_curator_teaches_the_site_a_species_and_a_visitor_gets_it_named(
    starter_db, desk, new_page, live_server, worker, jobs_worker, shared_data
):
    kingfishers = [
        photo
        for photo in read_dataset(shared_data / "photos/cub-crops")
        if photo.label == "081.Pied_Kingfisher"
    ]
    before = releases.active_release()

    desk.get_by_role("link", name="Add a species").click()
    desk.get_by_label("Search the eBird taxonomy").fill("pied kingfisher")
    desk.get_by_role("button", name="Search").click()
    desk.get_by_role("button", name="Add Pied Kingfisher").click()
    training = [photo.path for photo in kingfishers if photo.split == "train"]
    desk.get_by_label("Photos", exact=True).set_input_files(training[:12])
    desk.get_by_role("button", name="Upload").click()
    desk.get_by_role("link", name="Retrain").click()
    desk.get_by_role("button", name="Retrain now").click()
    expect(desk.locator("#job .badge")).to_have_text(re.compile("Done|Failed"), timeout=PATIENCE)
    expect(desk.locator("#job")).to_contain_text(re.compile(r"Release \S+ is active"))

    visitor = new_page()
    visitor.goto(f"{live_server.url}/identify/")
    unseen = next(photo.path for photo in kingfishers if photo.split == "test")
    visitor.locator("input[name=photo]").first.set_input_files(unseen)
    expect(visitor.locator(".verdict h1")).to_contain_text("Pied Kingfisher", timeout=PATIENCE)

    others = {one.code for one in before.learned_species}
    assert held_out_accuracy(releases.active_release(), others) >= (
        held_out_accuracy(before, others) - 0.005
    )


def held_out_accuracy(release, codes):
    photos = release.descriptors()
    judged = np.isin(photos.codes, list(codes)) & (photos.named_as != "")
    return (photos.named_as == photos.codes)[judged].mean()
