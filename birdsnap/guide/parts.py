import hashlib
from importlib import import_module
from pathlib import Path
from typing import NamedTuple


class Part(NamedTuple):
    """A folder of a guide, and the module whose ``export_part`` and ``load_part`` know it."""

    name: str
    module: str

    def export(self, guide: Path) -> None:
        (guide / self.name).mkdir(parents=True, exist_ok=True)
        import_module(self.module).export_part(guide / self.name)

    def load(self, guide: Path) -> None:
        import_module(self.module).load_part(guide / self.name)

    def files(self, guide: Path) -> list[Path]:
        return sorted(path for path in (guide / self.name).rglob("[!.]*") if path.is_file())

    def digest(self, guide: Path) -> str:
        """The part's version: a hash of its files' names and contents."""
        digest = hashlib.sha256()
        for path in self.files(guide):
            with path.open("rb") as content:
                digest.update(path.relative_to(guide).as_posix().encode())
                digest.update(hashlib.file_digest(content, "sha256").digest())
        return digest.hexdigest()

    def stamp(self, guide: Path) -> str:
        """Changes whenever the digest does, and reads no file. Empty for an absent part."""
        states = [(path.name, path.stat()) for path in self.files(guide)]
        listing = [(name, state.st_size, state.st_mtime_ns) for name, state in states]
        return hashlib.sha256(repr(listing).encode()).hexdigest() if listing else ""


# In the order of loading: each may refer to those before it.
DATABASE_PARTS = (
    Part("species", "species.guide.catalogue"),
    Part("sightings", "sightings.guide"),
    Part("plates", "fieldmarks.plates.guide"),
    Part("fieldmarks", "fieldmarks.guide"),
    Part("sets", "species.guide.sets"),
)
RELEASE = Part("release", "birdsnap.guide.release")
MEDIA = Part("media", "species.guide.media")
