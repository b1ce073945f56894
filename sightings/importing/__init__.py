"""Reading files of sightings into binned counts."""

from sightings.importing.errors import UnreadableSightings

__all__ = ["UnreadableSightings"]
