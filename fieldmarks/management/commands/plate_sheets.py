from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management.base import BaseCommand

from fieldmarks.models.plates import Plate
from fieldmarks.plates.arguments import named_species
from fieldmarks.plates.specimens import specimens_of
from fieldmarks.plates.store import picture_of
from fieldmarks.plates.studio import Studio
from ml_core.arrays import Pixels
from ml_core.plates.contact_sheets import contact_sheet
from ml_core.plates.painting import read_picture
from species.models import Species

COLUMNS, ROWS, CELL = 8, 6, 200


class Command(BaseCommand):
    help = "Writes the plates on contact sheets, in checklist order."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR")
        parser.add_argument("codes", nargs="*", metavar="CODE", help="only these species")
        parser.add_argument(
            "--photos",
            action="store_true",
            help="show the birds as cut from their photos instead, the best lead first",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        species = named_species(options["codes"]) or list(Species.objects.all())
        pictures = _cutouts(species) if options["photos"] else _plates(species)
        options["folder"].mkdir(parents=True, exist_ok=True)
        for number in count(1):
            if not (page := list(islice(pictures, COLUMNS * ROWS))):
                break
            path = options["folder"] / f"sheet-{number:02}.jpg"
            contact_sheet(page, COLUMNS, CELL).save(path, quality=90)
            self.stdout.write(str(path))


def _plates(species: list[Species]) -> Iterator[tuple[Pixels, str]]:
    plates = Plate.objects.filter(species__in=species).select_related("species")
    for plate in plates.order_by("species__taxonomic_order", "order"):
        caption = f"{plate.species.code} {plate.kind} {plate.led_by[:6]} {plate.plumage}"
        yield read_picture(picture_of(plate)), caption


def _cutouts(species: list[Species]) -> Iterator[tuple[Pixels, str]]:
    painter = Studio().painter
    for one in species:
        if casting := painter.cast(specimens_of(one)):
            for bird in casting.leads(range(len(casting.cutouts))):
                cutout = casting.cutouts[bird]
                opacity = np.where(cutout.body, 255, 60).astype(np.uint8)
                caption = f"{one.code} {cutout.view.specimen.key[:6]}"
                yield np.dstack([cutout.view.pixels, opacity]), caption
