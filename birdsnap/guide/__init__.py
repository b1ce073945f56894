"""Guides as folders of parts: the packaged starter, and those moved between sites."""
