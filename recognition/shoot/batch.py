"""Identifying shots from disk, several at a time, with results in order and memory flat."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ml_core.imaging import Photo, UnreadablePhoto, open_photo
from recognition.capture import Capture, first_known, read_capture
from recognition.identify import UNPROCESSABLE, Json, Outcome, identify, report
from recognition.question import Question
from recognition.shoot.shots import Shot
from recognition.shoot.sidecars import keyword_for, sidecar_capture, write_sidecars
from recognition.shoot.track import Track

if TYPE_CHECKING:
    from ml_core.recogniser.recogniser import Recogniser

type Bird = Sequence[Shot]
"""The shots that get one answer between them."""


class Finished(NamedTuple):
    report: Json
    sidecar_problems: Sequence[str] = ()


@dataclass(frozen=True)
class Batch:
    recogniser: Recogniser
    question: Question
    """What the user said, which overrides whatever the files say."""
    track: Track | None = None
    write_keywords: bool = False
    threads: int = 1

    def run(self, birds: Iterable[Bird]) -> Iterator[Finished]:
        with ThreadPoolExecutor(self.threads) as pool:
            started: deque[tuple[Bird, Future[Json]]] = deque()
            for bird in birds:
                started.append((bird, pool.submit(self._answer, bird)))
                if len(started) > 4 * self.threads:
                    yield self._finish(*started.popleft())
            while started:
                yield self._finish(*started.popleft())

    def crashed(self, bird: Bird) -> Finished:
        return Finished(self._failure(bird[0].files[0], bird, UNPROCESSABLE))

    def _finish(self, bird: Bird, answering: Future[Json]) -> Finished:
        """In turn, since shots may share a sidecar."""
        answer = answering.result()
        shots = bird if self.write_keywords and answer["status"] == "done" else ()
        problems = [text for shot in shots for text in write_sidecars(shot, keyword_for(answer))]
        return Finished(answer, problems)

    def _answer(self, bird: Bird) -> Json:
        answer = self._answer_from([shot.files[0] for shot in bird], bird)
        if answer["status"] == "failed" and any(len(shot.files) > 1 for shot in bird):
            from_raw = self._answer_from([shot.files[-1] for shot in bird], bird)
            return from_raw if from_raw["status"] == "done" else answer
        return answer

    def _answer_from(self, files: list[Path], bird: Bird) -> Json:
        photos = []
        for file in files:
            try:
                photos.append(open_photo(file))
            except UnreadablePhoto as error:
                return self._failure(file, bird, str(error))
        capture = first_known(*map(self._capture, bird, photos, strict=True))
        question = replace(
            self.question,
            date=self.question.date or capture.date,
            place=self.question.place or capture.place,
        )
        outcome = identify(self.recogniser, photos, question)
        size = photos[0].width, photos[0].height
        return _names(files[0], bird) | report(outcome, question, size)

    def _failure(self, file: Path, bird: Bird, error: str) -> Json:
        return _names(file, bird) | report(Outcome(error=error), self.question, None)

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


def _names(read: Path, bird: Bird) -> Json:
    return {"file": str(read), "files": [str(file) for shot in bird for file in shot.files]}


def _same_clock(own: Capture, sidecar: Capture) -> bool:
    if own.time is None or own.date != sidecar.date:
        return False
    return sidecar.time is None or sidecar.time == own.time.replace(tzinfo=None)
