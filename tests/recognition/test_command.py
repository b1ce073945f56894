import csv
import datetime
import os
from io import BytesIO, StringIO, TextIOWrapper

import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from ml_core.recogniser.answer import Clicks, Whereabouts
from recognition.question import Question
from recognition.shoot.batch import Batch
from recognition.shoot.shots import Shot
from tests.factories import picture_bytes
from tests.recognition.camera import exif, gpx, xmp
from tests.recognition.raw_files import dng

TAKEN = "2026:05:14 07:05:00"
RAW = dng(Image.new("RGB", (128, 96), "olive"))

pytestmark = pytest.mark.usefixtures("scripted")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Writes files, by name, into the working folder. None stands for any JPEG."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(picture_bytes() if content is None else content)

    return write


def test_a_folder_gives_each_photo_once_in_order_and_a_bad_one_stops_nothing(folder, command):
    photos = {"b.jpg": None, "a.JPG": b"ruined", "day 2/c.jpeg": None, "d": None}
    clutter = {"notes.txt": b"May", "._b.jpg": b"\0", ".cache/e.jpg": None, "clip.THM": None}
    folder(photos | clutter | {"@eaDir/b.jpg": None, "Smart Previews.lrdata/f.dng": RAW})
    run = command(".", "b.jpg", "gone.jpg", "--json")
    assert [(report["file"], report["status"]) for report in run.reports] == [
        ("a.JPG", "failed"),
        ("b.jpg", "done"),
        ("d", "done"),
        ("day 2/c.jpeg", "done"),
        ("gone.jpg", "failed"),
    ]
    assert "No such file" in run.reports[-1]["error"]
    assert run.reports[0].keys() == run.reports[1].keys()
    assert run.status == 1
    assert "5 photos: 3 confident, 0 unsure, 0 with no bird, 2 failed." in run.err


def test_a_fault_in_the_recogniser_fails_that_photo_and_goes_on(folder, command, scripted):
    folder({"a.jpg": None, "b.jpg": None})
    scripted.meanwhile = [None].pop  # Raises the second time.
    assert sorted(report["status"] for report in command(".", "--json").reports) == [
        "done",
        "failed",
    ]


def test_the_command_gives_the_same_object_as_the_api(folder, command, upload, eager):
    content = picture_bytes(exif=exif(TAKEN, place=(41.84, -73.33)))
    folder({"a.jpg": content})
    (report,) = command("a.jpg", "--json").reports
    assert (report.pop("file"), report.pop("files")) == ("a.jpg", ["a.jpg"])
    assert report.items() <= upload(content).get().items()


def test_a_raw_and_its_jpeg_are_one_photo(folder, command):
    folder({"a.DNG": RAW, "a.jpg": None, "b.dng": RAW, "b.jpg": b"", "c.jpg": None, "c.png": None})
    reports = command(".", "--json").reports
    assert [(report["file"], report["files"], report["status"]) for report in reports] == [
        ("a.jpg", ["a.jpg", "a.DNG"], "done"),
        ("b.dng", ["b.jpg", "b.dng"], "done"),
        ("c.jpg", ["c.jpg"], "done"),
        ("c.png", ["c.png"], "done"),
    ]
    assert reports[0]["date"] == "2026-05-14"


def test_the_place_comes_from_the_options_a_sidecar_the_file_or_the_track(folder, command):
    located, timed = exif(TAKEN, place=(30, -90)), exif(TAKEN, "-04:00")
    walk = [("2026-05-14T11:00:00Z", 41, -73), ("2026-05-14T11:10:00Z", 42, -74)]
    folder(
        {
            "a.jpg": picture_bytes(exif=located),
            "a.jpg.xmp": xmp('exif:GPSLatitude="20,0N" exif:GPSLongitude="100,0W"'),
            "b.jpg": picture_bytes(exif=located),
            "c.jpg": picture_bytes(exif=timed),
            "c.jpg.xmp": xmp(f'exif:DateTimeOriginal="{TAKEN}.000"'),
            "d.jpg": picture_bytes(exif=exif("2026:05:14 04:10:00")),
            "e.jpg": None,
            "walk.gpx": gpx(walk).encode(),
        }
    )
    run = command(".", "--json", "--gpx", "walk.gpx", "--timezone", "UTC-07:00")
    assert [report["latitude"] for report in run.reports] == [20, 30, 41.5, 42, None]
    assert "No place for 1 of 5" in run.err
    run = command(".", "--json", "--lat", "10", "--lon", "-70")
    assert {report["longitude"] for report in run.reports} == {-70}


def test_a_sidecar_corrects_the_date_but_an_editors_own_date_does_not(folder, command):
    exported = picture_bytes(exif=exif(TAKEN), xmp=xmp('xmp:CreateDate="2026-09-01T20:00:00"'))
    corrected = xmp('exif:DateTimeOriginal="2026-05-15T07:05:00"')
    folder({"a.jpg": exported, "b.jpg": exported, "b.jpg.xmp": corrected})
    for _ in range(2):
        dates = [report["date"] for report in command(".", "--json", "--xmp").reports]
        assert dates == ["2026-05-14", "2026-05-15"]


