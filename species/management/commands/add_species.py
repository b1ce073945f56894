from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from species.checklist import read_checklist
from species.membership import MembershipError, add_species, keep_only
from species.models import Species


class Command(BaseCommand):
    help = "Adds species from the eBird taxonomy. One unknown name stops it, with nothing changed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="*", help="common or scientific names, or eBird codes")
        parser.add_argument("--list", type=Path, help="a text or CSV file, a species a line")
        parser.add_argument("--only", action="store_true", help="remove every other species")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            listed = options["list"].read_text(encoding="utf-8-sig") if options["list"] else ""
        except UnicodeDecodeError:
            raise CommandError(f"{options['list']} is not UTF-8 text. Save it as UTF-8.") from None
        checklist = read_checklist("\n".join([listed, *options["names"]]))
        if checklist.unknown:
            raise CommandError("\n  ".join(["Not species of the taxonomy:", *checklist.unknown]))
        if not checklist.taxa:
            raise CommandError("Name at least one species.")
        try:
            with transaction.atomic():
                codes = [taxon.code for taxon in checklist.taxa]
                removed = keep_only(codes) if options["only"] else 0
                present = Species.objects.filter(code__in=codes).count()
                for taxon in checklist.taxa:
                    add_species(taxon)
        except MembershipError as error:
            raise CommandError(error) from None
        self.stdout.write(
            f"{len(codes) - present} added, {present} already here, {removed} removed."
        )
