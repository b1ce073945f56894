"""The guide's part that holds the trees, the look-alikes and the field marks."""

import gzip
import json
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from fieldmarks.models import Comparison, FieldMark, LookAlike, Note, SpeciesTree, UnrelatedPair
from fieldmarks.storing import replace_marks
from species.models import Species

LIKENESS_FILE = "likeness.json.gz"
MARKS_FILE = "marks.json.gz"
PAIR_FIELDS = ("state", "plumages", "photo_counts")
MARK_FIELDS = (
    *("part", "kind", "region", "phrases", "colours", "swatches", "held", "examples"),
    *("wording", "approved", "hidden", "edited"),
)


def export_part(folder: Path) -> None:
    trees = SpeciesTree.objects.order_by("kind")
    for tree in trees.exclude(matrix=b""):
        (folder / f"{tree.kind}.png").write_bytes(tree.matrix)
    look_alikes = LookAlike.objects.order_by("species__code", "rank")
    unrelated = UnrelatedPair.objects.values_list("first__code", "second__code", "million_years")
    likeness = {
        "trees": list(trees.values("kind", "nodes", "guessed")),
        "look_alikes": list(
            look_alikes.values_list("species__code", "other__code", "rank", "distance")
        ),
        "unrelated": list(unrelated),
    }
    _write(folder / LIKENESS_FILE, likeness)
    comparisons = Comparison.objects.select_related("first", "second")
    comparisons = comparisons.prefetch_related("marks", "notes")
    pairs = [
        {
            "species": [pair.first.code, pair.second.code],
            **{name: getattr(pair, name) for name in PAIR_FIELDS},
            "marks": [{name: getattr(m, name) for name in MARK_FIELDS} for m in pair.marks.all()],
            "notes": [[note.topic, note.text] for note in pair.notes.all()],
        }
        for pair in comparisons.order_by("first__code", "second__code")
        if pair.plumages or pair.marks.all() or pair.notes.all()
    ]
    _write(folder / MARKS_FILE, pairs)


@transaction.atomic
def load_part(folder: Path) -> None:
    """Keeps curators' edits, and marks that this site computed from at least as many photos."""
    ids = dict(Species.objects.values_list("code", "pk"))
    trained_here = SpeciesTree.objects.exclude(source="").exists()
    # A newer starter does not replace the site's own release, so nor should its look-alikes.
    if not (trained_here and folder.is_relative_to(settings.STARTER_DIR)):
        _load_likeness(folder, ids)
    _load_pairs(_read(folder / MARKS_FILE), ids)


def _load_likeness(folder: Path, ids: dict[str, int]) -> None:
    likeness = _read(folder / LIKENESS_FILE)
    for tree in likeness["trees"]:
        kind = SpeciesTree.Kind(tree["kind"])
        picture = folder / f"{kind}.png"
        matrix = picture.read_bytes() if picture.exists() else b""
        SpeciesTree(kind, tree["nodes"], tree["guessed"], matrix).save()
    look_alikes = [
        LookAlike(species_id=ids[code], other_id=ids[other], rank=rank, distance=distance)
        for code, other, rank, distance in likeness["look_alikes"]
        if code in ids and other in ids
    ]
    LookAlike.objects.filter(species__in={one.species_id for one in look_alikes}).delete()
    LookAlike.objects.bulk_create(look_alikes)
    UnrelatedPair.objects.all().delete()
    UnrelatedPair.objects.bulk_create(
        UnrelatedPair(rank=rank, first_id=ids[one], second_id=ids[other], million_years=years)
        for rank, (one, other, years) in enumerate(likeness["unrelated"], 1)
        if one in ids and other in ids
    )


def _load_pairs(pairs: list[dict[str, Any]], ids: dict[str, int]) -> None:
    stored = {frozenset(one.species_ids): one for one in Comparison.objects.all()}
    taken, notes = [], []
    for pair in pairs:
        if not set(pair["species"]) <= ids.keys():
            continue
        first, second = (ids[code] for code in pair["species"])
        ours = stored.get(frozenset((first, second))) or Comparison(
            first_id=first, second_id=second
        )
        notes += [Note(comparison=ours, topic=topic, text=text) for topic, text in pair["notes"]]
        if ours.pk and not pair["plumages"]:
            continue
        if ours.photos_digest and sum(ours.photo_counts) >= sum(pair["photo_counts"]):
            continue
        way = 1 if ours.first_id == first else -1
        ours.state, ours.photos_digest = pair["state"], ""
        ours.plumages, ours.photo_counts = pair["plumages"][::way], pair["photo_counts"][::way]
        marks = [FieldMark(**{name: mark[name] for name in MARK_FIELDS}) for mark in pair["marks"]]
        for mark in marks:
            for name in ("phrases", "colours", "swatches", "examples"):
                setattr(mark, name, getattr(mark, name)[::way])
        taken.append((ours, marks))
    Comparison.objects.bulk_create(
        [comparison for comparison, _ in taken],
        update_conflicts=True,
        unique_fields=["pk"],
        update_fields=[*PAIR_FIELDS, "photos_digest"],
    )
    replace_marks(dict(taken))
    written = set(Note.objects.values_list("comparison", "text"))
    Note.objects.bulk_create(
        note for note in notes if (note.comparison.pk, note.text) not in written
    )


def _write(path: Path, content: object) -> None:
    path.write_bytes(gzip.compress(json.dumps(content, sort_keys=True).encode(), mtime=0))


def _read(path: Path) -> Any:
    return json.loads(gzip.decompress(path.read_bytes()))
