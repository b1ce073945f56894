from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from birdsnap.curation.enriching import NothingChosen, choose_species
from ml_core.progress import progress_bars
from species.enrich import KINDS, PHOTOS_A_SPECIES
from species.enrich.run import EnrichBusy, enrich


class Command(BaseCommand):
    help = (
        "Downloads openly licensed photos (iNaturalist), text (Wikipedia) and sound (xeno-canto), "
        "for the species with the fewest photos first. Stop it at any time; it resumes."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("species", nargs="*", help="names or codes (default: every species)")
        parser.add_argument("--lat", type=float, help="with --lon: only the birds of that place")
        parser.add_argument("--lon", type=float)
        parser.add_argument("--limit", type=_positive, help="only this many species")
        parser.add_argument(
            "--photos",
            type=_positive,
            default=PHOTOS_A_SPECIES,
            help="iNaturalist photos that each species should end with (default: %(default)s)",
        )
        parser.add_argument("--only", action="append", choices=KINDS, help="may be repeated")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            chosen = choose_species(options["species"], options["lat"], options["lon"])
            with progress_bars() as progress:
                report = enrich(
                    chosen[: options["limit"]],
                    options["only"] or KINDS,
                    options["photos"],
                    progress,
                )
        except (NothingChosen, EnrichBusy) as error:
            raise CommandError(error) from None
        self.stdout.write("\n".join(report.lines()))
        if report.problems:
            raise CommandError("Not everything was fetched. What arrived is kept.")
        self.stderr.write("Run `birdsnap train` to learn from new photos.", style_func=str)


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError("must be a whole number above 0")
    return int(text)
