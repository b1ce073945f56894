"""Adds a collection's photos to the reference set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from ml_core.datasets import LabelledPhoto
from ml_core.geometry import Box
from ml_core.imaging import MAX_BYTES, UnreadablePhoto
from ml_core.imaging.limits import TOO_MANY_BYTES
from ml_core.progress import Progress, silent
from species.membership import MembershipError, add_species
from species.models import ReferencePhoto, Species
from species.names import Names, find_taxon, is_loose, site_names
from species.photo_store import digest_of, store_photo

_BATCH = 500


@dataclass
class ImportReport:
    added: int = 0
    already_here: int = 0
    new_species: list[str] = field(default_factory=list)
    unknown_species: Counter[str] = field(default_factory=Counter)
    """Photos by label, and why the label was not taken."""
    notes: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)

    def lines(self, most_failures: int = 20) -> list[str]:
        lines = [
            f"{self.added} added, {self.already_here} already here, "
            f"{self.unknown_species.total()} of unknown species, {len(self.failed)} failed."
        ]
        lines += [f"New species: {name}" for name in self.new_species]
        lines += self.notes
        lines += [f"Left out {count} of {why}" for why, count in self.unknown_species.most_common()]
        lines += [f"Failed: {failure}" for failure in self.failed[:most_failures]]
        if len(self.failed) > most_failures:
            lines.append(f"{len(self.failed) - most_failures} more failed.")
        return lines


def import_photos(
    photos: Sequence[LabelledPhoto], *, add_missing: bool = False, progress: Progress = silent
) -> ImportReport:
    """A file that is already here keeps its row, so an import can be repeated or resumed."""
    report = ImportReport()
    names = site_names()
    names_a_bird = cache(lambda label: bool(names.candidates(label) or find_taxon(label)))
    photos = [
        replace(one, label=next(filter(names_a_bird, (one.label, *one.other_labels)), one.label))
        for one in photos
    ]
    species = _species_by_label(photos, names, add_missing, report)
    for start in range(0, len(photos), _BATCH):
        progress("Importing photos", start, len(photos))
        batch = [photo for photo in photos[start : start + _BATCH] if photo.label in species]
        _import_batch(batch, species, report)
    progress("Importing photos", len(photos), len(photos))
    return report


def _species_by_label(
    photos: Sequence[LabelledPhoto], names: Names, add_missing: bool, report: ImportReport
) -> dict[str, Species]:
    by_code = {species.code: species for species in Species.objects.all()}
    found = {}
    for label, count in Counter(photo.label for photo in photos).items():
        code = names.resolve(label)
        if code is None and add_missing and not names.candidates(label):
            if (taxon := find_taxon(label)) and taxon.code not in by_code:
                try:
                    by_code[taxon.code] = add_species(taxon)
                except MembershipError as error:
                    report.unknown_species[f"“{label}”: {error}"] = count
                    continue
                report.new_species.append(taxon.common_name)
            code = taxon.code if taxon else None
        if code:
            found[label] = by_code[code]
            if (taxon := find_taxon(label)) and taxon.code != code:
                report.notes.append(
                    f"Took “{label}” as {by_code[code]}, which once had that name. "
                    f"For {taxon.common_name}, write {taxon.code}."
                )
        else:
            report.unknown_species[f"“{label}”: {_why_unknown(label, names, by_code)}"] = count
    return found


def _why_unknown(label: str, names: Names, by_code: dict[str, Species]) -> str:
    if candidates := names.candidates(label):
        return "could be " + " or ".join(by_code[code].common_name for code in candidates)
    if taxon := find_taxon(label):
        return f"{taxon.common_name} is not in the guide; --add-species adds it"
    return "not a name or code of any species"


def _import_batch(
    batch: list[LabelledPhoto], species: dict[str, Species], report: ImportReport
) -> None:
    digests = {}
    for photo in batch:
        try:
            digests[photo] = _digest(photo.path)
        except UnreadablePhoto as error:
            report.failed.append(f"{photo.path}: {error}")
        except OSError as error:
            report.failed.append(f"{photo.path}: {error.strerror}")
    present = ReferencePhoto.objects.filter(digest__in=digests.values())
    species_ids = dict(present.values_list("digest", "species"))
    rows = []
    for photo, digest in digests.items():
        if digest not in species_ids:
            try:
                rows.append(_row(photo, species[photo.label]))
                species_ids[digest] = species[photo.label].pk
            except UnreadablePhoto as error:
                report.failed.append(f"{photo.path}: {error}")
        elif species_ids[digest] == species[photo.label].pk:
            report.already_here += 1
        else:
            report.failed.append(f"{photo.path}: the same file is here as another species")
    ReferencePhoto.objects.bulk_create(rows, ignore_conflicts=True)
    report.added += len(rows)
    # A file that any collection tests on must not be learned from.
    tests = [digest for photo, digest in digests.items() if photo.split == "test"]
    present.filter(digest__in=tests, split="train").update(split="test")


def _digest(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise UnreadablePhoto(TOO_MANY_BYTES)
    return digest_of(path.read_bytes())


def _row(photo: LabelledPhoto, species: Species) -> ReferencePhoto:
    row = store_photo(
        photo.path.read_bytes(),
        species=species,
        split=photo.split,
        source=photo.source,
        original=photo.original,
        loose_label=is_loose(photo.label),
        photographer=photo.photographer,
        licence=photo.licence,
        link=photo.link,
        sex=photo.sex,
        age=photo.age,
        plumage=photo.plumage,
        parts_labelled=photo.parts is not None,
    )
    row.set_parts(photo.parts)
    box = photo.box.clipped(Box(0, 0, row.width, row.height)) if photo.box else None
    row.set_box(box if box and box.area > 0 else None)
    return row
