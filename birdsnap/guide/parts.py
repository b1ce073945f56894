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

    def digest(self, guide: Path) -> str | None:
        """The part's version: a hash of its files' names and contents. None if it has none."""
        folder = guide / self.name
        files = sorted(path for path in folder.rglob("[!.]*") if path.is_file())
        digest = hashlib.sha256()
        for path in files:
            with path.open("rb") as content:
                digest.update(path.relative_to(folder).as_posix().encode())
                digest.update(hashlib.file_digest(content, "sha256").digest())
        return digest.hexdigest() if files else None


# In the order of loading: each may refer to those before it.
DATABASE_PARTS = (
    Part("species", "species.guide"),
    Part("sightings", "sightings.guide"),
    Part("plates", "fieldmarks.plates.guide"),
    Part("fieldmarks", "fieldmarks.guide"),
)
