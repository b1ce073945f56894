"""What the plates' commands share."""

from collections.abc import Sequence

from django.core.management.base import CommandError

from species.models import Species


def named_species(codes: Sequence[str]) -> list[Species]:
    known = Species.objects.by_code(codes)
    if unknown := [code for code in codes if code not in known]:
        raise CommandError(f"The guide has no species with the code {', '.join(unknown)}.")
    return [known[code] for code in codes]
