"""Bringing everything that compares species up to date with the active release and the photos."""

from fieldmarks.building import rebuild_marks
from fieldmarks.likeness import rebuild_likeness
from ml_core.progress import Progress, silent


def rebuild(progress: Progress = silent) -> None:
    """Look-alikes, trees, plates and marks: of the last two, only those whose photos changed."""
    from fieldmarks.plates.rebuild import rebuild_plates

    follow_release(progress)
    rebuild_plates(progress)
    rebuild_marks(progress)


def follow_release(progress: Progress = silent) -> None:
    """Take the look-alikes and the similarity tree from the active release."""
    from species.releases import active_release

    release = active_release()
    progress("Finding look-alikes", 0, 1)
    photo_counts = {species.code: species.training_photos for species in release.species}
    rebuild_likeness(*release.similarity(), photo_counts)
    progress("Finding look-alikes", 1, 1)