@pytest.mark.parametrize(("options", "name"), [(["--csv"], "é.jpg".encode()), ([], rb"\xe9.jpg")])
def test_a_terminal_that_lacks_a_letter_stops_nothing(folder, monkeypatch, options, name):
    folder({"é.jpg": None})
    monkeypatch.setattr("sys.stdout", TextIOWrapper(printed := BytesIO(), "ascii"))
    call_command("identify", ".", *options)
    assert name in printed.getvalue()


def test_options_reach_the_recogniser(folder, command, scripted):
    folder({"a.jpg": None, "b.jpg": None})
    place = ("--lat", "41", "--lon", "-73", "--date", "2026-05-14")
    run = command(".", "--json", "--together", "--top", 1, "--eye", "5,6", "--tail", "7,8", *place)
    assert scripted.calls == [
        {
            "photos": 2,
            "clicks": Clicks((5, 6), (7, 8)),
            "whereabouts": Whereabouts(41, -73, datetime.date(2026, 5, 14)),
        }
    ]
    assert [(len(report["results"]), report["files"]) for report in run.reports] == [
        (1, ["a.jpg", "b.jpg"])
    ]
    assert command("a.jpg", "--json", "--no-place", *place).reports[0]["place_used"] is False
    assert "outside the photo" in command("a.jpg", "--eye", "500,6").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.jpg", "--lat", "41"], "both --lat and --lon"),
        (["a.jpg", "--lat", "nan", "--lon", "1"], "from -90 to 90"),
        (["a.jpg", "--date", "2026-02-30"], "YYYY-MM-DD"),
        (["a.jpg", "--top", "0"], "whole number"),
        (["a.jpg", "--eye", "left"], "X,Y"),
        (["a.jpg", "--timezone", "Narnia"], "America/New_York"),
        (["a.jpg", "--gpx", "gone.gpx"], "gone.gpx cannot be read"),
        (["a.jpg", "--json", "--csv"], "not allowed with"),
        (["empty"], "no photos"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_options_are_explained(folder, command, arguments, message):
    folder({"a.jpg": None, "empty/notes.txt": b"May"})
    with pytest.raises(CommandError, match=message):
        command(*arguments)


def test_no_file_name_can_become_a_formula_or_a_terminal_code(folder, command):
    names = ['=HYPERLINK("x").jpg', "+1,2.jpg", " @a;=b.jpg", "two\nlines\x1b[2J.jpg", "é.jpg"]
    folder(dict.fromkeys([*names, os.fsdecode(b"\xff.jpg")]))
    sheet = command(".", "--csv", "--lat", "41", "--lon", "-73").out.encode().decode("utf-8-sig")
    rows = list(csv.DictReader(StringIO(sheet)))
    assert [row["file"] for row in rows] == [
        "' @a;=b.jpg",
        "'+1,2.jpg",
        '\'=HYPERLINK("x").jpg',
        r"two\nlines\x1b[2J.jpg",
        "é.jpg",
        r"\udcff.jpg",
    ]
    expected = {"longitude": "-73.0", "common_name": "Northern Cardinal", "code_2": "pyrrhu"}
    assert rows[0].items() >= expected.items()
    table = command(".").out
    assert len(table.splitlines()) == 7
    assert "\x1b" not in table


def test_the_table_gives_the_runners_up_and_every_caveat(folder, command):
    folder({"May/a.jpg": None})
    heading, first, second = command("May").out.splitlines()
    assert first.startswith("a.jpg ")
    assert heading.split() == ["File", "Verdict", "Species", "Chance", "Notes"]
    for words in (
        "Confident",
        "90%",
        "A Cardinalis species: 98%",
        "Vermilion Cardinal",
        "one of 2",
    ):
        assert words in first
    assert second.endswith("8%  rare here; learned from 2 photos")


def test_only_a_confident_answer_becomes_a_keyword(folder, command, scripted, tmp_path):
    folder({"a.jpg": None, "bad.jpg": b""})
    command(".")
    assert not list(tmp_path.glob("*.xmp"))
    command(".", "--xmp")
    (sidecar,) = tmp_path.glob("*.xmp")
    assert "Birdsnap|Northern Cardinal" in sidecar.read_text()
    scripted.verdict = "unsure"
    assert command("a.jpg", "--xmp").status == 0
    assert "needs review" in sidecar.read_text() and "Cardinal" not in sidecar.read_text()
    sidecar.write_text("<broken")
    run = command("a.jpg", "--xmp")
    assert (run.status, "left as it is" in run.err) == (1, True)


def test_a_long_shoot_is_read_only_a_few_photos_ahead(folder, scripted, tmp_path):
    folder({"a.jpg": None})
    birds = iter([[Shot((tmp_path / "a.jpg",))]] * 1000)
    next(Batch(scripted, Question(), threads=2).run(birds))
    assert len(list(birds)) > 980
