"""Guides as folders of parts: the packaged starter, and those moved between sites."""

from birdsnap.guide.starter import load_starter

__all__ = ["load_starter"]
