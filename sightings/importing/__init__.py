"""Reading files of sightings into binned counts. Only ``binning`` needs DuckDB."""

from sightings.importing.errors import UnreadableSightings

__all__ = ["UnreadableSightings"]
