"""What is refused, and in which words."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image

MAX_PIXELS = 250_000_000
MAX_BYTES = 500_000_000

TOO_MANY_BYTES = f"The file is larger than the limit of {MAX_BYTES // 10**6} MB."
TOO_MANY_PIXELS = f"The photo is larger than the limit of {MAX_PIXELS // 10**6} megapixels."
DAMAGED = "The photo is damaged or cut short. Copy it from the camera again."

# Pillow's own guard would turn away the photos of a 200 MP phone.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.simplefilter("error", Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", module="PIL.TiffImagePlugin")  # About odd EXIF tags.


class UnreadablePhoto(Exception):
    """A file cannot be used as a photo. The message says why, in words for its owner."""


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadablePhoto(TOO_MANY_PIXELS)
    if width < 1 or height < 1:
        raise UnreadablePhoto(DAMAGED)


@contextmanager
def reading() -> Iterator[None]:
    """Turn whatever a decoder raises about a bad file into ``UnreadablePhoto``."""
    try:
        yield
    except UnreadablePhoto:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise UnreadablePhoto(TOO_MANY_PIXELS) from error
    except MemoryError as error:
        raise UnreadablePhoto("There is not enough memory to open a photo this large.") from error
    except Exception as error:
        # Decoders raise almost any type. Only the operating system's errors carry a strerror.
        if isinstance(error, OSError) and error.strerror:
            raise UnreadablePhoto(f"The file cannot be read: {error.strerror}.") from error
        raise UnreadablePhoto(DAMAGED) from error
