import json
import subprocess
import sys
from io import BytesIO

import cv2
import numpy as np
import pytest
import rawpy
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from PIL import Image, ImageFile

from ml_core.geometry import Box
from ml_core.imaging import MAX_BYTES, Photo, UnreadablePhoto, open_photo
from ml_core.imaging.orientation import upright
from tests.recognition import camera, raw_files
from tests.recognition import photo_kinds as kinds
from tests.recognition.photo_kinds import GREY_KINDS, KINDS, save

UNCOMPRESSED = (cv2.IMWRITE_TIFF_COMPRESSION, 1)


def scene(width=720, height=480):
    """Strong colours in no symmetry, beside a white band."""
    blotches = np.random.default_rng(1).integers(10, 246, (6, 9, 3), dtype=np.uint8)
    image = Image.fromarray(blotches).resize((width, height), Image.Resampling.BILINEAR)
    image.paste("white", (0, 0, width // 12, height))
    return image


def difference(photo, image, region=None, size=(90, 60)):
    """The mean gap, in 8-bit levels, from Pillow's plain resize of the upright image."""
    region = region or photo.frame
    corners = (region.x, region.y, region.right, region.bottom)
    expected = np.asarray(image.convert("RGB").resize(size, Image.Resampling.BICUBIC, corners))
    return np.abs(photo.render(region, *size).astype(int) - expected).mean()


@pytest.fixture
def decodes(monkeypatch):
    """The size of each picture that Pillow decodes."""
    sizes, load = [], ImageFile.ImageFile.load

    def recorded(image):
        if image.tile:
            sizes.append(image.size)
        return load(image)

    monkeypatch.setattr(ImageFile.ImageFile, "load", recorded)
    return sizes


@pytest.mark.parametrize("kind", KINDS | GREY_KINDS)
def test_every_kind_of_file_gives_the_same_upright_pixels(kind, tmp_path):
    image = scene().convert("L") if kind in GREY_KINDS else scene()
    path = tmp_path / "misnamed.txt"
    path.write_bytes((KINDS | GREY_KINDS)[kind](scene()))
    for photo in (open_photo(path), open_photo(path.read_bytes())):
        assert (photo.width, photo.height) == image.size
        assert difference(photo, image) < 2
        assert difference(photo, image, Box(410.5, 33.25, 200, 310), (70, 100)) < 2


@pytest.mark.parametrize("profile", [kinds.P3_PROFILE, kinds.ADOBE_PROFILE], ids=["P3", "Adobe"])
def test_ignoring_a_wide_gamut_would_show(profile):
    assert difference(open_photo(save(kinds.in_space(scene(), profile))), scene()) > 4


@pytest.mark.parametrize("transfer", [16, 18], ids=["PQ", "HLG"])
def test_hdr_grey_card_comes_out_middle_grey(transfer):
    """ITU-R BT.2408 puts an 18% card at 38% of either signal."""
    card = Image.new("RGB", (64, 64), (round(0.38 * 255),) * 3)
    photo = open_photo(kinds.heic_with_code_points(card, 9, transfer))
    assert photo.render(photo.frame, 1, 1).ravel() == pytest.approx([101] * 3, abs=3)


def test_small_photos_are_drawn_exactly_as_pillow_draws_them():
    image = scene(500, 333)
    for photo in (open_photo(save(image, "PNG")), Photo.from_pixels(np.asarray(image))):
        assert difference(photo, image, Box(3.3, 7.9, 480, 300), (24, 15)) == 0


@hypothesis_settings(max_examples=40)
@given(st.integers(1, 8), *[st.floats(0, 0.9)] * 2, *[st.floats(0.1, 1)] * 2)
def test_any_region_in_any_orientation_matches_the_upright_image(turn, left, top, across, down):
    image = scene(93, 61)
    x, y = 93 * left, 61 * top
    region = Box(x, y, (92.99 - x) * across, (60.99 - y) * down)
    assert difference(open_photo(kinds.turned(image, turn, "PNG")), image, region, (20, 17)) < 0.6


def test_a_large_jpeg_is_decoded_once_unless_the_bird_is_small(decodes):
    image = scene(4033, 3021)
    photo = open_photo(kinds.turned(image, 6))
    assert decodes == []
    assert difference(photo, image, size=(260, 200)) < 1
    assert difference(photo, image, Box(3300, 2400, 733, 621), (280, 220)) < 1
    assert decodes == [(1511, 2017)]
    assert difference(photo, image, Box(200, 900, 400, 300), (280, 220)) < 1
    photo.render(Box(0, 0, 50, 50), 280, 220)
    assert decodes == [(1511, 2017), (3021, 4033)]


def test_a_heic_thumbnail_is_used_only_while_it_is_large_enough():
    image = scene(1024, 768)
    image.paste("black", (600, 0, 601, 768))
    photo = open_photo(save(image, "HEIF", thumbnails=[256]))
    photo.render(photo.frame, 200, 150)
    assert photo._decoded.image.size == (256, 192)
    assert photo.render(Box(590, 0, 20, 20), 20, 20)[:, 10].mean() < 60


def test_raw_is_developed_only_for_more_detail_than_its_preview_has():
    sensor, preview = scene(1800, 1200), Image.new("RGB", (720, 480), "red")
    photo = open_photo(raw_files.dng(sensor, preview))
    assert (photo.width, photo.height) == (1800, 1200)
    assert difference(photo, preview.resize(sensor.size)) < 1
    assert difference(photo, sensor, Box(600, 300, 300, 300), (200, 200)) < 2


@pytest.mark.parametrize("turn", [1, 6, 8])
@pytest.mark.parametrize("write", raw_files.MAKERS, ids=lambda write: write.__name__)
def test_each_makers_raw_is_read_upright_from_its_large_preview(write, turn):
    preview = scene(960, 640)
    photo = open_photo(write(Image.new("RGB", (976, 648)), preview, turn))
    expected = upright(preview, turn)
    assert (photo.width, photo.height) == expected.size
    assert difference(photo, expected) < 2


def test_a_developed_raw_loses_the_margins_that_its_preview_lacks():
    image, sensor = scene(1800, 1200), Image.new("RGB", (1900, 1260))
    sensor.paste(image, (80, 10))
    photo = open_photo(raw_files.dng(sensor, scene(), crop=(80, 10, 1800, 1200)))
    assert (photo.width, photo.height) == image.size
    assert difference(photo, image) < 2
    assert difference(photo, image, Box(600, 300, 300, 300), (200, 200)) < 2


def test_raw_with_a_preview_that_rawpy_cannot_give_is_developed(monkeypatch):
    class HdrCanon(rawpy.RawPy):
        def extract_thumb(self):
            raise NotImplementedError("thumb type: 4")

    monkeypatch.setattr(rawpy, "RawPy", HdrCanon)
    assert difference(open_photo(raw_files.dng(scene())), scene()) < 2


def test_raw_cropped_in_the_camera_has_its_previews_frame():
    photo = open_photo(raw_files.dng(kinds.black(scene(900, 600)), scene(896, 504)))
    assert (photo.width, photo.height) == (896, 504)
    assert difference(photo, scene(896, 504)) < 2


def test_raw_that_cannot_be_developed_needs_a_large_preview():
    jpeg_xl = 52546
    photo = open_photo(raw_files.dng(scene(1800, 1200), scene(), compression=jpeg_xl))
    assert difference(photo, scene(1800, 1200), Box(600, 300, 300, 300), (200, 200)) < 2
    with pytest.raises(UnreadablePhoto, match="Export it as a JPEG"):
        photo = open_photo(raw_files.dng(scene(), scene(300, 200), compression=jpeg_xl))
        photo.render(photo.frame, 30, 20)


def test_a_tiff_exported_with_its_cameras_name_is_not_taken_for_raw():
    content = save(scene(), "TIFF", tiffinfo={271: "NIKON CORPORATION", 272: "NIKON D500"})
    assert difference(open_photo(content), scene()) == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a photo"),
        (b"%!PS-Adobe-3.0 EPSF-3.0", "not a photo"),
        (b"\0\0\0\x14ftypqt  \0\0\0\0qt  ", "video"),
        (b"\xff\x0a\x00\x10", "JPEG XL"),
        (b"\xff\xd8\xff\xe0 and no more", "damaged"),
        (b"II*\0\xff\xff\xff\x7f", "damaged"),
        (b"\0\0\0\x18ftypcrx \0\0\0\x01", "RAW file is damaged"),
        (
            cv2.imencode(".tif", np.zeros((8, 8, 3), np.float32), UNCOMPRESSED)[1].tobytes(),
            "32-bit",
        ),
        (kinds.png_claiming(20_000, 15_000), "250 megapixels"),
        (kinds.png_claiming(90_000, 90_000), "250 megapixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("ignore:::PIL")
def test_what_cannot_be_read_is_refused_with_its_cause_before_decoding(content, message, decodes):
    with pytest.raises(UnreadablePhoto, match=message):
        open_photo(content)
    assert decodes == []


def test_a_missing_file_says_so(tmp_path):
    with pytest.raises(UnreadablePhoto, match="No such file"):
        open_photo(tmp_path / "gone.jpg")


@pytest.mark.parametrize("share", [0.3, 0.7])
@pytest.mark.parametrize(
    "options",
    [{}, {"progressive": True}, {"format": "PNG"}, {"format": "WEBP"}, {"format": "AVIF"}],
    ids=str,
)
def test_a_photo_cut_short_is_refused(options, share):
    content = save(scene(), **options)
    with pytest.raises(UnreadablePhoto, match="cut short"):
        photo = open_photo(content[: int(len(content) * share)])
        photo.render(photo.frame, 90, 60)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF", "RAW"])
@pytest.mark.filterwarnings("ignore:::PIL")
def test_damage_gives_pixels_or_a_clear_refusal_and_nothing_else(format):
    image = scene(64, 48)
    whole = raw_files.dng(image) if format == "RAW" else kinds.turned(image, 6, format)
    random, outcomes = np.random.default_rng(2), set()
    for _ in range(40):
        content = np.frombuffer(whole, np.uint8).copy()
        content[random.integers(-300, 300, 6) % len(content)] = random.integers(0, 256, 6)
        try:
            photo = open_photo(content.tobytes())
            outcomes.add(photo.render(photo.frame, 8, 6).shape)
        except UnreadablePhoto:
            outcomes.add("refused")
    assert outcomes <= {(6, 8, 3), "refused"}


UNDER_A_CAP = """
import resource, sys
from pathlib import Path
from ml_core.imaging import UnreadablePhoto, open_photo
resource.setrlimit(resource.RLIMIT_AS, (750 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for name in sys.argv[1:]:
    try:
        photo = open_photo(Path(name))
        print(photo.width, photo.render(photo.frame._replace(width=90, height=90), 9, 9).shape)
        print(photo.render(photo.frame._replace(width=90, height=90), 280, 280).shape)
    except UnreadablePhoto as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_the_largest_cameras_work_and_larger_files_are_refused_under_a_cap(tmp_path):
    names = ("phone.jpg", "large.dng", "bomb.png", "endless.jpg")
    phone, raw, bomb, endless = (tmp_path / name for name in names)
    Image.new("L", (16320, 12240), 90).save(phone)
    raw.write_bytes(raw_files.dng(scene(), scene()))
    bomb.write_bytes(kinds.png_claiming(20_000, 15_000))
    endless.write_bytes(save(scene()))
    for path, size in ((raw, 120_000_000), (endless, MAX_BYTES + 1)):
        with path.open("ab") as file:
            file.truncate(size)
    done = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, phone, raw, bomb, endless],
        env={"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.stderr == ""
    assert done.stdout.splitlines() == [
        *("16320 (9, 9, 3)", "(280, 280, 3)", "720 (9, 9, 3)", "(280, 280, 3)"),
        "The photo is larger than the limit of 250 megapixels.",
        "The file is larger than the limit of 500 MB.",
    ]


def test_to_jpeg_is_upright_and_carries_nothing():
    tags = camera.exif("2026:05:14 07:00:00", place=(41.8, -73.3), orientation=6)
    content = save(
        kinds.stored(scene(), 6),
        exif=tags,
        xmp=camera.xmp(),
        comment="Cornwall",
        icc_profile=kinds.P3_PROFILE,
    )
    copy = Image.open(BytesIO(open_photo(content).to_jpeg(360)))
    assert copy.size == (360, 240)
    assert [marker for marker, _ in copy.applist] == ["APP0"]
    assert Image.open(BytesIO(open_photo(content).to_jpeg(5000))).size == (720, 480)


def test_real_camera_files_have_their_upright_size(shared_data):
    folder = shared_data / "camera-files"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        photo = open_photo(folder / name)
        assert [photo.width, photo.height] == expected["upright_size"], name
        assert photo.render(photo.frame, 26, 20).shape == (20, 26, 3)


def test_a_real_dng_that_cannot_be_developed_gives_its_preview_not_its_thumbnail(
    shared_data, decodes
):
    photo = open_photo(shared_data / "camera-files/nikon_z9.dng")
    photo.render(Box(0, 0, 500, 500), 280, 280)
    assert decodes == [(640, 424)]


@pytest.mark.parametrize("format", ["GIF", "BMP"])
def test_the_older_formats_are_read(format):
    image = scene().quantize()
    assert difference(open_photo(save(image, format)), image) == 0
