"""How a new release compares with the one before, and whether it is fit to use."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from ml_core.recogniser.training_set import TrainingSet

TOLERATED_LOSS = 0.02
LISTED = 30


class TrainingError(Exception):
    """Training cannot start; the message says why."""


@dataclass(frozen=True)
class Change:
    """Held-out accuracy on the same photos."""

    photos: int
    before: float
    after: float

    @classmethod
    def of(cls, outcomes: list[tuple[bool, bool]]) -> Change:
        before, after = np.mean(outcomes, axis=0)
        return cls(len(outcomes), float(before), float(after))

    @property
    def is_clear_loss(self) -> bool:
        """By more than we tolerate, and by more than a few photos."""
        loss = self.before - self.after
        return loss > TOLERATED_LOSS and loss * self.photos > 3

    def __str__(self) -> str:
        return f"{self.before:.1%} before, {self.after:.1%} now, on {self.photos:,} photos"


@dataclass
class TrainingReport:
    release: str
    is_new: bool = False
    is_active: bool = True
    photos: int = 0
    species: int = 0
    unreadable: int = 0
    accuracy: float | None = None
    old_photos: Change | None = None
    new_photos: Change | None = None
    by_species: dict[str, Change] = field(default_factory=dict)
    forgotten: list[str] = field(default_factory=list)

    def compare(self, before: TrainingSet, after: TrainingSet, names: dict[str, str]) -> None:
        """``before`` has the earlier release's answer, given unseen, for the photos it judged."""
        rows = {digest: row for row, digest in enumerate(before.digests.tolist())}
        by_age: dict[bool, list[tuple[bool, bool]]] = defaultdict(list)
        by_species: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
        for digest, code, named in zip(after.digests, after.codes, after.named_as, strict=True):
            row = rows.get(digest)
            if row is not None and named and before.named_as[row]:
                outcome = (before.named_as[row] == code, named == code)
                by_age[before.codes[row] != ""].append(outcome)
                by_species[names[code]].append(outcome)
        self.old_photos = Change.of(by_age[True]) if by_age[True] else None
        self.new_photos = Change.of(by_age[False]) if by_age[False] else None
        self.by_species = {name: Change.of(outcomes) for name, outcomes in by_species.items()}

    @property
    def is_clearly_worse(self) -> bool:
        return bool(self.forgotten or (self.old_photos and self.old_photos.is_clear_loss))

    def lines(self, listed: int | None = LISTED) -> list[str]:
        lines = []
        if self.unreadable:
            lines.append(f"{self.unreadable} photos could not be read, and now wait for review.")
        if not self.is_new:
            return [*lines, f"There is nothing new to learn. Release {self.release} stays active."]
        lines.append(f"Learned {self.species:,} species from {self.photos:,} photos.")
        if self.accuracy is not None:
            lines.append(f"Right on {self.accuracy:.1%} of them, each held out in turn.")
        if self.old_photos:
            lines.append(f"Photos that it already had: {self.old_photos}.")
        if self.new_photos:
            lines.append(f"New photos: {self.new_photos}.")
        lines += self._species_lines(listed)
        if self.forgotten:
            lines.append(
                f"It has no photo of {len(self.forgotten)} species that the last one knew."
            )
        if self.is_active:
            return [*lines, f"Release {self.release} is active."]
        return [
            *lines,
            f"Release {self.release} is clearly worse, so it is not active. Check the new photos' "
            "labels. To use it anyway, choose it in the admin or run `birdsnap train --force`.",
        ]

    def _species_lines(self, listed: int | None) -> list[str]:
        changed = [(name, one) for name, one in self.by_species.items() if one.before != one.after]
        changed.sort(key=lambda item: -abs(item[1].after - item[1].before) * item[1].photos)
        lines = [f"  {name}: {change}" for name, change in changed[:listed]]
        if len(changed) > len(lines):
            lines.append(f"  and {len(changed) - len(lines)} more, which changed less")
        return ["By species:", *lines] if lines else []
