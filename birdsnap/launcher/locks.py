"""File locks that the kernel releases when their holders die, even by `kill -9`."""

import fcntl
from typing import IO


def try_lock(file: IO[str]) -> bool:
    """Take the file's exclusive lock if nobody else holds any. Closing the file releases it."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
