"""GPX tracks: where the photographer was at a given moment."""

import datetime
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from recognition.capture.values import Capture, Place, real_place

_REACH_SECONDS = 30 * 60


class UnreadableTrack(Exception):
    """The message names the file and the cause."""


class _Fix(NamedTuple):
    second: float
    place: Place


class Track:
    def __init__(self, files: Iterable[Path], camera_zone: datetime.tzinfo) -> None:
        """``camera_zone`` is for photos that do not record their offset from UTC."""
        self._fixes = sorted(fix for file in files for fix in _read(file))
        self._camera_zone = camera_zone

    def place_of(self, capture: Capture) -> Place | None:
        """Between the fixes on either side, or at one alone, if they are within half an hour."""
        if capture.date is None or capture.time is None:
            return None
        zone = capture.time.tzinfo or self._camera_zone
        second = datetime.datetime.combine(capture.date, capture.time, zone).timestamp()
        index = bisect_left(self._fixes, second, key=lambda fix: fix.second)
        around = self._fixes[max(index - 1, 0) : index + 1]
        near = [fix for fix in around if abs(fix.second - second) <= _REACH_SECONDS]
        if len(near) < 2:
            return near[0].place if near else None
        (start, before), (end, after) = near
        share = (second - start) / (end - start)
        eastward = _wrapped(after.longitude - before.longitude)
        return real_place(
            before.latitude + share * (after.latitude - before.latitude),
            _wrapped(before.longitude + share * eastward),
        )


def _wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


def _read(path: Path) -> list[_Fix]:
    from lxml import etree

    def fixes() -> Iterator[_Fix]:
        with path.open("rb") as file:
            for _, point in etree.iterparse(file, tag="{*}trkpt", resolve_entities=False):
                place = real_place(float(point.get("lat", "")), float(point.get("lon", "")))
                if place and (time := point.findtext("{*}time", "").strip()):
                    moment = datetime.datetime.fromisoformat(time)
                    # GPX times are UTC, whether or not they say so.
                    yield _Fix(
                        moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp(), place
                    )
                point.clear()

    try:
        found = list(fixes())
    except OSError as error:
        raise UnreadableTrack(f"{path} cannot be read: {error.strerror}.") from error
    except (etree.XMLSyntaxError, ValueError) as error:
        raise UnreadableTrack(f"{path} is not a whole GPX file: {error}") from error
    if not found:
        raise UnreadableTrack(f"{path} has no track points with times. Is it a planned route?")
    return found
