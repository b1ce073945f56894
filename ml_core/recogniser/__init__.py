"""Naming the bird in a photo."""
