import datetime
import json

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from PIL import ExifTags, Image
from PIL.TiffImagePlugin import IFDRational

from ml_core.imaging import open_photo
from recognition.capture import Capture, read_capture
from recognition.capture.exif import read_exif
from recognition.capture.values import parse_moment
from tests.recognition import raw_files
from tests.recognition.camera import exif, xmp
from tests.recognition.photo_kinds import png_with_exif_last, save

PICTURE = Image.new("RGB", (64, 48), "olive")
MAY_14 = datetime.date(2026, 5, 14)
CORNWALL = (41.84, -73.33)


def capture(format="JPEG", **metadata):
    return read_capture(open_photo(save(PICTURE, format, **metadata)))


@pytest.mark.parametrize("format", ["JPEG", "HEIF", "AVIF", "WEBP", "PNG", "TIFF"])
def test_the_date_is_the_cameras_own_day_in_every_format(format):
    found = capture(format, exif=exif("2026:05:14 23:30:00", "-07:00", CORNWALL))
    assert (found.date, found.place) == (MAY_14, CORNWALL)
    assert found.time.utcoffset() == datetime.timedelta(hours=-7)


def test_exif_is_found_after_a_pngs_pixels():
    content = png_with_exif_last(PICTURE, exif("2026:05:14 07:00:00"))
    assert read_capture(open_photo(content)).date == MAY_14


@pytest.mark.parametrize("write", raw_files.MAKERS, ids=lambda write: write.__name__)
def test_exif_is_found_in_each_makers_raw_file(write):
    found = read_capture(open_photo(write(PICTURE.resize((960, 640)), PICTURE, 1)))
    assert (found.date, found.place) == (MAY_14, CORNWALL)


def test_the_date_of_an_edit_is_never_used():
    tags = Image.Exif()
    tags[ExifTags.Base.DateTime] = "2026:05:14 07:00:00"
    edited = xmp('xmp:ModifyDate="2026-05-14T07:00:00" xmp:MetadataDate="2026-05-14T07:00:00"')
    assert capture(exif=tags.tobytes(), xmp=edited) == Capture()


@pytest.mark.parametrize(
    "text",
    ["0000:00:00 00:00:00", "    :  :     :  :  ", "2026:02:30 07:00:00", "1970:01:01 00:00:09"],
)
def test_a_zeroed_or_impossible_date_is_unknown(text):
    assert capture(exif=exif(text, place=CORNWALL)) == Capture(place=CORNWALL)


@pytest.mark.parametrize(
    "gps",
    [
        {"GPSLatitude": (0, 0, 0), "GPSLongitude": (0, 0, 0)},
        {"GPSLatitude": (IFDRational(0, 0),) * 3},
        {"GPSLongitudeRef": None},
        {"GPSLatitudeRef": ""},
        {"GPSLatitudeRef": "W"},
        {"GPSLongitude": None},
        {"GPSLatitude": (91, 0, 0)},
    ],
    ids=str,
)
def test_a_partial_or_zeroed_position_is_unknown(gps):
    found = capture(exif=exif("2026:05:14 07:00:00", place=CORNWALL, **gps))
    assert (found.date, found.place) == (MAY_14, None)


@pytest.mark.parametrize(
    "packet",
    [
        xmp(
            'exif:DateTimeOriginal="2026-05-14T23:30:00.25-07:00" xmp:CreateDate="2026-09-01" '
            'exif:GPSLatitude="41,50.4N" exif:GPSLongitude="73,19.8W"'
        ),
        xmp(
            body="<photoshop:DateCreated>2026-05-14</photoshop:DateCreated>"
            "<exif:GPSLatitude>41,50,24N</exif:GPSLatitude>"
            "<exif:GPSLongitude>73,19,48W</exif:GPSLongitude>"
        ),
    ],
    ids=["attributes", "elements"],
)
def test_xmp_fills_in_what_exif_lacks(packet):
    found = capture(xmp=packet)
    assert (found.date, found.place) == (MAY_14, CORNWALL)
    found = capture(xmp=packet, exif=exif("2025:01:02 07:00:00"))
    assert (found.date, found.place) == (datetime.date(2025, 1, 2), CORNWALL)


def test_partial_xmp_is_unknown():
    packet = xmp('xmp:CreateDate="2026-05" exif:GPSLatitude="41,50.4" exif:GPSLongitude="73,19.8"')
    assert capture(xmp=packet) == Capture()


@hypothesis_settings(max_examples=60)
@given(st.floats(-90, 90), st.floats(0.01, 180), st.booleans())
def test_any_place_survives_exif(latitude, longitude, west):
    place = (latitude, -longitude if west else longitude)
    assert read_exif(exif(place=place)[6:]).place == pytest.approx(place, abs=2e-6)


@given(st.datetimes(datetime.datetime(1971, 1, 1)), st.sampled_from(["", "Z", "+14:00", "-11:30"]))
def test_no_offset_moves_the_day(moment, offset):
    for text in (f"{moment:%Y:%m:%d %H:%M:%S}", moment.isoformat()):
        assert parse_moment(text + offset).date == moment.date()


@given(st.integers(0, 200), st.binary(min_size=1, max_size=4))
def test_damaged_exif_never_gives_an_impossible_place(position, damage):
    block = exif("2026:05:14 07:00:00", place=CORNWALL)[6:]
    place = read_exif(block[:position] + damage + block[position + len(damage) :]).place
    assert place is None or (abs(place.latitude) <= 90 and abs(place.longitude) <= 180)


def test_real_camera_files_agree_with_exiftool(shared_data):
    folder = shared_data / "camera-files"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        found = read_capture(open_photo(folder / name))
        assert (found.date and found.date.isoformat()) == expected["date"], name
        place = (expected["lat"], expected["lon"])
        assert (found.place or (None, None)) == pytest.approx(place, abs=2e-6), name
