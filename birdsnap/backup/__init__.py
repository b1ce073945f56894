"""A whole site in one zip file: its database, its stored files and its secret key."""

from birdsnap.backup.reading import restore
from birdsnap.backup.writing import back_up

__all__ = ["back_up", "restore"]
