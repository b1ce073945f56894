"""Every kind of file that a birder might have, each made from one upright sRGB picture."""

import struct
import zlib
from functools import partial
from io import BytesIO

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms

from tests.factories import picture_bytes
from tests.recognition import camera
from tests.recognition.camera import encode
from tests.recognition.raw_files import MAKERS, dng

pillow_heif.register_heif_opener()

# What a camera does to the upright scene for each EXIF orientation, from the standard's table.
AS_STORED = {
    1: lambda pixels: pixels,
    2: np.fliplr,
    3: partial(np.rot90, k=2),
    4: np.flipud,
    5: lambda pixels: pixels.swapaxes(0, 1),
    6: np.rot90,
    7: lambda pixels: np.rot90(pixels, 2).swapaxes(0, 1),
    8: partial(np.rot90, k=-1),
}
P3_PROFILE = camera.icc_profile(camera.DISPLAY_P3, camera.srgb_to_light)
ADOBE_PROFILE = camera.icc_profile(camera.ADOBE_RGB, lambda signal: signal ** (563 / 256))
QUICKLY = {
    "HEIF": {"quality": 70, "enc_params": {"preset": "ultrafast"}},
    "AVIF": {"quality": 80, "speed": 10},
    "PNG": {"compress_level": 1},
    "WEBP": {"method": 0},
}
CORNWALL = picture_bytes(exif=camera.exif("2026:05:14 07:00:00", place=(41.8412, -73.3312)))


def save(image, format="JPEG", **options):
    if format == "TIFF":  # Its writer refuses any quality.
        file = BytesIO()
        image.save(file, format, **options)
        return file.getvalue()
    return encode(image, format, **QUICKLY.get(format, {}) | options)


def stored(image, orientation):
    return Image.fromarray(AS_STORED[orientation](np.asarray(image)))


def turned(image, orientation, format="JPEG"):
    return save(stored(image, orientation), format, exif=camera.exif(orientation=orientation))


def in_space(image, profile):
    srgb, wide = ImageCms.createProfile("sRGB"), ImageCms.ImageCmsProfile(BytesIO(profile))
    return Image.fromarray(np.asarray(ImageCms.profileToProfile(image, srgb, wide)))


def with_profile(image, profile, format="JPEG"):
    return save(in_space(image, profile), format, icc_profile=profile)


def adobe_rgb_from_a_camera(image):
    tags = Image.Exif()
    tags[ExifTags.IFD.Exif] = {ExifTags.Base.ColorSpace: 0xFFFF, ExifTags.IFD.Interop: {1: "R03"}}
    return save(in_space(image, ADOBE_PROFILE), exif=tags.tobytes())


def heic_with_code_points(image, primaries, transfer):
    numbers = {"color_primaries": primaries, "transfer_characteristics": transfer}
    return save(image, "HEIF", matrix_coefficients=6, full_range_flag=1, **numbers)


def sixteen_bit(image, suffix):
    return cv2.imencode(suffix, np.asarray(image)[..., ::-1].astype(np.uint16) * 257)[1].tobytes()


def transparent(image):
    """White becomes transparent, over a colour that would show if it were not hidden."""
    pixels = np.array(image.convert("RGBA"))
    pixels[(pixels == 255).all(axis=2)] = (255, 0, 255, 0)
    return save(Image.fromarray(pixels), "PNG")


def png_chunk(name, content):
    checksum = zlib.crc32(name + content)
    return struct.pack(">I4s", len(content), name) + content + struct.pack(">I", checksum)


def png_with_exif_last(image, exif):
    content = save(image, "PNG")
    return content[:-12] + png_chunk(b"eXIf", exif.removeprefix(b"Exif\0\0")) + content[-12:]


def png_with_a_long_history(image):
    content = save(image, "PNG")
    history = png_chunk(b"zTXt", b"History\0\0" + zlib.compress(b"edit " * 500_000))
    return content[:-12] + history + content[-12:]


def with_broken_exif(image, format):
    tags = camera.exif("2026:05:14 07:00:00")
    return save(image, format, exif=tags).replace(tags[6:14], b"nonsense", 1)


def png_claiming(width, height):
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    pixels = png_chunk(b"IDAT", zlib.compress(bytes(1000)))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + png_chunk(b"IEND", b"")


def black(image):
    return Image.new("RGB", image.size)


def makers_raw(image, write):
    """Sideways, on a sensor with the margins that its preview lacks."""
    preview = stored(image, 6)
    return write(Image.new("RGB", (preview.width + 8, preview.height + 8)), preview, 6)


KINDS = {
    **{f"orientation {n}": partial(turned, orientation=n) for n in range(2, 9)},
    **{
        f"sideways {name}": partial(turned, orientation=6, format=name)
        for name in ("HEIF", "AVIF", "WEBP", "PNG", "TIFF")
    },
    "PNG with EXIF last": lambda image: png_with_exif_last(
        stored(image, 8), camera.exif(orientation=8)
    ),
    "MPO": lambda image: save(image, "MPO", save_all=True, append_images=[black(image)]),
    "motion photo": lambda image: save(image) + b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 400,
    "no end marker": lambda image: save(image)[:-2],
    "progressive, no end marker": lambda image: save(image, progressive=True)[:-2],
    "broken EXIF": lambda image: save(image, exif=b"Exif\0\0" + b"\xfe\x01nonsense" * 9),
    "broken EXIF in AVIF": partial(with_broken_exif, format="AVIF"),
    "broken EXIF in PNG": partial(with_broken_exif, format="PNG"),
    "PNG with a long history": png_with_a_long_history,
    "broken XMP": lambda image: save(image, xmp=b"<x:xmpmeta><unclosed"),
    "broken profile": lambda image: save(image, icc_profile=b"nonsense" * 40),
    "CMYK": lambda image: save(image.convert("CMYK")),
    "16-bit PNG": partial(sixteen_bit, suffix=".png"),
    "16-bit TIFF": partial(sixteen_bit, suffix=".tif"),
    "transparent PNG": transparent,
    "Display P3": partial(with_profile, profile=P3_PROFILE),
    "Display P3 HEIC": partial(with_profile, profile=P3_PROFILE, format="HEIF"),
    "Display P3 by number": lambda image: heic_with_code_points(
        in_space(image, P3_PROFILE), 12, 13
    ),
    "Adobe RGB": partial(with_profile, profile=ADOBE_PROFILE),
    "Adobe RGB from a camera": adobe_rgb_from_a_camera,
    "RAW by its preview": lambda image: dng(stored(black(image), 6), stored(image, 6), 6),
    "RAW developed": lambda image: dng(stored(image, 8), orientation=8),
    **{write.__name__.upper(): partial(makers_raw, write=write) for write in MAKERS},
}
GREY_KINDS = {
    "grey JPEG": lambda image: save(image.convert("L")),
    "16-bit grey TIFF": lambda image: save(
        Image.fromarray(np.asarray(image.convert("L")).astype(np.uint16) * 257), "TIFF"
    ),
}
