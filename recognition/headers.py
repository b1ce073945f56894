"""Reading an upload's headers in a process apart, since a bad file can crash or hang a decoder."""

import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from subprocess import PIPE, Popen
from typing import IO, Any

from ml_core.imaging import UnreadablePhoto, open_photo
from ml_core.imaging.decoder import Source
from recognition.capture import Capture, read_capture
from recognition.identify import UNPROCESSABLE

_MOST_PROCESSOR_SECONDS = 5
_PROGRAM = [sys.executable, "-P", "-c", f"import {__name__}; {__name__}.serve()"]


@dataclass(frozen=True)
class Headers:
    width: int
    height: int
    capture: Capture


class HeaderReader:
    """Starts its process when first needed, and again after a crash. Threads may share it."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._process: Any = None

    def read(self, source: Source) -> Headers:
        """Raises ``UnreadablePhoto``."""
        with self._turn:
            if self._process is None or self._process.poll() is not None:
                # BLAS's idle threads would spin away the time that is allowed.
                environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
                self._process = Popen(_PROGRAM, stdin=PIPE, stdout=PIPE, env=environment)
            try:
                _send(source, self._process.stdin)
                reply: Headers | UnreadablePhoto = pickle.load(self._process.stdout)
            except EOFError, BrokenPipeError:
                self._process.wait()
                reply = UnreadablePhoto(UNPROCESSABLE)
        if isinstance(reply, UnreadablePhoto):
            raise reply
        return reply


def serve() -> None:
    """Answer a ``HeaderReader`` until its process has gone."""
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            _send(_read(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)


def _read(source: Source) -> Headers | UnreadablePhoto:
    signal.setitimer(signal.ITIMER_PROF, _MOST_PROCESSOR_SECONDS)  # Its signal ends the process.
    try:
        photo = open_photo(source)
    except UnreadablePhoto as error:
        return error
    return Headers(photo.width, photo.height, read_capture(photo))


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
