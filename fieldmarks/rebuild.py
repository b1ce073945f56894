"""Bringing everything that compares species up to date with the active release and the photos."""

from fieldmarks.building import rebuild_marks
from fieldmarks.likeness import follow_release
from fieldmarks.plates.rebuild import rebuild_plates
from ml_core.progress import Progress, silent


def rebuild(progress: Progress = silent) -> None:
    """Look-alikes, trees, plates and marks: of the last two, only those whose photos changed."""
    follow_release(progress)
    rebuild_plates(progress)
    rebuild_marks(progress)
