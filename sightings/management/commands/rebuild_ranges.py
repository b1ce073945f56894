import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from ml_core.progress import progress_bars
from ml_core.ranges.baseline import atlas_from_table
from sightings.atlases import set_baseline
from sightings.rebuild import rebuild_ranges


class Command(BaseCommand):
    help = "Blend this site's sightings with the baseline again, and redraw the maps and sets."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--baseline",
            type=Path,
            help="From now on, start from this table of modelled ranges. See docs/ranges.md.",
        )
        parser.add_argument("--credit", help="Whom the maps credit for that model.")

    def handle(self, *args: Any, **options: Any) -> None:
        if bool(options["baseline"]) != bool(options["credit"]):
            raise CommandError("Give --baseline and --credit together.")
        if options["baseline"]:
            with TemporaryDirectory(prefix="birdsnap-") as folder:
                try:
                    path = Path(folder, "baseline.npz")
                    atlas = atlas_from_table(options["baseline"], path, options["credit"])
                except (ValueError, EOFError, zipfile.BadZipFile) as error:
                    raise CommandError(f"That is not a baseline: {error}") from error
                set_baseline(atlas)
        with progress_bars() as progress:
            made = rebuild_ranges(progress)
        self.stdout.write(
            f"Mapped {made['species_mapped']:,} species, with {made['sightings']:,} sightings."
        )
