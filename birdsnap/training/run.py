"""The stages of `train`."""

import logging
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from birdsnap.training.detector import learn_detector
from birdsnap.training.gathering import remembered_photos, training_set
from birdsnap.training.reading import read_photos
from birdsnap.training.report import TrainingError, TrainingReport
from birdsnap.training.writing import guide_species, write_release
from ml_core.array_files import load_arrays
from ml_core.progress import Progress, silent
from ml_core.recogniser.descriptor import Compressor
from ml_core.recogniser.fitting import Fitter
from ml_core.recogniser.reader import Detector
from ml_core.recogniser.training_set import TrainingSet
from ml_core.release import (
    DETECTOR,
    FORMAT,
    RANGES,
    DamagedRelease,
    Release,
    ReleaseSpecies,
    checksum,
    descriptor_version,
)
from species import releases
from species.locks import try_lock

logger = logging.getLogger(__name__)


def train_release(
    force: bool = False, progress: Progress = silent, no_bird_folder: Path | None = None
) -> TrainingReport:
    """Make a release, make it active unless it is clearly worse, and bring the guide up to it.

    Given a folder of photos with no bird, the detector is learned anew as well.
    """
    from fieldmarks.rebuild import rebuild

    with try_lock("train") as alone:
        if not alone:
            raise TrainingError("The site is training already. Wait for that to end.")
        with TemporaryDirectory() as scratch:
            report = make_release(Path(scratch), force, no_bird_folder, progress)
        if report.is_active:
            try:
                rebuild(progress)
            except Exception as error:
                logger.exception("The guide could not follow release %s", report.release)
                raise TrainingError(
                    f"Release {report.release} is active and is naming birds, but its look-alikes, "
                    "plates and field marks are not all made. Train again to finish them. "
                    f"The cause: {str(error) or type(error).__name__}"
                ) from error
    return report


def make_release(
    folder: Path, force: bool, no_bird_folder: Path | None, progress: Progress
) -> TrainingReport:
    if no_bird_folder:
        shutil.copyfile(learn_detector(no_bird_folder, progress), folder / DETECTOR)
    else:
        shutil.copyfile(releases.active_release().checked(DETECTOR), folder / DETECTOR)
    detector = load_arrays(folder / DETECTOR, Detector)
    version = descriptor_version(checksum(folder / DETECTOR))

    previous, starter = _usable(releases.active_release), _usable(releases.starter_release)
    memories = {one: remembered_photos(one) for one in (previous, starter) if one}
    remembered = [known for one, known in memories.items() if one.descriptor_version == version]
    unreadable = read_photos(detector, version, remembered, progress)
    releases.unload()  # Fitting needs the memory.
    photos, species = training_set(version, remembered), guide_species()
    if previous and not force and _is_unchanged(previous, memories[previous], photos, species):
        return TrainingReport(previous.id, unreadable=unreadable)
    pictured = set(photos.codes.tolist())
    codes = [one.code for one in species if one.code in pictured]
    if len(codes) < 2:
        raise TrainingError("Training needs photos of at least two species.")

    fit = Fitter(photos, detector.compressor, codes).fit(progress)
    photos = replace(photos, named_as=fit.named_as)
    manifest = write_release(folder, species, photos, fit)
    # Looked up again, since an import of sightings may have ended meanwhile.
    if (current := _usable(releases.active_release)) and current.ranges:
        shutil.copyfile(current.ranges.path, folder / RANGES)

    report = TrainingReport(
        releases.publish(folder, trained_here=True).id,
        is_new=True,
        photos=int(fit.photo_counts.sum()),
        species=len(codes),
        unreadable=unreadable,
        accuracy=manifest.validation.get("accuracy"),
    )
    if previous:
        before = memories[previous]
        report.forgotten = sorted(set(before.codes[~before.own].tolist()) - pictured)
        if previous.descriptor_version == version:
            unseen = _named_by(previous, detector.compressor, photos, before)
            before = TrainingSet.joined([before, unseen])
        report.compare(before, photos, {one.code: one.common_name for one in species})
    report.is_active = force or not report.is_clearly_worse
    if report.is_active:
        releases.activate(report.release)
    return report


def _usable(open_release: Callable[[], Release]) -> Release | None:
    """A new detector can be learned with no release to start from."""
    try:
        return open_release()
    except DamagedRelease:
        return None


def _is_unchanged(
    previous: Release, before: TrainingSet, photos: TrainingSet, species: list[ReleaseSpecies]
) -> bool:
    named = [
        ReleaseSpecies(one.code, one.common_name, one.scientific_name, one.family)
        for one in previous.species
    ]
    is_current = previous.manifest.format == FORMAT and named == species
    return is_current and all(
        np.array_equal(getattr(before, column), getattr(photos, column))
        for column in ("digests", "codes", "vectors")
    )


def _named_by(
    release: Release, compressor: Compressor, photos: TrainingSet, seen: TrainingSet
) -> TrainingSet:
    """The photos that the release has not seen, unlabelled, with its answers."""
    new = photos.subset(~np.isin(photos.digests, seen.digests))
    logits = release.classifier().logits(compressor.expand(new.vectors))
    codes = np.array([one.code for one in release.learned_species])
    return replace(new, codes=np.full(len(new), ""), named_as=codes[logits.argmax(axis=1)])
