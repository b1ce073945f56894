"""Range maps: drawn from the atlas once, kept in Postgres, and drawn again when out of date."""

from sightings.maps.store import current_map, maps_of, range_words

__all__ = ["current_map", "maps_of", "range_words"]
