"""Identifying shots from disk, several at a time, with results in order and memory flat."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ml_core.imaging import Photo, UnreadablePhoto, open_photo
from recognition.capture import Capture, first_known, read_capture
from recognition.identify import Json, Outcome, identify, report
from recognition.question import Question
from recognition.shoot.shots import Shot
from recognition.shoot.sidecars import sidecar_capture
from recognition.shoot.track import Track

if TYPE_CHECKING:
    from ml_core.recogniser.recogniser import Recogniser

Bird = Sequence[Shot]
"""The shots that get one answer between them."""


@dataclass(frozen=True)
class Batch:
    recogniser: "Recogniser"
    question: Question
    """What the user said, which overrides whatever the files say."""
    track: Track | None = None

    def run(self, birds: Iterable[Bird], threads: int) -> Iterator[Json]:
        pool = ThreadPoolExecutor(threads)
        started: deque[Future[Json]] = deque()
        try:
            for bird in birds:
                started.append(pool.submit(self._answer, bird))
                if len(started) > 4 * threads:
                    yield started.popleft().result()
            while started:
                yield started.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _answer(self, bird: Bird) -> Json:
        answer = self._answer_from([shot.files[0] for shot in bird], bird)
        if answer["status"] == "failed" and any(len(shot.files) > 1 for shot in bird):
            from_raw = self._answer_from([shot.files[-1] for shot in bird], bird)
            return from_raw if from_raw["status"] == "done" else answer
        return answer

    def _answer_from(self, files: list[Path], bird: Bird) -> Json:
        names = {
            "file": str(files[0]),
            "files": [str(file) for shot in bird for file in shot.files],
        }
        photos = []
        for file in files:
            try:
                photos.append(open_photo(file))
            except UnreadablePhoto as error:
                failure = report(Outcome(error=str(error)), self.question, None)
                return names | {"file": str(file)} | failure
        capture = first_known(*map(self._capture, bird, photos))
        question = replace(
            self.question,
            date=self.question.date or capture.date,
            place=self.question.place or capture.place,
        )
        outcome = identify(self.recogniser, photos, question)
        return names | report(outcome, question, (photos[0].width, photos[0].height))

    def _capture(self, shot: Shot, photo: Photo) -> Capture:
        """A sidecar comes before the photo, since it holds its owner's later corrections."""
        own = read_capture(photo)
        capture = first_known(sidecar_capture(shot, dated_already=bool(own.date)), own)
        if not (capture.date and capture.place):
            for twin in shot.files[1:]:
                with suppress(UnreadablePhoto):
                    capture = first_known(capture, read_capture(open_photo(twin)))
        if self.track and not capture.place:
            # darktable copies the time to its sidecar without the offset that the camera gave.
            timed = own if _same_clock(own, capture) else capture
            return replace(capture, place=self.track.place_of(timed))
        return capture


def _same_clock(own: Capture, sidecar: Capture) -> bool:
    if own.time is None or own.date != sidecar.date:
        return False
    return sidecar.time is None or sidecar.time == own.time.replace(tzinfo=None)
