"""Computing the marks of the pairs whose photos call for it."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache, partial

from django.db import transaction

from fieldmarks.misreadings import is_misreading, misreadings_of
from fieldmarks.models import Comparison, FieldMark, LookAlike, UnrelatedPair
from fieldmarks.photos import photos_by_species, training_specimens
from fieldmarks.queries import species_tree
from fieldmarks.storing import replace_marks
from ml_core.marks.search import find_marks
from ml_core.marks.wording import FEWEST_PHOTOS
from ml_core.progress import Progress
from species.models import Species

THESIS_PAIRS = (("rewbla", "amecro"), ("kenwar", "canwar"), ("gowwar", "chswar"))
"""Those that the thesis illustrates, kept ready whether or not they are look-alikes."""
SPECIES_IN_MEMORY = 4
"""Each takes up to 45 MB."""


class Builder:
    """Computes pairs of these species, keeping the last few species' photos decoded."""

    def __init__(self, species_ids: Collection[int], force: bool = False) -> None:
        self.force = force
        self.specimens = lru_cache(SPECIES_IN_MEMORY)(training_specimens)
        self.codes = dict(Species.objects.filter(pk__in=species_ids).values_list("pk", "code"))
        self.photo_counts = Counter[int]()
        self.digests = {}
        for pk, photos in photos_by_species(species_ids):
            self.photo_counts[pk] = len(photos)
            described = [(one.digest, one.parts, one.caption) for one in photos]
            self.digests[pk] = _digest([*described, *misreadings_of(self.codes.get(pk, ""))])

    def is_due(self, comparison: Comparison) -> bool:
        """Marks that came with a guide stay until this site has more photos than it had."""
        if comparison.photos_digest:
            return self.force or comparison.photos_digest != self._photos_digest(comparison)
        counts = [self.photo_counts[pk] for pk in comparison.species_ids]
        theirs = comparison.photo_counts or [0, 0]
        if min(counts) < FEWEST_PHOTOS:
            return False
        return self.force or (min(counts) >= min(theirs) and sum(counts) > sum(theirs))

    def compute(self, comparison: Comparison) -> None:
        pair = comparison.species_ids
        first, second = (self.specimens(pk) for pk in pair)
        enough = min(len(first), len(second)) >= FEWEST_PHOTOS
        is_untrue = partial(is_misreading, [self.codes.get(pk, "") for pk in pair])
        found = find_marks(first, second, is_untrue) if enough else None
        with transaction.atomic():
            if Species.objects.filter(pk__in=pair).select_for_update(no_key=True).count() < 2:
                return
            fresh = Comparison(first_id=pair[0], second_id=pair[1])
            Comparison.objects.bulk_create([fresh], ignore_conflicts=True)
            stored = Comparison.objects.select_for_update().get(first__in=pair, second__in=pair)
            if stored.first_id != pair[0]:
                return  # A reader has just asked for it the other way round, so a worker has it.
            stored.photos_digest = self._photos_digest(comparison)
            stored.photo_counts = [len(first), len(second)]
            stored.plumages = [plumage._asdict() for plumage in found.plumages] if found else []
            marks = [FieldMark(**mark._asdict()) for mark in found.marks] if found else []
            stored.state = Comparison.State.READY if marks else Comparison.State.NO_RELIABLE_MARK
            if not enough:
                stored.state = Comparison.State.TOO_FEW_PHOTOS
            stored.save()
            replace_marks({stored: marks})

    def _photos_digest(self, comparison: Comparison) -> str:
        return _digest([self.digests.get(pk) for pk in comparison.species_ids])


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def compute_requested_pair(one_id: int, other_id: int) -> None:
    """Safe to repeat: a pair that is no longer waiting is left alone."""
    pair = one_id, other_id
    waiting = Comparison.objects.filter(state=Comparison.State.COMPUTING)
    if comparison := waiting.filter(first__in=pair, second__in=pair).first():
        Builder(pair).compute(comparison)


def rebuild_marks(progress: Progress, force: bool = False) -> int:
    """Bring the look-alikes' marks up to date, and say how many pairs were computed.

    Any other pair whose photos have changed is forgotten until a reader asks for it again, unless
    a curator has worked on it.
    """
    builder = Builder(Species.objects.values_list("pk", flat=True), force)
    stored = Comparison.objects.defer("plumages")
    pairs = {_pair(*one.species_ids): one for one in stored}
    wanted = featured_pairs()
    stale = [one.pk for pair, one in pairs.items() if pair not in wanted and builder.is_due(one)]
    Comparison.objects.uncurated().filter(pk__in=stale).delete()

    known = (pairs.get(pair) or Comparison(first_id=pair[0], second_id=pair[1]) for pair in wanted)
    due = neighbours_together(filter(builder.is_due, known))
    for done, comparison in enumerate(due, 1):
        builder.compute(comparison)
        progress("Finding field marks", done, len(due))
    return len(due)


def _pair(one_id: int, other_id: int) -> tuple[int, int]:
    return min(one_id, other_id), max(one_id, other_id)


def featured_pairs() -> set[tuple[int, int]]:
    """Those whose marks are kept ready, the lower id first."""
    ids = dict(Species.objects.values_list("code", "pk"))
    pairs = [
        *LookAlike.objects.values_list("species", "other"),
        *UnrelatedPair.objects.values_list("first", "second"),
        *((ids[one], ids[other]) for one, other in THESIS_PAIRS if {one, other} <= ids.keys()),
        *Comparison.objects.curated().values_list("first", "second"),
    ]
    return {_pair(*pair) for pair in pairs}


def neighbours_together(comparisons: Iterable[Comparison]) -> list[Comparison]:
    """In the order of the similarity tree, so that a species' pairs find it still in memory."""
    tree = species_tree("visual")
    ids = dict(Species.objects.values_list("code", "pk"))
    place = {ids.get(code): number for number, code in enumerate(tree.leaves if tree else ())}
    return sorted(
        comparisons,
        key=lambda one: sorted((place.get(pk, -1), pk) for pk in one.species_ids),
    )
