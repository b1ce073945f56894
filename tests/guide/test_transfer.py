import shutil
from io import BytesIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from PIL import ExifTags, Image

from species import releases
from species.membership import merge_species
from species.models import Recording, ReferencePhoto, RetiredCode, Species, SpeciesSet
from tests.factories import make_photo, make_recording, make_species

pytestmark = pytest.mark.django_db


@pytest.fixture
def exported(tmp_path):
    """A small guide's folder. The site that made it is emptied, to stand for another."""
    robin = make_species("eurrob1", description="Red-breasted.")
    make_species("gretit1")
    merge_species(make_species("old"), robin)
    garden = SpeciesSet.objects.offer("garden", "Garden", ["gretit1"])
    garden.species.set([robin])
    make_photo(robin, is_lead=True, box=[1, 2, 3, 4], photographer="Someone")
    make_photo(robin, status="rejected")
    make_recording(robin)
    call_command("export_guide", tmp_path / "guide", with_media=True)
    for model in (Species, SpeciesSet, RetiredCode):
        model.objects.all().delete()
    return tmp_path / "guide"


def test_a_guide_arrives_whole_and_only_once(exported):
    ours = make_species("ours")
    call_command("import_guide", shutil.make_archive(exported, "tar", exported.parent, "guide"))
    robin = Species.objects.get(code="eurrob1")
    assert robin.description == "Red-breasted."
    assert Species.objects.by_code(["old", "ours"]) == {"old": robin, "ours": ours}
    assert releases.active_release().id != releases.starter_release().id

    call_command("import_guide", exported, only=True)
    assert Species.objects.count() == 2
    assert SpeciesSet.objects.get(slug="garden").species.get() == robin
    photo = ReferencePhoto.objects.get()
    assert (photo.is_lead, photo.box, photo.credit) == (True, [1, 2, 3, 4], "Someone")
    assert photo.open_photo().width == 96
    assert Recording.objects.get().species == robin


@pytest.mark.parametrize("file", ["sets/sets.json", "release/classifier.npz"])
def test_a_damaged_guide_changes_nothing(exported, file):
    (exported / file).write_text("[{")
    with pytest.raises(CommandError, match="damaged"):
        call_command("import_guide", exported)
    assert not Species.objects.exists()
    assert releases.active_release().id == releases.starter_release().id


def test_photos_stay_at_home_unless_asked_for(tmp_path):
    content = make_photo().image.read()
    call_command("export_guide", tmp_path)
    assert (tmp_path / "species/species.json").is_file()
    assert all(path.read_bytes() != content for path in filter(Path.is_file, tmp_path.rglob("*")))


def test_a_photo_travels_without_its_place_and_is_still_the_same_photo(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (42, 24, 36)}
    exif[ExifTags.Base.Orientation] = 6
    Image.new("RGB", (96, 64)).save(file := BytesIO(), "JPEG", exif=exif)
    digest = make_photo(make_species(), file.getvalue()).digest

    call_command("export_guide", tmp_path / "guide", with_media=True)

    (copy,) = (path for path in (tmp_path / "guide/media").iterdir() if path.suffix != ".json")
    with Image.open(copy) as image:
        assert (dict(image.getexif()), image.size) == ({}, (64, 96))
    ReferencePhoto.objects.all().delete()
    call_command("import_guide", tmp_path / "guide")
    assert ReferencePhoto.objects.get().digest == digest


def test_a_damaged_photo_is_named(tmp_path):
    photo = make_photo()
    Path(photo.image.path).write_text("Not a photo.")
    with pytest.raises(CommandError, match=f"Photo {photo.pk} of"):
        call_command("export_guide", tmp_path / "guide", with_media=True)


def test_a_folder_in_use_is_neither_overwritten_nor_taken_for_a_guide(tmp_path):
    (tmp_path / "notes.txt").write_text("Mine.")
    with pytest.raises(CommandError, match="in use"):
        call_command("export_guide", tmp_path)
    with pytest.raises(CommandError, match="not a guide"):
        call_command("import_guide", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
