"""What a person can tell us besides the photo, and the checks that every way in applies to it."""

import datetime
import math
from dataclasses import dataclass, field

from ml_core.geometry import Point
from ml_core.recogniser.answer import Clicks, Whereabouts
from recognition.capture.values import Place

MAX_PHOTOS = 6


@dataclass(frozen=True)
class Question:
    date: datetime.date | None = None
    place: Place | None = None
    use_place: bool = True
    clicks: Clicks = field(default_factory=Clicks)
    top: int = 5

    @property
    def whereabouts(self) -> Whereabouts | None:
        return Whereabouts(*self.place, self.date) if self.place and self.use_place else None


def parse_point(text: str) -> Point:
    """``X,Y`` as a point. Raises ``ValueError``, with a message for the user."""
    try:
        x, y = (float(part) for part in text.split(","))
    except ValueError:
        x = y = math.nan
    if not math.isfinite(x + y):
        raise ValueError("Give a point in pixels as X,Y, such as 1702,1130.")
    return x, y


def clicks_outside(clicks: Clicks, width: int, height: int) -> dict[str, str]:
    """A message for each click that misses a photo of this size."""
    return {
        name: f"The {name} is outside the photo, which is {width} by {height} pixels."
        for name, point in (("eye", clicks.eye), ("tail", clicks.tail))
        if point and not (0 <= point[0] <= width and 0 <= point[1] <= height)
    }
