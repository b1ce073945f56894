import logging
from typing import Any

import exifread

from ml_core.imaging.decoder import Source, stream
from recognition.capture.values import (
    Capture,
    first_known,
    parse_moment,
    real_place,
    signed_degrees,
)

# It warns about every odd tag, and when debugging it would log the place.
logging.getLogger("exifread").setLevel(logging.CRITICAL)

# "Image DateTime" is left out: it is the time of the last edit.
_DATE_AND_OFFSET_TAGS = (
    ("EXIF DateTimeOriginal", "EXIF OffsetTimeOriginal"),
    ("Image DateTimeOriginal", "EXIF OffsetTimeOriginal"),
    ("EXIF DateTimeDigitized", "EXIF OffsetTimeDigitized"),
)


def read_exif(source: Source) -> Capture:
    try:
        with stream(source) as file:
            found = exifread.process_file(file, details=False, extract_thumbnail=False)
    except Exception:  # Broken metadata must not fail a good picture.
        return Capture()
    tags = {name: tag.values for name, tag in found.items()}
    moments = (
        parse_moment(_text(tags, date) + _text(tags, offset))
        for date, offset in _DATE_AND_OFFSET_TAGS
    )
    place = real_place(_degrees(tags, "Latitude", "NS"), _degrees(tags, "Longitude", "EW"))
    return first_known(*moments, Capture(place=place))


def _text(tags: dict[str, Any], name: str) -> str:
    value = tags.get(name)
    return value if isinstance(value, str) else ""


def _degrees(tags: dict[str, Any], axis: str, letters: str) -> float | None:
    try:
        sexagesimal = [ratio.numerator / ratio.denominator for ratio in tags[f"GPS GPS{axis}"]]
    except KeyError, AttributeError, ZeroDivisionError:
        return None
    return signed_degrees(sexagesimal, _text(tags, f"GPS GPS{axis}Ref"), letters)
