"""Fetches openly licensed photos, text and sound for the guide, when someone asks."""

KINDS = ("photos", "text", "sound")
PHOTOS_A_SPECIES = 50
