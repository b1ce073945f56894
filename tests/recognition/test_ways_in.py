"""The real recogniser, reached through the page, the API and the command alike."""

import json
import subprocess

import pytest
from django.test import Client
from PIL import Image, ImageOps

from ml_core.geometry import Box
from tests.plumbing.site import PROGRAM
from tests.recognition.camera import exif
from tests.recognition.photo_kinds import GREY_KINDS, KINDS, save

CARDINAL = "photos/cub-frames/images/017.Cardinal/Cardinal_0020_18664.avif"
BUNTING = "photos/cub-frames/images/014.Indigo_Bunting"
SAME_FIELDS = ("status", "verdict", "error", "width", "height", "date", "latitude", "box", "parts")


@pytest.fixture(scope="module")
def cardinal(shared_data):
    return Image.open(shared_data / CARDINAL).resize((700, 540))


@pytest.fixture
def ask(eager, send, upload, command, tmp_path):
    """Sends photos by all three ways, checks that they agree, and gives the answer."""

    def ask(*photos, **fields):
        from_api = upload(*photos, **fields).get()
        browser = Client()
        address = send(*photos, client=browser, to="/identify/", **fields).url
        from_page = browser.get(address).context["identification"]
        files = [tmp_path / f"{number}.jpg" for number in range(len(photos))]
        for file, photo in zip(files, photos, strict=True):
            file.write_bytes(photo)
        options = [f"--{name}={value}" for name, value in fields.items()]
        (from_command,) = command(*files, "--together", "--json", *options).reports
        for name in (*SAME_FIELDS, "results", "other_birds", "group", "thin_relatives"):
            assert from_api[name] == from_page[name] == from_command[name], name
        return from_api

    return ask


@pytest.fixture(scope="module")
def clean(cardinal, tmp_path_factory):
    """The answer for a plain JPEG, from the program itself, where no database can be reached."""
    file = tmp_path_factory.mktemp("clean") / "cardinal.jpg"
    file.write_bytes(save(cardinal))
    nowhere = ["env", f"DATABASE_URL=postgres://%2F{file.parent.name}/none"]
    done = subprocess.run([*nowhere, *PROGRAM, "identify", "--json", file], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_file_gets_the_answer_of_a_clean_jpeg(ask, cardinal, clean, kind):
    answer = ask(KINDS[kind](cardinal))
    assert (answer["width"], answer["height"], answer["verdict"]) == (700, 540, "confident")
    first, expected = answer["results"][0], clean["results"][0]
    assert first["code"] == expected["code"] == "norcar"
    assert first["probability"] == pytest.approx(expected["probability"], abs=0.05)
    assert Box(*answer["box"]).overlap(Box(*clean["box"])) > 0.85
    assert answer["parts"]["eye"] == pytest.approx(clean["parts"]["eye"], abs=10)


@pytest.mark.parametrize("kind", GREY_KINDS)
def test_a_grey_photo_still_shows_where_the_bird_is(ask, cardinal, clean, kind):
    answer = ask(GREY_KINDS[kind](cardinal))
    assert answer["parts"]["eye"] == pytest.approx(clean["parts"]["eye"], abs=10)


def test_a_small_bird_in_a_large_sideways_photo_is_named_with_its_date(ask, cardinal):
    scene = Image.new("RGB", (4032, 3024), (120, 140, 110))
    scene.paste(cardinal.resize((525, 405)), (2900, 700))
    tags = exif("2026:05:14 07:00:00", place=(41.84, -73.33), orientation=6)
    answer = ask(save(scene.rotate(90, expand=True), exif=tags))
    assert (answer["results"][0]["code"], answer["date"]) == ("norcar", "2026-05-14")
    assert Box(2900, 700, 525, 405).contains(answer["parts"]["eye"])


def test_a_click_chooses_between_two_birds(ask, cardinal, shared_data):
    bunting = Image.open(min((shared_data / BUNTING).iterdir()))
    scene = Image.new("RGB", (1400, 540))
    scene.paste(cardinal)
    scene.paste(ImageOps.fit(bunting, cardinal.size), (700, 0))
    first = ask(save(scene))
    ((x, y, width, height),) = first["other_birds"]
    second = ask(save(scene), eye=f"{x + width // 2},{y + height // 2}")
    assert {answer["results"][0]["code"] for answer in (first, second)} == {"norcar", "indbun"}


def test_no_bird_gives_way_to_a_click_or_to_another_photo_of_the_bird(ask, cardinal):
    nothing = save(Image.linear_gradient("L"))
    assert ask(nothing)["verdict"] == "no_bird"
    assert ask(nothing, eye="100,100")["verdict"] == "unsure"
    assert ask(nothing, save(cardinal))["results"][0]["code"] == "norcar"


@pytest.mark.parametrize("size", [(1, 1), (3000, 2)], ids=str)
def test_a_picture_of_any_shape_gets_an_answer(ask, size):
    sliver = save(Image.new("RGB", size, "teal"))
    assert ask(sliver, eye="0,0", tail="0,0")["status"] == "done"


def test_a_photo_cut_short_fails_alike(ask, cardinal):
    assert "cut short" in ask(save(cardinal)[:20_000])["error"]
