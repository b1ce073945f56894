from collections.abc import Sequence

from species.coverage import thinnest_first
from species.models import Species
from species.names import site_names


class NothingChosen(Exception):
    """The names or the place do not pick out any species; the message says why."""


def choose_species(
    names: Sequence[str], latitude: float | None, longitude: float | None
) -> list[Species]:
    """The named species, or all; with a place, only those found there. Thinnest first."""
    chosen = Species.objects.all()
    if names:
        known = site_names()
        codes = {name: known.candidates(name) for name in names}
        if unknown := [name for name in names if not codes[name]]:
            raise NothingChosen(f"The guide has no species called “{'”, “'.join(unknown)}”.")
        chosen = chosen.filter(code__in=[code for found in codes.values() for code in found])
    if latitude is not None or longitude is not None:
        from sightings.local import birds_at

        if latitude is None or longitude is None:
            raise NothingChosen("Give both a latitude and a longitude.")
        if not (abs(latitude) <= 90 and abs(longitude) <= 180):
            raise NothingChosen("Latitudes run from -90 to 90, and longitudes from -180 to 180.")
        chosen = chosen.filter(code__in=list(birds_at(latitude, longitude, None)))
        if not chosen:
            raise NothingChosen("The guide maps none of those birds there. West is negative.")
    return thinnest_first(chosen)
