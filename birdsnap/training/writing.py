"""Writing a fitted classifier, and what it learned from, as a release's folder."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from ml_core.array_files import save_arrays
from ml_core.recogniser.fitting import Fit
from ml_core.recogniser.training_set import TrainingSet
from ml_core.release import (
    CLASSIFIER,
    DESCRIPTORS,
    LEARNED_FILES,
    SIMILARITY,
    Manifest,
    ReleaseSpecies,
    Similarity,
    checksum,
)
from species.models import Species
from species.taxonomy import taxonomy


def guide_species() -> list[ReleaseSpecies]:
    columns = ("code", "common_name", "scientific_name", "family_common", "family")
    rows = Species.objects.order_by("taxonomic_order", "code").values_list(*columns)
    return [
        ReleaseSpecies(code, common, latin, family or latin_family)
        for code, common, latin, family, latin_family in rows
    ]


def write_release(
    folder: Path, species: list[ReleaseSpecies], photos: TrainingSet, fit: Fit
) -> Manifest:
    """The detector's file is there already. ``photos`` carry their held-out answers."""
    save_arrays(folder / CLASSIFIER, fit.classifier)
    save_arrays(folder / DESCRIPTORS, photos)
    save_arrays(folder / SIMILARITY, Similarity(fit.distances))
    judged = photos.subset(photos.named_as != "")
    answers: dict[str, Counter[str]] = defaultdict(Counter)
    for code, named in zip(judged.codes.tolist(), judged.named_as.tolist(), strict=True):
        answers[code][named] += 1
    counts = dict(zip(fit.codes.tolist(), fit.photo_counts.tolist(), strict=True))
    validation: dict[str, float] = {"photos": len(judged)}
    if len(judged):
        validation["accuracy"] = round(float((judged.named_as == judged.codes).mean()), 4)
    codes = {one.code for one in species}
    manifest = Manifest(
        identifier="unpublished",
        species=[_with_results(one, counts.get(one.code, 0), answers[one.code]) for one in species],
        pairs={name: list(pair) for name, pair in taxonomy().slashes if codes.issuperset(pair)},
        learned_from=dict(Counter(photos.sources.tolist()).most_common()),
        validation=validation,
        checksums={name: checksum(folder / name) for name in LEARNED_FILES},
    )
    manifest.write(folder)
    return manifest


def _with_results(species: ReleaseSpecies, photos: int, answers: Counter[str]) -> ReleaseSpecies:
    mistakes = (code for code, _ in answers.most_common() if code != species.code)
    return replace(
        species,
        training_photos=photos,
        accuracy=round(answers[species.code] / answers.total(), 3) if answers else None,
        confused_with=next(mistakes, None),
    )
