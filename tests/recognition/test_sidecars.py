import json
import shutil
import subprocess

import pytest
from PIL import Image

from recognition.shoot.shots import find_shots
from recognition.shoot.sidecars import sidecar_capture, write_sidecars
from tests.recognition.camera import xmp
from tests.recognition.photo_kinds import save

CARDINAL = "Northern Cardinal"


def listed(name, *words, container="Bag"):
    items = "".join(f"<rdf:li>{word}</rdf:li>" for word in words)
    return f"<{name}><rdf:{container}>{items}</rdf:{container}></{name}>"


def exiftool(path):
    if not shutil.which("exiftool"):
        pytest.skip("needs ExifTool")
    command = ["exiftool", "-json", "-struct", "-XMP:all", "-Warning", "-Error", path]
    (tags,) = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    del tags["SourceFile"]
    return tags


def tag(folder, keyword):
    return [problem for shot in find_shots([folder]) for problem in write_sidecars(shot, keyword)]


def test_each_program_gets_the_name_that_it_reads_and_no_photo_is_touched(tmp_path):
    names = ["a.NEF", "a.JPG", "b.jpg", "c.dng", "d.v2.CR3"]
    for name in names:
        (tmp_path / name).write_bytes(name.encode())
    assert tag(tmp_path, CARDINAL) == []
    written = {path.name for path in tmp_path.iterdir()} - set(names)
    assert written == {f"{name}.xmp" for name in names} | {"a.xmp", "d.v2.xmp"}
    assert [(tmp_path / name).read_text() for name in names] == names
    assert exiftool(tmp_path / "a.xmp") == {
        "Subject": [CARDINAL],
        "HierarchicalSubject": [f"Birdsnap|{CARDINAL}"],
    }


def test_another_picture_of_the_same_name_leaves_the_raws_sidecar_alone(tmp_path):
    for name in ("a.NEF", "a.tif"):
        (tmp_path / name).touch()
    for shot, keyword in zip(find_shots([tmp_path]), (CARDINAL, "needs review"), strict=True):
        assert list(write_sidecars(shot, keyword)) == []
    assert exiftool(tmp_path / "a.xmp")["Subject"] == [CARDINAL]
    assert exiftool(tmp_path / "a.tif.xmp")["Subject"] == ["needs review"]


def test_a_rerun_replaces_our_keyword_and_keeps_everything_else(tmp_path):
    (tmp_path / "a.NEF").touch()
    sidecar = tmp_path / "a.xmp"
    sidecar.write_bytes(
        xmp(
            'xmp:Rating="4" crs:Exposure2012="+0.35" photoshop:Headline="Two&#xA;lines &amp; é"',
            listed("dc:subject", "Maine", "Rüppell")
            + listed("lr:hierarchicalSubject", "Places|Maine", "Rüppell")
            + listed("digiKam:TagsList", "Places/Maine", container="Seq")
            + "<!-- a note -->",
        )
    )
    sidecar.chmod(0o640)
    before = exiftool(sidecar)
    tag(tmp_path, "needs review")
    tag(tmp_path, "Cooper's Hawk")
    assert exiftool(sidecar) == before | {
        "Subject": ["Maine", "Rüppell", "Cooper's Hawk"],
        "HierarchicalSubject": ["Places|Maine", "Rüppell", "Birdsnap|Cooper's Hawk"],
        "TagsList": ["Places/Maine", "Birdsnap/Cooper's Hawk"],
    }
    assert b"<!-- a note -->" in sidecar.read_bytes()
    assert sidecar.stat().st_mode & 0o777 == 0o640
    # The new sidecar for darktable starts from Lightroom's, so that it hides nothing.
    assert exiftool(tmp_path / "a.NEF.xmp")["Rating"] == 4
    unchanged = sidecar.stat().st_ino
    tag(tmp_path, "Cooper's Hawk")
    assert sidecar.stat().st_ino == unchanged


@pytest.mark.parametrize("filed", [[], ["Places|Maine"], [f"Birds|{CARDINAL}"]], ids=str)
def test_a_keyword_that_the_user_gave_first_stays_theirs(tmp_path, filed):
    (tmp_path / "a.jpg").touch()
    sidecar = tmp_path / "a.jpg.xmp"
    sidecar.write_bytes(
        xmp(body=listed("dc:subject", CARDINAL) + listed("lr:hierarchicalSubject", *filed))
    )
    tag(tmp_path, CARDINAL)
    tag(tmp_path, "Pyrrhuloxia")
    assert exiftool(sidecar)["Subject"] == [CARDINAL, "Pyrrhuloxia"]


def test_a_new_sidecar_keeps_the_keywords_inside_the_photo(tmp_path):
    inside = xmp(body=listed("dc:subject", "Maine"))
    (tmp_path / "a.jpg").write_bytes(save(Image.new("RGB", (8, 8)), xmp=inside))
    tag(tmp_path, CARDINAL)
    assert exiftool(tmp_path / "a.jpg.xmp") == {
        "Subject": ["Maine", CARDINAL],
        "HierarchicalSubject": ["Maine", f"Birdsnap|{CARDINAL}"],
    }


def test_a_sidecar_that_cannot_be_read_or_written_is_left_and_reported(tmp_path):
    for name in ("a.jpg", "b.jpg"):
        (tmp_path / name).touch()
    (tmp_path / "a.jpg.xmp").write_text("<x:xmpmeta><half of my edits")
    (tmp_path / "b.jpg.xmp").mkdir()
    invalid, unwritable = tag(tmp_path, CARDINAL)
    assert "a.jpg.xmp is not valid XMP" in invalid
    assert "b.jpg cannot be written" in unwritable
    assert (tmp_path / "a.jpg.xmp").read_text() == "<x:xmpmeta><half of my edits"


@pytest.mark.parametrize("name", ["a.xmp", "a.XMP", "a.NEF.xmp", "a.JPG.xmp"])
def test_a_place_is_read_from_a_sidecar_under_any_of_its_names(tmp_path, name):
    (tmp_path / "a.NEF").touch()
    (tmp_path / "a.JPG").touch()
    (tmp_path / name).write_bytes(xmp('exif:GPSLatitude="41,50.4N" exif:GPSLongitude="73,19.8W"'))
    (shot,) = find_shots([tmp_path])
    assert sidecar_capture(shot).place == (41.84, -73.33)
