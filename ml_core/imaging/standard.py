"""Formats that Pillow reads, and the ways in which each departs from the plain case."""

import math
import re
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

from PIL import ExifTags, Image, UnidentifiedImageError

from ml_core.imaging import colour
from ml_core.imaging.decoder import Decoded, Decoder, Metadata, Source, ToSrgb, stream
from ml_core.imaging.limits import UnreadablePhoto, check_size

_UNCALIBRATED = 0xFFFF
_INTEROPERABILITY_INDEX = 1
_UNUSUAL_TIFF = "This TIFF is damaged, or has 32-bit color. Export it with 8 or 16 bits."


class StandardDecoder(Decoder):
    def __init__(self, source: Source, format_name: str) -> None:
        self._source = source
        self._formats = [format_name]
        self._persevering(self._open)

    def decode(self, scale: float) -> Decoded:
        image = self._persevering(lambda: self._load_scaled(scale))
        finest = image.width * image.height >= self.size[0] * self.size[1]
        pixels = self._eight_bit(image)
        return Decoded.covering(self.size, pixels, self._to_srgb(image, pixels.mode), finest=finest)

    def _open(self) -> None:
        with stream(self._source) as file:
            image = Image.open(file, formats=self._formats)
            check_size(*image.size)
            self.size = image.size
            self._read_header(image, file)

    def _load_scaled(self, scale: float) -> Image.Image:
        with stream(self._source) as file:
            image = Image.open(file, formats=self._formats)
            image.draft(None, (math.ceil(image.width * scale), math.ceil(image.height * scale)))
            image.load()
        return image

    def _persevering[Result](self, step: Callable[[], Result]) -> Result:
        """Some decoders give up on a good picture over its metadata, so try again without."""
        try:
            return step()
        except OSError, SyntaxError, ValueError:
            with stream(self._source) as file:
                if not (repaired := self._without_bad_metadata(file)):
                    raise
            self._source = repaired
            return step()

    def _without_bad_metadata(self, file: BinaryIO) -> bytes | None:
        return None

    def _read_header(self, image: Image.Image, file: BinaryIO) -> None:
        exif = (image.info.get("exif") or b"").removeprefix(b"Exif\0\0")
        self.metadata = Metadata(exif, image.info.get("xmp") or b"")
        with suppress(Exception):  # Broken metadata must not fail a good picture.
            # Called on the base class, since PNG's override decodes every pixel first.
            self.orientation = int(Image.Image.getexif(image)[ExifTags.Base.Orientation])

    def _eight_bit(self, image: Image.Image) -> Image.Image:
        return colour.opaque_eight_bit(image)

    def _to_srgb(self, image: Image.Image, mode: str) -> ToSrgb:
        if isinstance(profile := image.info.get("icc_profile"), bytes):
            return colour.from_icc_profile(profile, mode)
        return self._without_profile(image)

    def _without_profile(self, image: Image.Image) -> ToSrgb:
        """Cameras set to Adobe RGB embed no profile: the DCF standard has them say so in EXIF."""
        with suppress(Exception):
            exif = image.getexif()
            if (
                exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.ColorSpace] == _UNCALIBRATED
                and exif.get_ifd(ExifTags.IFD.Interop)[_INTEROPERABILITY_INDEX] == "R03"
            ):
                return colour.from_adobe_rgb
        return colour.assume_srgb


class TiffDecoder(StandardDecoder):
    def _open(self) -> None:
        try:
            super()._open()
        except UnidentifiedImageError as error:
            raise UnreadablePhoto(_UNUSUAL_TIFF) from error

    def _read_header(self, image: Image.Image, file: BinaryIO) -> None:
        # Pillow turns a TIFF upright by itself, so the orientation stays at 1.
        xmp = image.info.get("xmp")
        self.metadata = Metadata(self._source, xmp if isinstance(xmp, bytes) else b"")
        bits = image.getexif().get(ExifTags.Base.BitsPerSample, 16)
        self._bits: int = bits[0] if isinstance(bits, tuple) else bits

    def _eight_bit(self, image: Image.Image) -> Image.Image:
        return colour.opaque_eight_bit(image, self._bits)


class AvifDecoder(StandardDecoder):
    def _without_bad_metadata(self, file: BinaryIO) -> bytes:
        return file.read().replace(b"Exif", b"skip", 1)  # Items of unknown types are ignored.

    def _without_profile(self, image: Image.Image) -> ToSrgb:
        with stream(self._source) as file:  # Pillow does not report the colour box.
            box = re.search(rb"colrnclx(....)", file.read(8192), re.DOTALL)
        if not box:
            return colour.assume_srgb
        return colour.from_code_points(*struct.unpack(">HH", box[1]))


class HeifDecoder(StandardDecoder):
    """libheif turns the pixels upright, and its plugin resets the EXIF orientation to match."""

    def __init__(self, source: Source, format_name: str) -> None:
        import pillow_heif

        pillow_heif.register_heif_opener(depth_images=False, aux_images=False)
        super().__init__(source, format_name)

    def _without_profile(self, image: Image.Image) -> ToSrgb:
        if not (box := image.info.get("nclx_profile")):
            return colour.assume_srgb
        return colour.from_code_points(box["color_primaries"], box["transfer_characteristics"])
