from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from fieldmarks.kinship import import_tree_of_life
from fieldmarks.likeness import follow_release


class Command(BaseCommand):
    help = "Replaces the tree of life with a dated tree, pruned to the guide's species."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file",
            type=Path,
            metavar="FILE",
            help="Newick, with scientific names at the tips and lengths in millions of years",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            missing = import_tree_of_life(options["file"].read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise CommandError(f"{options['file']}: {error}") from None
        follow_release()
        self.stdout.write("The tree of life is imported.")
        if missing:
            self.stdout.write(f"Not in it, so put beside their relatives: {', '.join(missing)}.")
