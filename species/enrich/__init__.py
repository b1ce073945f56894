"""Fetches openly licensed photos, text and sound for the guide, when someone asks."""

from species.enrich.run import KINDS, PHOTOS_A_SPECIES, EnrichBusy, EnrichReport, enrich

__all__ = ["KINDS", "PHOTOS_A_SPECIES", "EnrichBusy", "EnrichReport", "enrich"]
