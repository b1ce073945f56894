import json
from pathlib import Path

from species.models import Species, SpeciesSet

_FILE = "sets.json"


def export_part(folder: Path) -> None:
    """Curators' changes travel apart from the computed members, so they outlive the next count."""
    rows = []
    for one in SpeciesSet.objects.all():
        members, offered = set(one.species.values_list("code", flat=True)), set(one.offered_codes)
        rows.append(
            {
                "set": {"slug": one.slug, "name": one.name, "position": one.position},
                "offered": sorted(offered),
                "added": sorted(members - offered),
                "removed": sorted(offered - members),
            }
        )
    (folder / _FILE).write_text(json.dumps(rows))


def load_part(folder: Path) -> None:
    for row in json.loads((folder / _FILE).read_bytes()):
        one = SpeciesSet.objects.offer(codes=row["offered"], **row["set"])
        one.species.add(*Species.objects.by_code(row["added"]).values())
        one.species.remove(*Species.objects.filter(code__in=row["removed"]))
