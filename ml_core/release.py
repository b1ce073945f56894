"""A release: the folder of files that identification needs."""

import datetime
import hashlib
import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ml_core.array_files import load_arrays
from ml_core.arrays import Floats
from ml_core.backbone import BASE, SMALL
from ml_core.ranges import DamagedAtlas, RangeAtlas
from ml_core.recogniser.classifier import Classifier, Format1Classifier
from ml_core.recogniser.training_set import TrainingSet

FORMAT = 2
PIPELINE = 1
"""Raised whenever the same detector would give a photo another descriptor."""

STARTER = "starter"
MANIFEST = "manifest.json"
DETECTOR = "detector.npz"
CLASSIFIER = "classifier.npz"
DESCRIPTORS = "descriptors.npz"
SIMILARITY = "similarity.npz"
RANGES = "ranges.npz"
LEARNED_FILES = (DETECTOR, CLASSIFIER, DESCRIPTORS, SIMILARITY)
BACKBONES = {spec.repository: spec.sha256 for spec in (SMALL, BASE)}


class DamagedRelease(Exception):
    """The release is missing, changed or of another format. The message is for the user."""


@dataclass(frozen=True)
class ReleaseSpecies:
    code: str
    common_name: str
    scientific_name: str
    family: str
    training_photos: int = 0
    accuracy: float | None = None
    """On its training photos, each judged by a model that had not seen it."""
    confused_with: str | None = None

    @property
    def genus(self) -> str:
        return self.scientific_name.partition(" ")[0]


@dataclass(frozen=True)
class Manifest:
    identifier: str
    species: list[ReleaseSpecies]
    """The whole guide. The classifier's rows are those with training photos, in this order."""
    pairs: dict[str, list[str]]
    """Species that birders report together, by eBird's name for them."""
    learned_from: dict[str, int]
    """Photos by source."""
    validation: dict[str, float]
    checksums: dict[str, str]
    copy_of: str = ""
    """The release whose recogniser this is, when only the ranges are new."""
    trained_here: bool = True
    """False once it has come to another site, which holds none of the photos behind it."""
    created: str = field(default_factory=lambda: datetime.datetime.now(datetime.UTC).isoformat())
    format: int = FORMAT
    pipeline: int = PIPELINE
    backbones: dict[str, str] = field(default_factory=BACKBONES.copy)

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self), ensure_ascii=False), "utf-8")


@dataclass(frozen=True)
class Similarity:
    distances: Floats


class Release:
    """Reads each file when first needed, and checks it against the manifest."""

    def __init__(self, folder: Path, starter: bool = False) -> None:
        self.folder = folder
        try:
            fields: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
            reads_alike = (fields["pipeline"], fields["backbones"]) == (PIPELINE, BACKBONES)
            if not reads_alike or fields["format"] not in (1, FORMAT):
                raise DamagedRelease(f"The release in {folder} needs another version of Birdsnap.")
            fields["species"] = [ReleaseSpecies(**one) for one in fields["species"]]
            if starter:
                name = f"{STARTER}-{fields['identifier']}"
                fields.update(identifier=name, copy_of="", trained_here=False)
            self.manifest = Manifest(**fields)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self._damaged(MANIFEST) from error
        self.id = self.manifest.identifier
        self.species = self.manifest.species
        self.learned_species = [one for one in self.species if one.training_photos]

    @property
    def descriptor_version(self) -> str:
        return descriptor_version(self.manifest.checksums[DETECTOR])

    @cached_property
    def ranges(self) -> RangeAtlas | None:
        try:
            return RangeAtlas(self.folder / RANGES) if (self.folder / RANGES).exists() else None
        except DamagedAtlas as error:
            raise self._damaged(RANGES) from error

    def classifier(self) -> Classifier:
        if self.manifest.format == 1:
            return self.load(CLASSIFIER, Format1Classifier).upgraded()
        return self.load(CLASSIFIER, Classifier)

    def descriptors(self) -> TrainingSet:
        return self.load(DESCRIPTORS, TrainingSet)

    def similarity(self) -> tuple[list[str], Floats]:
        """The species that have photos, and the visual distances between them, averaging one."""
        codes = [one.code for one in self.learned_species]
        return codes, self.load(SIMILARITY, Similarity).distances

    def load[T](self, name: str, kind: type[T]) -> T:
        return load_arrays(self.checked(name), kind)

    def checked(self, name: str) -> Path:
        path = self.folder / name
        if not path.is_file() or checksum(path) != self.manifest.checksums.get(name):
            raise self._damaged(name)
        return path

    def files(self) -> list[Path]:
        """Every file, checked; the manifest last."""
        ranges = [self.folder / RANGES] if self.ranges else []
        return [*map(self.checked, LEARNED_FILES), *ranges, self.folder / MANIFEST]

    def _damaged(self, name: str) -> DamagedRelease:
        return DamagedRelease(
            f"{self.folder / name} is missing or damaged. Make another release active in the "
            "admin, restore a backup, or reinstall Birdsnap if it is the starter's."
        )


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def descriptor_version(detector_checksum: str) -> str:
    return f"{PIPELINE}-{detector_checksum[:16]}"
