"""Walks the default storage, be it a folder or a bucket."""

import posixpath
from collections.abc import Iterator

from django.core.files.storage import default_storage


def stored_names(folder: str = "") -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:  # Nothing is stored yet, or the running site has just removed it.
        return
    for file in files:
        yield posixpath.join(folder, file)
    for child in folders:
        yield from stored_names(posixpath.join(folder, child))
