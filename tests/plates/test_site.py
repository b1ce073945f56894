"""Plates on a site: serving, moving and rebuilding them."""

import json
from io import StringIO

import numpy as np
import pytest
from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from PIL import Image

from fieldmarks.models.plates import Plate
from fieldmarks.plates.guide import export_part, load_part
from fieldmarks.plates.rebuild import is_out_of_date, rebuild_plates
from fieldmarks.plates.reviews import read_reviews
from fieldmarks.plates.specimens import specimens_of
from fieldmarks.plates.store import attach_picture, picture_of, replace_plates
from fieldmarks.plates.studio import Studio, painter_file
from ml_core.colours import colour_word
from species.records import read_records
from tests.factories import make_photo, make_species, picture_bytes

CARDINAL, INDIGO_BUNTING = 17, 14


def make_plate(species, content=None, **fields):
    defaults = {"kind": "composite", "width": 96, "height": 64, "parts": {"eye": [9.0, 8.0]}}
    plate = Plate(species=species, **defaults | fields)
    attach_picture(plate, content or picture_bytes(format="WEBP")).save()
    return plate


def add_photos(species, labelled, **fields):
    for each in labelled:
        photo = make_photo(species, each.path.read_bytes(), **fields)
        photo.set_box(each.box)
        photo.set_parts(each.parts)
        photo.save()


@pytest.fixture
def studio(painter):
    studio = Studio()
    studio.painter = painter
    return studio


def test_a_plate_is_served_for_good(db, client):
    plate = make_plate(make_species())
    response = client.get(plate.get_absolute_url())
    assert response.getvalue() == picture_of(plate)
    assert response["Content-Type"] == "image/webp"
    assert "immutable" in response["Cache-Control"]
    assert client.get(f"/plates/{'0' * 64}.webp").status_code == 404


def test_a_picture_is_deleted_with_the_last_plate_to_use_it(db, django_capture_on_commit_callbacks):
    content = picture_bytes(format="WEBP")
    first, second = (make_plate(make_species(), content) for _ in range(2))
    for plate, remains in ((first, True), (second, False)):
        with django_capture_on_commit_callbacks(execute=True):
            replace_plates([plate.species_id], [])
        assert default_storage.exists(plate.image.name) is remains


def test_plates_survive_export_and_loading_twice(db, tmp_path):
    model = make_plate(make_species("aaa"), plumage="Male", colours={"eye": "#102030"})
    make_plate(make_species("bbb"), kind="sketch", shape_from=model.species, photo_count=2)
    columns = [field.name for field in Plate._meta.fields if field.name != "id"]
    before = list(Plate.objects.values(*columns))
    export_part(tmp_path)
    Plate.objects.all().delete()
    default_storage.delete(model.image.name)

    load_part(tmp_path)
    load_part(tmp_path)

    assert list(Plate.objects.values(*columns)) == before
    assert picture_of(Plate.objects.first()) == (tmp_path / "aaa-0.webp").read_bytes()


def test_a_guide_replaces_only_the_plates_that_it_betters(db, tmp_path):
    rich, poor, removed = (make_species() for _ in range(3))
    for species in (rich, poor, removed):
        make_plate(species, photos_seen=30)
    export_part(tmp_path)
    removed.delete()
    rich.plates.update(painted_here=True, photos_seen=80)
    poor.plates.update(painted_here=True, kind="sketch", photos_seen=80)

    load_part(tmp_path)

    assert rich.plates.get().painted_here
    assert poor.plates.get().kind == "composite"


