"""What looking over the contact sheets found, for the painter to heed."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ml_core.plates.specimens import Specimen


@dataclass
class Review:
    """For one species. Photos are named by the start of their digest."""

    lead: list[str] = field(default_factory=list)
    """Photos that should set the plates' poses, in the plates' order."""
    drop: list[str] = field(default_factory=list)
    """Photos to leave out."""
    sketch: list[str] = field(default_factory=list)
    """Numbers of photos up to which a composite misleads."""
    shape: list[str] = field(default_factory=list)
    """Codes of species whose outline suits better than the nearest relative's."""

    def kept(self, specimens: Sequence[Specimen]) -> list[Specimen]:
        return [each for each in specimens if not each.key.startswith(tuple(self.drop))]

    def preferred(self, specimens: Sequence[Specimen]) -> list[str]:
        return [each.key for start in self.lead for each in specimens if each.key.startswith(start)]

    def allows_composite(self, photos: int) -> bool:
        return all(photos > int(limit) for limit in self.sketch)


def read_reviews(path: Path) -> defaultdict[str, Review]:
    reviews: defaultdict[str, Review] = defaultdict(Review)
    with path.open(newline="", encoding="utf-8") as table:
        for row in csv.DictReader(table):
            getattr(reviews[row["species"]], row["verdict"]).append(row["value"])
    return reviews
