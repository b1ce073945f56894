"""Plates, marks and answers for tests of how pages show them."""

import hashlib

from django.core.files.base import ContentFile
from django.db import transaction

from fieldmarks.models import Comparison, FieldMark, Plate
from tests.factories import picture_bytes

PARTS = {"eye": [20, 20], "wing": [50, 30], "tail": [80, 40]}


def make_plate(species, **fields):
    content = picture_bytes(format="WEBP")
    defaults = {"kind": "composite", "width": 96, "height": 64, "photo_count": 9, "parts": PARTS}
    return Plate.objects.create(
        species=species,
        image=ContentFile(content, name="plate.webp"),
        digest=hashlib.sha256(content).hexdigest()[:16],
        **defaults | fields,
    )


@transaction.atomic
def make_mark(comparison, **fields):
    Comparison.objects.filter(pk=comparison.pk).update(state="ready", photos_digest="computed")
    defaults = {
        "part": "wing",
        "kind": "color",
        "region": ["wing", "eye", [32, 32, 12, 8, 0]],
        "phrases": ["red", "black"],
        "colours": ["red", "black"],
        "swatches": ["#cc2222", "#111111"],
        "held": 0.9,
    }
    return FieldMark.objects.create(comparison=comparison, **defaults | fields)


def answer_of(ranked, training_photos=30, **fields):
    results = [
        {
            "code": species.code,
            "common_name": species.common_name,
            "scientific_name": species.scientific_name,
            "probability": probability,
            "photo_probability": probability,
            "rare_here": False,
            "range_known": True,
            "training_photos": training_photos,
        }
        for species, probability in ranked
    ]
    return {
        "verdict": "confident",
        "box": [10, 10, 80, 40],
        "parts": PARTS,
        "results": results,
    } | fields
