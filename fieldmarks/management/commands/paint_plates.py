from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from fieldmarks.plates.arguments import named_species
from fieldmarks.plates.rebuild import rebuild_plates
from ml_core.backbone import BackboneUnavailable
from ml_core.progress import progress_bars
from ml_core.release import DamagedRelease


class Command(BaseCommand):
    help = "Paints the plates that the site's photos have changed. `birdsnap train` does this too."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "codes", nargs="*", metavar="CODE", help="paint only these species, changed or not"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        codes = [species.code for species in named_species(options["codes"])]
        try:
            with progress_bars() as progress:
                made = rebuild_plates(progress, codes)
        except (BackboneUnavailable, DamagedRelease) as error:
            raise CommandError(error) from None
        lines = [f"{kind}: {count}" for kind, count in sorted(made.items())]
        self.stdout.write("\n".join(lines) or "No plate changed.")
