"""Telling a file's format from its first bytes, whatever its name."""

import re
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from PIL import ExifTags, Image

from ml_core.imaging.decoder import Decoder, Source, stream
from ml_core.imaging.jpeg import JpegDecoder
from ml_core.imaging.limits import MAX_BYTES, TOO_MANY_BYTES, UnreadablePhoto, reading
from ml_core.imaging.photo import Photo
from ml_core.imaging.png import PngDecoder
from ml_core.imaging.standard import AvifDecoder, HeifDecoder, StandardDecoder, TiffDecoder

# Names only pick out the photos among a folder's files. They never choose a decoder.
RAW_SUFFIXES = {
    *(".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dng", ".iiq", ".mrw", ".nef", ".nrw"),
    *(".orf", ".pef", ".raf", ".raw", ".rw2", ".rwl", ".sr2", ".srw", ".x3f"),
}
PHOTO_SUFFIXES = RAW_SUFFIXES | {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".mpo"),
    *(".heic", ".heif", ".hif", ".avif"),
    *(".webp", ".png", ".tif", ".tiff", ".gif", ".bmp"),
}

# Bins, caches and thumbnails: of Unix, macOS, Windows, Synology, Lightroom, Capture One and videos.
_CLUTTER = re.compile(
    r"\..*|__MACOSX|\$RECYCLE\.BIN|@eaDir|.*\.(lrdata|cot|cop|thm)", re.IGNORECASE | re.DOTALL
)

_HEAD_BYTES = 64
_RAW = rb"II\*\0....CR|....ftypcrx |FUJIFILMCCD-RAW|IIR[OS]|MMOR|IIU\0|II.{4}HEAPCCDR|\0MRM|FOVb"
_TIFF = rb"II[*+]\0|MM\0[*+]"
_STANDARD: list[tuple[bytes, str, type[StandardDecoder]]] = [
    (rb"\xff\xd8\xff", "JPEG", JpegDecoder),
    (rb"....ftyp(....){0,8}avi[fs]", "AVIF", AvifDecoder),
    (rb"....ftyp(hei[cxms]|hev[cxms]|m[is]f1)", "HEIF", HeifDecoder),
    (rb"\x89PNG", "PNG", PngDecoder),
    (rb"RIFF....WEBP", "WEBP", StandardDecoder),
    (_TIFF, "TIFF", TiffDecoder),
    (rb"GIF8[79]a", "GIF", StandardDecoder),
    (rb"BM....\0\0\0\0", "BMP", StandardDecoder),
]
_REFUSALS = [
    (rb"\Z", "The file is empty."),
    (rb"....(ftyp|moov)|RIFF....AVI |\x1aE\xdf\xa3", "This is a video. Save one frame as a photo."),
    (rb"\xff\x0a|....JXL ", "JPEG XL cannot be read. Export the photo as a JPEG."),
]
_NOT_A_PHOTO = "This is not a photo. Use JPEG, HEIC, AVIF, WebP, PNG, TIFF or camera RAW."
_SENSOR_DATA = {None, 32803, 34892}  # TIFF's photometric: none, a colour mosaic, linear RAW


def open_photo(source: Source) -> Photo:
    """Read a photo's headers, or raise ``UnreadablePhoto``. A path is read again when drawn."""
    with reading():
        return Photo(_choose_decoder(source))


def is_photo(path: Path) -> bool:
    """Whether a file in a folder is meant as a photo, by its name or else by its first bytes."""
    if path.suffix.lower() in PHOTO_SUFFIXES:
        return True
    with suppress(OSError), path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
        return _begins(head, _RAW) or any(_begins(head, kind[0]) for kind in _STANDARD)
    return False


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name holds only a program's copies of photos."""
    return _CLUTTER.fullmatch(name) is not None


def _choose_decoder(source: Source) -> Decoder:
    with stream(source) as file:
        head = file.read(_HEAD_BYTES)
        if file.seek(0, 2) > MAX_BYTES:
            raise UnreadablePhoto(TOO_MANY_BYTES)
        is_raw = _begins(head, _RAW) or (_begins(head, _TIFF) and _is_raw_in_tiff(file))
    if is_raw:
        from ml_core.imaging.raw import RawDecoder

        return RawDecoder(source)
    for signature, name, decoder in _STANDARD:
        if _begins(head, signature):
            return decoder(source, name)
    reasons = (reason for signature, reason in _REFUSALS if _begins(head, signature))
    raise UnreadablePhoto(next(reasons, _NOT_A_PHOTO))


def _begins(head: bytes, signature: bytes) -> bool:
    return re.match(signature, head, re.DOTALL) is not None


def _is_raw_in_tiff(file: BinaryIO) -> bool:
    """Most RAW files are TIFFs whose first image is a thumbnail or the sensor's data."""
    file.seek(0)
    if b"+" in file.read(4):  # BigTIFF, which no camera writes
        return False
    file.seek(0)
    tags = Image.Exif()
    tags.load_from_fp(file)
    return (
        ExifTags.Base.DNGVersion in tags
        or tags.get(ExifTags.Base.NewSubfileType) == 1
        or tags.get(ExifTags.Base.PhotometricInterpretation) in _SENSOR_DATA
    )
