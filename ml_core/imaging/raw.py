"""Camera RAW files: the camera's own preview where it is large enough, else a quick develop."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import rawpy
from PIL import ExifTags, Image

from ml_core.geometry import Box
from ml_core.imaging.colour import assume_srgb
from ml_core.imaging.decoder import Decoded, Decoder, Metadata, Source, stream
from ml_core.imaging.jpeg import JpegDecoder
from ml_core.imaging.limits import UnreadablePhoto, check_size

_ORIENTATION_OF_FLIP = {1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}
_SMALLEST_PREVIEW = 640  # Anything smaller is a thumbnail.
_DEVELOPED_SCALE = 0.5
# Developing takes seconds, which a little more detail is not worth.
_MOST_ENLARGEMENT = 1.3
_UNSUPPORTED = (
    "This RAW file is damaged, or of a kind that cannot be developed and has no large preview. "
    "Export it as a JPEG."
)


class RawDecoder(Decoder):
    def __init__(self, source: Source) -> None:
        self._source = source
        with self._open() as raw:
            sizes = raw.sizes
            check_size(sizes.width, sizes.height)
            self._sensor_width = sizes.width
            self._crop = _cameras_crop(sizes)
            self.size = (int(self._crop.width), int(self._crop.height))
            self.orientation = _ORIENTATION_OF_FLIP.get(sizes.flip, 1)
            preview = _jpeg_preview(raw)
        self.metadata = _read_metadata(source, preview)
        if preview and _is_full_size(preview.size, self.size):
            self.size = preview.size  # It shows any other shape that was chosen in the camera.
        self._preview = preview if preview and _stands_for(preview.size, self.size) else None

    def decode(self, scale: float) -> Decoded:
        if self._preview is None:
            return self._develop()
        preview_scale = min(self._preview.size[axis] / self.size[axis] for axis in (0, 1))
        best = preview_scale >= 0.95 * _DEVELOPED_SCALE
        if scale > _MOST_ENLARGEMENT * preview_scale and not best:
            with suppress(UnreadablePhoto):
                return self._develop()
            best = True
        decoded = self._preview.decode(min(scale / preview_scale, 1))
        across, down = (
            decoded.scale[axis] * self._preview.size[axis] / self.size[axis] for axis in (0, 1)
        )
        return replace(decoded, scale=(across, down), finest=decoded.finest and best)

    def _develop(self) -> Decoded:
        with self._open() as raw:
            pixels = raw.postprocess(
                half_size=True, use_camera_wb=True, user_flip=0, gamma=(2.4, 12.92)
            )
        x, y, width, height = (side * pixels.shape[1] / self._sensor_width for side in self._crop)
        image = Image.fromarray(pixels.squeeze()).crop((x, y, x + width, y + height))
        return Decoded.covering(self.size, image, assume_srgb, finest=True)

    @contextmanager
    def _open(self) -> Iterator[rawpy.RawPy]:
        try:
            with rawpy.RawPy() as raw:
                # Given a name, which must be valid UTF-8, LibRaw reads only the parts it needs.
                if isinstance(self._source, Path) and str(self._source).isprintable():
                    raw.open_file(str(self._source))
                else:
                    with stream(self._source) as file:
                        raw.open_buffer(file)
                yield raw
        except rawpy.LibRawError as error:
            raise UnreadablePhoto(_UNSUPPORTED) from error


def _cameras_crop(sizes: rawpy.ImageSizes) -> Box:
    """The frame that the preview and photo managers show, within the one that LibRaw develops."""
    left, top = sizes.crop_left_margin - sizes.left_margin, sizes.crop_top_margin - sizes.top_margin
    crop = Box(max(left, 0), max(top, 0), sizes.crop_width, sizes.crop_height)
    whole = Box(0, 0, sizes.width, sizes.height)
    credible = whole.contains((crop.right, crop.bottom)) and crop.area > whole.area / 2
    return crop if credible else whole


def _jpeg_preview(raw: rawpy.RawPy) -> JpegDecoder | None:
    # rawpy has not implemented the HEVC preview of a Canon set to HDR PQ.
    with suppress(rawpy.LibRawNonFatalError, NotImplementedError, OSError, UnreadablePhoto):
        if isinstance(content := raw.extract_thumb().data, bytes):
            return JpegDecoder(content, "JPEG")
    return None


def _is_full_size(preview: tuple[int, int], sensor: tuple[int, int]) -> bool:
    shares = [preview[axis] / sensor[axis] for axis in (0, 1)]
    return 0.95 <= max(shares) <= 1.05 and max(preview) >= _SMALLEST_PREVIEW


def _stands_for(preview: tuple[int, int], frame: tuple[int, int]) -> bool:
    stretch = (preview[0] / preview[1]) / (frame[0] / frame[1])
    return max(preview) >= _SMALLEST_PREVIEW and abs(stretch - 1) < 0.03


def _read_metadata(source: Source, preview: JpegDecoder | None) -> Metadata:
    with stream(source) as file:
        head = file.read(1 << 19)
    start, end = head.find(b"<x:xmpmeta"), head.find(b"</x:xmpmeta>")
    xmp = head[start:end] + b"</x:xmpmeta>" if 0 <= start < end else b""
    if head.startswith((b"II", b"MM")):
        return Metadata(source, xmp)
    if head[4:12] == b"ftypcrx ":
        return Metadata(_join_cr3_exif(head), xmp)
    return preview.metadata if preview else Metadata(xmp=xmp)


def _join_cr3_exif(head: bytes) -> bytes:
    """Canon's CR3 keeps each EXIF directory as a little TIFF file in a box of its own."""
    joined = Image.Exif()
    with suppress(Exception):  # Broken metadata must not fail a good picture.
        for box, directory in ((b"CMT2", ExifTags.IFD.Exif), (b"CMT4", ExifTags.IFD.GPSInfo)):
            if (start := head.find(box)) >= 0:
                part = Image.Exif()
                part.load(head[start + len(box) :])
                joined[directory] = dict(part)
        return joined.tobytes().removeprefix(b"Exif\0\0")
    return b""
