"""Times learning a made-up guide of 5,000 species and 100,000 photos, and naming a bird with it.

    uv run python -m benchmarks.training PHOTO

The photos have their descriptors already. `benchmarks.rebuild` times what follows.
"""

import sys
import tempfile
import time
from pathlib import Path

from tests.plumbing.site import Site


def grow():
    """Each block of a new species is another real species'. Its photos vary as real ones do."""
    import numpy as np

    from benchmarks.large_guide import add_photos, add_species
    from ml_core.recogniser.descriptor import BLOCKS
    from ml_core.recogniser.similarity import class_means
    from species.releases import starter_release

    starter, random = starter_release(), np.random.default_rng(0)
    real = starter.descriptors()
    labels = np.unique(real.codes, return_inverse=True)[1]
    means = class_means(real.vectors.astype(np.float32), labels)
    variations = real.vectors - means[labels]
    centres = {
        species: np.concatenate([random.choice(means)[block] for block in BLOCKS.values()])
        for species in add_species()
    }

    def details(species):
        vector = (centres[species] + random.choice(variations)).clip(-127, 127).astype(np.int8)
        read = {"descriptor": vector.tobytes(), "descriptor_version": starter.descriptor_version}
        return {"box": [0, 0, 96, 64], "parts": {}, **read}

    add_photos(list(centres), details)


def learn():
    from birdsnap.training.run import make_release
    from ml_core.progress import silent

    with tempfile.TemporaryDirectory() as folder:
        print(make_release(Path(folder), True, None, silent).lines()[0])


def main():
    imports = "from benchmarks.rebuild import measure; from benchmarks.training import grow, learn"
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "home")) as site:
        for step in ("grow()", "measure(learn)"):
            print(site.shell(f"{imports}; {step}"), flush=True)
        started = time.perf_counter()
        site.run("identify", str(Path(sys.argv[1]).resolve()))
        print(f"identify, whole process: {time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    main()
