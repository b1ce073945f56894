from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from ml_core.datasets import DatasetError, read_dataset, unpacked
from ml_core.progress import progress_bars
from species.photo_import import import_photos


class Command(BaseCommand):
    help = (
        "Adds reference photos from a folder or archive: a folder a species, labels.csv, or the "
        "CUB, NABirds or Birdsnap layout. Run `birdsnap train` afterwards to learn from them."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR")
        parser.add_argument(
            "--add-species",
            action="store_true",
            help="add the species that the guide lacks from the eBird taxonomy",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with unpacked(options["folder"], settings.BIRDSNAP_HOME) as folder:
                photos = read_dataset(folder)
                with progress_bars() as progress:
                    report = import_photos(
                        photos, add_missing=options["add_species"], progress=progress
                    )
        except DatasetError as error:
            raise CommandError(error) from None
        self.stdout.write("\n".join(report.lines(len(photos) if options["verbosity"] > 1 else 20)))
        if not report.added and not report.already_here:
            raise CommandError("No photo was imported.")
        if report.failed:
            raise CommandError("Some files failed; the rest were imported.")
