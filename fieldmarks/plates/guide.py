"""The plates part of a guide: plates.json, and the pictures that it names."""

import json
from pathlib import Path

from fieldmarks.models.plates import Plate
from fieldmarks.plates.store import attach_picture, picture_of, replace_plates
from species.models import Species

INDEX = "plates.json"
COLUMNS = (
    "order",
    "kind",
    "plumage",
    "width",
    "height",
    "parts",
    "colours",
    "photo_count",
    "led_by",
    "photos_seen",
    "photos_digest",
)


def export_part(folder: Path) -> None:
    for stale in folder.glob("*.webp"):
        stale.unlink()
    plates = Plate.objects.select_related("species", "shape_from")
    rows = []
    for plate in plates.order_by("species__code", "order"):
        name = f"{plate.species.code}-{plate.order}.webp"
        (folder / name).write_bytes(picture_of(plate))
        shape_from = plate.shape_from.code if plate.shape_from else None
        row = {"species": plate.species.code, "file": name, "shape_from": shape_from}
        rows.append(json.dumps(row | {column: getattr(plate, column) for column in COLUMNS}))
    (folder / INDEX).write_text("[\n" + ",\n".join(rows) + "\n]\n", encoding="utf-8")


def load_part(folder: Path) -> None:
    """Take the guide's plates, but for a species of which this site has painted better."""
    rows = json.loads((folder / INDEX).read_bytes())
    pictures = {path.name: path for path in folder.glob("*.webp") if not path.is_symlink()}
    codes = {row[key] for row in rows for key in ("species", "shape_from") if row[key]}
    known = Species.objects.by_code(codes)
    ours = {plate.species_id: plate for plate in Plate.objects.filter(painted_here=True, order=0)}
    plates = []
    for row in rows:
        species = known.get(row["species"])
        # After a merge, the species that remains keeps its own plates.
        if species is None or (species.code != row["species"] and species.code in codes):
            continue
        plate = Plate(
            species=species,
            shape_from=known.get(row["shape_from"]),
            **{column: row[column] for column in COLUMNS},
        )
        if species.pk not in ours or plate.merit > ours[species.pk].merit:
            plate.clean_fields(exclude=["species", "shape_from", "image", "digest"])
            plates.append(attach_picture(plate, pictures[row["file"]].read_bytes()))
    replace_plates({plate.species_id for plate in plates}, plates)
