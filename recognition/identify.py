"""The one identification function, and the JSON that the API and the command both give."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from ml_core.imaging import Photo, UnreadablePhoto
from ml_core.recogniser.answer import Answer
from recognition.question import Question, clicks_outside

if TYPE_CHECKING:
    from ml_core.recogniser.recogniser import Recogniser

logger = logging.getLogger(__name__)

type Json = dict[str, Any]

UNPROCESSABLE = "This photo could not be processed. Try it again as a JPEG."

_NO_ANSWER: Json = {
    "verdict": None,
    "place_used": False,
    "outside_mapped_area": False,
    "box": None,
    "parts": None,
    "other_birds": [],
    "group": None,
    "results": [],
    "thin_relatives": [],
    "release": None,
}


@dataclass(frozen=True)
class Outcome:
    """An answer, or why there is none. With neither, it is still to come."""

    answer: Json | None = None
    error: str = ""

    @property
    def status(self) -> str:
        return "failed" if self.error else "done" if self.answer else "pending"


def identify(recogniser: Recogniser, photos: Sequence[Photo], question: Question) -> Outcome:
    """Name the one bird that the photos show. Clicks and boxes are in the first photo."""
    if misses := clicks_outside(question.clicks, photos[0].width, photos[0].height):
        return Outcome(error=" ".join(misses.values()))
    try:
        answer = recogniser.identify(photos, question.clicks, question.whereabouts, question.top)
    except UnreadablePhoto as error:
        return Outcome(error=str(error))
    except Exception:  # One odd photo must not end a day's shoot, nor keep its sender waiting.
        logger.exception("The recogniser failed on a photo.")
        return Outcome(error=UNPROCESSABLE)
    return Outcome(_answer_json(answer))


def report(outcome: Outcome, question: Question, size: tuple[int, int] | None) -> Json:
    width, height = size or (None, None)
    latitude, longitude = question.place or (None, None)
    return {
        "status": outcome.status,
        "error": outcome.error or None,
        "width": width,
        "height": height,
        "date": question.date.isoformat() if question.date else None,
        "latitude": latitude,
        "longitude": longitude,
        **_NO_ANSWER,
        **(outcome.answer or {}),
    }


def _answer_json(answer: Answer) -> Json:
    return {
        "verdict": answer.verdict,
        "place_used": answer.place_used,
        "outside_mapped_area": answer.outside_mapped_area,
        "box": _whole_pixels(answer.box) if answer.box else None,
        "parts": {name: _whole_pixels(point) for name, point in answer.parts.items()} or None,
        "other_birds": [_whole_pixels(box) for box in answer.other_birds],
        "group": _rounded(asdict(answer.group)) if answer.group else None,
        "results": [_rounded(asdict(candidate)) for candidate in answer.results],
        "thin_relatives": [asdict(relative) for relative in answer.thin_relatives],
        "release": answer.release,
    }


def _whole_pixels(values: Iterable[float]) -> list[int]:
    return [round(value) for value in values]


def _rounded(fields: Json) -> Json:
    """Four significant figures, so that a small probability never reads as zero."""
    return {
        name: float(f"{value:.4g}") if name.endswith("probability") else value
        for name, value in fields.items()
    }
