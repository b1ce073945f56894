"""XMP sidecars. darktable and digiKam keep ``name.ext.xmp`` beside any photo. Lightroom keeps
``name.xmp``, and only for a camera's own RAW format: for the rest it looks inside the photo.
"""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

from ml_core.imaging import RAW_SUFFIXES, UnreadablePhoto, open_photo
from recognition.capture import Capture, first_known
from recognition.identify import Json
from recognition.shoot.shots import Shot, is_raw

NEEDS_REVIEW = "needs review"


def sidecar_capture(shot: Shot, *, dated_already: bool = False) -> Capture:
    """The date and place that a photo manager has recorded beside the shot."""
    captures = []
    for name, file in product((_short_name, _long_name), shot.files):
        with suppress(OSError):
            packet = name(file).read_bytes()
            from recognition.capture.xmp import read_xmp

            captures.append(read_xmp(packet, dated_already=dated_already))
    return first_known(*captures)


def keyword_for(report: Json) -> str:
    confident = report["verdict"] == "confident"
    return str(report["results"][0]["common_name"]) if confident else NEEDS_REVIEW


def write_sidecars(shot: Shot, keyword: str) -> Iterator[str]:
    """Write each of the shot's sidecars, yielding a message for any that is left as it was."""
    for file in shot.files:
        try:
            short = [_short_name(file)] if _owns_short_name(file) else []
            for sidecar in [*short, _long_name(file)]:
                if not _write(sidecar, file, keyword):
                    yield f"{sidecar} is not valid XMP, so it was left as it is."
        except OSError as error:
            yield f"The sidecar of {file} cannot be written: {error.strerror}."


def _owns_short_name(photo: Path) -> bool:
    """Where ``a.NEF`` and an edited ``a.tif`` lie together, ``a.xmp`` speaks for the RAW alone."""
    if is_raw(photo):
        return photo.suffix.lower() != ".dng" or _short_name(photo).exists()
    raws = (photo.with_suffix(spelt) for raw in RAW_SUFFIXES for spelt in (raw, raw.upper()))
    return _short_name(photo).exists() and not any(raw.exists() for raw in raws)


def _write(sidecar: Path, photo: Path, keyword: str) -> bool:
    from recognition.shoot.keywords import BLANK, with_keyword

    if before := sidecar.exists() and sidecar.read_bytes():
        after = with_keyword(before, keyword)
    else:
        after = with_keyword(_inherited(photo), keyword) or with_keyword(BLANK, keyword)
    if after and after != before:
        _replace(sidecar.resolve(), after)
    return after is not None


def _inherited(photo: Path) -> bytes:
    """What a new sidecar starts from, lest it hide ratings and keywords given before."""
    with suppress(OSError):
        return _short_name(photo).read_bytes()
    with suppress(UnreadablePhoto):
        return open_photo(photo).metadata.xmp
    return b""


def _replace(path: Path, content: bytes) -> None:
    """Swap the file in whole, so that an interruption cannot lose the edits that it holds."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content)
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _short_name(photo: Path) -> Path:
    return _as_spelt(photo.parent / photo.stem)


def _long_name(photo: Path) -> Path:
    return _as_spelt(photo)


def _as_spelt(base: Path) -> Path:
    lower, upper = Path(f"{base}.xmp"), Path(f"{base}.XMP")
    return upper if upper.exists() and not lower.exists() else lower
