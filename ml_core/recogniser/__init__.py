"""Naming the bird in a photo: find it, find its parts, describe it, and score the species."""
