import shutil
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from species.guide.catalogue import load_part
from species.models import ReferencePhoto, Species
from tests.factories import picture_bytes


@pytest.fixture(autouse=True)
def catalogue(db, settings):
    load_part(settings.STARTER_DIR / "species")


def put(folder, name, content=None):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content or picture_bytes())


def run(*arguments):
    call_command("import_photos", *arguments, stdout=(output := StringIO()))
    return output.getvalue()


def test_importing_twice_changes_nothing_and_keeps_edits(tmp_path):
    put(tmp_path, "NOCA/a.jpg")
    put(tmp_path, "Gray Jay/b.png", picture_bytes(format="PNG"))
    assert run(tmp_path).startswith("2 added, 0 already here")
    ReferencePhoto.objects.update(sex="female")
    assert run(tmp_path).startswith("0 added, 2 already here")
    rows = ReferencePhoto.objects.values_list("species__code", "sex", "width", "height")
    assert sorted(rows) == [("gryjay", "female", 96, 64), ("norcar", "female", 96, 64)]


def test_the_species_folder_is_found_at_any_depth(tmp_path):
    put(tmp_path, "all/My birds/Ducks/Mallard/2026/a.jpg")
    put(tmp_path, "Blue Jay/juvenile/a.jpg")
    run(shutil.make_archive(tmp_path / "all", "zip", tmp_path / "all"))
    run(tmp_path / "Blue Jay")
    rows = ReferencePhoto.objects.values_list("species__code", "age")
    assert sorted(rows) == [("blujay", "juvenile"), ("mallar3", "")]


def test_sizes_are_of_the_upright_photo(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    put(tmp_path, "norcar/a.jpg", picture_bytes(exif=exif))
    run(tmp_path)
    assert ReferencePhoto.objects.values_list("width", "height").get() == (64, 96)


def test_unknown_species_are_counted_with_the_reason_and_can_be_added(tmp_path):
    for label in ("norcar", "European Robin", "Western Scrub-Jay", "Holiday", "Tyto alba"):
        put(tmp_path, f"{label}/a.jpg")
    report = run(tmp_path)
    assert "3 of unknown species" in report
    assert "European Robin is not in the guide; --add-species adds it" in report
    assert "could be California Scrub-Jay or Woodhouse's Scrub-Jay" in report
    assert "Took “Tyto alba” as American Barn Owl" in report
    assert "New species: European Robin" in run(tmp_path, "--add-species")
    assert Species.objects.get(code="eurrob1").photos.count() == 1
    assert Species.objects.count() == 554


def test_bad_files_fail_alone(tmp_path):
    put(tmp_path, "good.jpg")
    put(tmp_path, "text.jpg", b"not a photo")
    table = "file,species,link\ngood.jpg,norcar,javascript:x\ntext.jpg,norcar\ngone.jpg,norcar\n"
    (tmp_path / "labels.csv").write_text(table + "good.jpg,blujay\n")
    with pytest.raises(CommandError, match="the rest were imported"):
        call_command("import_photos", tmp_path, stdout=(output := StringIO()))
    for cause in ("text.jpg: ", "gone.jpg: No such file", "here as another species"):
        assert cause in output.getvalue()
    assert ReferencePhoto.objects.values_list("species__code", "link").get() == ("norcar", "")


def test_a_file_that_any_collection_tests_on_is_never_trained_on(tmp_path):
    content = picture_bytes()
    for name in ("one/norcar/a.jpg", "two/test/norcar/a.jpg"):
        put(tmp_path, name, content)
    for collection in ("one", "two", "one"):
        run(tmp_path / collection)
    assert ReferencePhoto.objects.count() == 1
    assert not ReferencePhoto.objects.for_training().exists()


def test_real_cub_frames_keep_their_labels(shared_data):
    assert run(shared_data / "photos/cub-frames").startswith("667 added, 0 already here, 33 of")
    photo = ReferencePhoto.objects.get(original__endswith="Albatross_0046_18")
    assert (photo.species.code, photo.split, photo.box) == ("bkfalb", "test", [60, 27, 325, 304])
    assert photo.parts_labelled
    assert photo.bird_box().contains(photo.parts["beak"])
    loose = ReferencePhoto.objects.filter(loose_label=True)
    assert set(loose.values_list("species__code", flat=True)) == {"magfri"}
