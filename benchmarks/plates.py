"""Counts the starter's plates, and asks the active recogniser to name each."""

import json
import os
from statistics import mean

import django


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "birdsnap.settings")
    django.setup()
    from django.conf import settings

    from fieldmarks.plates.guide import INDEX
    from fieldmarks.plates.studio import Studio
    from ml_core.plates.painting import read_picture

    studio = Studio()
    folder = settings.STARTER_DIR / "plates"
    rows = json.loads((folder / INDEX).read_bytes())
    for kind in ("composite", "sketch", "outline"):
        plates = [row for row in rows if row["kind"] == kind]
        codes = [row["species"] for row in plates]
        pictures = [(folder / row["file"]).read_bytes() for row in plates]
        figures = {
            "kind": kind,
            "species": len(set(codes)),
            "plates": len(plates),
            "mean_kb": round(mean(map(len, pictures)) / 1000, 1),
            "mean_photos": round(mean(row["photo_count"] for row in plates), 1),
        }
        if kind != "outline":
            named = [studio.top_five(read_picture(picture)) for picture in pictures]
            for top in (1, 5):
                pairs = zip(codes, named, strict=True)
                figures[f"top_{top}"] = sum(code in answer[:top] for code, answer in pairs)
        print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
