"""How long jobs say where they are."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Never

type Progress = Callable[[str, int, int], None]
"""Called with the stage's name, the steps done and the steps in all."""


def silent(stage: str, done: int, total: int) -> None:
    """For callers that show no progress."""


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Draw a bar a stage on standard error; in a log, seldom."""
    from tqdm import tqdm

    bars: dict[str, tqdm[Never]] = {}

    def close() -> None:
        while bars:
            bars.popitem()[1].close()

    def show(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            close()
            interval = 0.1 if sys.stderr.isatty() else 30
            bars[stage] = tqdm(
                desc=stage, total=total, initial=done, mininterval=interval, maxinterval=60
            )
        bars[stage].total = total
        bars[stage].update(done - bars[stage].n)

    try:
        yield show
    finally:
        close()
