"""PNG, whose metadata may sit anywhere in the file and in more than one form."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

from PIL import Image

from ml_core.imaging.standard import StandardDecoder

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
# Pillow refuses a file whose text inflates past 1 MB, as a long Photoshop history can.
_COMPRESSED_TEXT = (b"zTXt", b"iTXt")


class PngDecoder(StandardDecoder):
    def _read_header(self, image: Image.Image, file: BinaryIO) -> None:
        with suppress(ValueError):
            if text := image.info.get("Raw profile type exif"):  # ImageMagick's older way
                image.info["exif"] = bytes.fromhex("".join(text.split("\n")[3:]))
        # Pillow sees EXIF that follows the pixels only when it decodes them.
        blocks = (file.read(length) for name, length in _chunks(file) if name == b"eXIf")
        image.info.setdefault("exif", next(blocks, b""))
        super()._read_header(image, file)

    def _without_bad_metadata(self, file: BinaryIO) -> bytes:
        kept = [_SIGNATURE]
        for name, length in _chunks(file):
            content, checksum = file.read(length), file.read(4)
            optional = name[:1].islower()
            intact = checksum == struct.pack(">I", zlib.crc32(content, zlib.crc32(name)))
            if not optional or (intact and name not in _COMPRESSED_TEXT):
                kept += [struct.pack(">I4s", length, name), content, checksum]
        return b"".join(kept)


def _chunks(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Each whole chunk's name and length, with the file placed at its content."""
    position, end = len(_SIGNATURE), file.seek(0, 2)
    while position + 12 <= end:
        file.seek(position)
        length, name = struct.unpack(">I4s", file.read(8))
        position += length + 12
        if position > end or not name.isalpha():
            return
        yield name, length