@pytest.mark.parametrize(
    ("kind", "painted_here", "seen", "now", "expected"),
    [
        ("composite", False, 30, 0, False),
        ("composite", False, 30, 12, False),
        ("composite", False, 30, 50, True),
        ("composite", True, 30, 31, False),
        ("composite", True, 30, 30, True),
        ("composite", True, 30, 29, True),
        ("sketch", False, 2, 1, False),
        ("sketch", False, 2, 3, True),
        ("sketch", False, 6, 4, True),
        ("outline", False, 0, 1, True),
    ],
)
def test_which_plates_are_out_of_date(kind, painted_here, seen, now, expected):
    plate = Plate(kind=kind, painted_here=painted_here, photos_seen=seen, photos_digest="old")
    assert is_out_of_date(plate, now, "new") is expected
    assert not is_out_of_date(plate, now, "old")


def test_only_accepted_training_photos_count_and_each_exposure_once(db):
    species, parts = make_species(), {"eye": [1, 1]}
    make_photo(species, parts=parts, split="test")
    make_photo(species, parts=parts, status="held")
    make_photo(species)
    make_photo(species, parts=parts, original="one", box=[0, 0, 9, 9])
    larger = make_photo(species, parts=parts, original="one", box=[0, 0, 50, 50])
    assert [each.key for each in specimens_of(species)] == [larger.digest]


def test_species_get_composites_sketches_or_outlines_and_follow_their_photos(db, cub, studio):
    cardinal = make_species("norcar", scientific_name="Cardinalis cardinalis")
    bunting, unseen = make_species("indbun"), make_species("pyrrhu")
    add_photos(cardinal, cub(CARDINAL), sex="male")
    add_photos(bunting, cub(INDIGO_BUNTING)[:3])
    add_photos(unseen, cub(INDIGO_BUNTING)[3:4])
    default_storage.delete(unseen.photos.get().image.name)

    made = rebuild_plates(studio=studio)

    assert made["sketch"] == made["outline"] == 1
    first = cardinal.plates.first()
    assert (first.kind, first.plumage) == ("composite", "Male")
    assert colour_word(first.colours["breast"]) == "red"
    assert colour_word(bunting.plates.get().colours["breast"]) == "blue"
    assert unseen.plates.get().shape_from == cardinal
    assert not rebuild_plates(studio=studio)

    bunting.photos.update(status="rejected")
    assert rebuild_plates(studio=studio) == {"outline": 1}
    assert cardinal.plates.first() == first


def test_a_plate_that_is_not_recognised_falls_back_or_leaves_the_starters(db, cub, studio):
    cardinal = make_species("norcar")
    load_part(settings.STARTER_DIR / "plates")
    starters = list(cardinal.plates.values_list("digest", flat=True))
    mallard, loon = make_species("mallar3"), make_species("comloo")
    add_photos(mallard, cub(INDIGO_BUNTING)[:6])
    add_photos(loon, cub(INDIGO_BUNTING)[6:12])
    kept = make_plate(loon, photos_seen=4)

    assert rebuild_plates(studio=studio) == {"outline": 1}

    assert mallard.plates.get().kind == "outline"
    assert loon.plates.get() == kept
    assert list(cardinal.plates.values_list("digest", flat=True)) == starters
    assert not rebuild_plates(studio=studio)


def test_contact_sheets_and_unknown_codes(db, tmp_path):
    make_plate(make_species("aaa"))
    call_command("plate_sheets", tmp_path, stdout=StringIO())
    assert np.asarray(Image.open(tmp_path / "sheet-01.jpg"))[:200, :200].std() > 20
    with pytest.raises(CommandError, match="nosuch"):
        call_command("paint_plates", "nosuch")


def test_the_starter_has_a_plate_of_every_species_within_its_size():
    folder = settings.STARTER_DIR / "plates"
    rows = json.loads((folder / "plates.json").read_bytes())
    codes = {record.code for record in read_records(settings.STARTER_DIR / "species")}
    assert {row["species"] for row in rows} == codes
    assert {row["file"] for row in rows} == {path.name for path in folder.glob("*.webp")}
    assert all(row["photo_count"] >= 4 for row in rows if row["kind"] == "composite")
    assert sum(path.stat().st_size for path in folder.iterdir()) < 10_000_000
    assert read_reviews(painter_file("reviews.csv")).keys() <= codes
