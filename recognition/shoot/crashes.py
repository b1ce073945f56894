"""Working through a list in a child process, so that an item which crashes it fails alone."""

import multiprocessing
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress


def surviving_crashes[Item, Result](
    work: Callable[[Sequence[Item]], Iterable[Result]],
    items: Sequence[Item],
    crashed: Callable[[Item], Result],
) -> Iterator[Result]:
    """One result an item, in order. The child is forked, so ``work`` must own no threads yet."""
    done = 0
    while done < len(items):
        for result in _from_a_child(work, items[done:]):
            done += 1
            yield result
        # Several were under way at the crash, so the next is blamed only if it crashes alone.
        for suspect in items[done : done + 1]:
            done += 1
            yield from list(_from_a_child(work, [suspect])) or [crashed(suspect)]


def _from_a_child[Item, Result](
    work: Callable[[Sequence[Item]], Iterable[Result]], items: Sequence[Item]
) -> Iterator[Result]:
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def send_results() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides when to stop.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        receiver.close()
        for result in work(items):
            sender.send(result)

    child = multiprocessing.get_context("fork").Process(target=send_results, daemon=True)
    with sender:
        child.start()
    try:
        with receiver, suppress(EOFError, OSError):  # The second, if it dies in mid-message.
            while True:
                yield receiver.recv()
    finally:
        child.kill()
        child.join()
