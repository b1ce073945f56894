"""When and where a photo was taken, as far as its metadata really says."""

from ml_core.imaging import Photo
from recognition.capture.exif import read_exif
from recognition.capture.values import Capture, Place, first_known

__all__ = ["Capture", "Place", "first_known", "read_capture"]


def read_capture(photo: Photo) -> Capture:
    capture = read_exif(photo.metadata.exif)
    if photo.metadata.xmp and not (capture.date and capture.place):
        from recognition.capture.xmp import read_xmp

        return first_known(capture, read_xmp(photo.metadata.xmp))
    return capture
