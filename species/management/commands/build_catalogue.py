from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from species.catalogue_tables import write_cub_classes, write_species, write_taxonomy
from species.taxonomy import TABLES


class Command(BaseCommand):
    help = "For developers: computes the starter's species and the packaged taxonomy tables."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--species", type=Path, help="the guide's species, as CSV")
        parser.add_argument("--taxonomy", type=Path, help="the whole eBird taxonomy, as CSV")
        parser.add_argument("--cub-classes", type=Path, help="CUB's classes by species, as CSV")

    def handle(self, *args: Any, **options: Any) -> None:
        jobs = (
            (options["species"], write_species, settings.STARTER_DIR / "species"),
            (options["taxonomy"], write_taxonomy, TABLES),
            (options["cub_classes"], write_cub_classes, TABLES),
        )
        if not any(table for table, _, _ in jobs):
            raise CommandError("Give --species, --taxonomy or --cub-classes.")
        for table, write, folder in jobs:
            if table:
                try:
                    self.stdout.write(f"{table}: {write(table, folder)} entries, in {folder}")
                except KeyError as column:
                    raise CommandError(f"{table} has no column {column}.") from None
                except (OSError, ValueError) as error:
                    raise CommandError(f"{table}: {error}") from None
