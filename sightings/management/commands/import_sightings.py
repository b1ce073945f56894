import json
from pathlib import Path
from typing import Any, get_args

from django.core.management.base import BaseCommand, CommandError, CommandParser

from ml_core.progress import progress_bars
from sightings.importing import UnreadableSightings
from sightings.importing.layouts import DateOrder
from sightings.importing.planning import Choices
from sightings.jobs import import_files
from sightings.models import Source


class Command(BaseCommand):
    help = (
        "Add sightings from eBird, GBIF, iNaturalist or a table of species, latitude, longitude "
        "and date, and rebuild the ranges. Files may be zipped or gzipped."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("files", nargs="+", type=Path, metavar="FILE")
        add("--dry-run", action="store_true", help="Report what would happen, and change nothing.")
        add("--json", action="store_true", help="Report as JSON.")
        add("--name", default="", help="The source's name. It replaces any source of that name.")
        add("--credit", default="", help="Whom the maps credit for these sightings.")
        add("--kind", default="", choices=Source.Kind.values, help="See docs/sightings.md.")
        add("--date-order", choices=get_args(DateOrder.__value__), help="How to read 01/02/2024.")
        add("--no-rebuild", action="store_true", help="Leave the ranges to `rebuild_ranges`.")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with progress_bars() as progress:
                report = import_files(
                    options["files"],
                    progress,
                    Choices(options["name"], options["credit"], options["kind"]),
                    date_order=options["date_order"],
                    dry_run=options["dry_run"],
                    rebuild=not options["no_rebuild"],
                )
        except UnreadableSightings as error:
            raise CommandError(f"{error} Nothing was imported.") from error
        lines = [json.dumps(report.as_json())] if options["json"] else report.lines()
        self.stdout.write("\n".join(lines))
        if options["dry_run"]:
            self.stderr.write("A dry run: nothing was changed.", self.style.NOTICE)
