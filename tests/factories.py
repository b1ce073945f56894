"""Rows for tests, with every field that a test does not name filled in."""

import hashlib
from io import BytesIO
from itertools import count

import numpy as np
from django.core.files.base import ContentFile
from PIL import Image

from species.models import Recording, ReferencePhoto, Species

_serial = count(1)


def make_species(code=None, **fields):
    number = next(_serial)
    code = code or f"bird{number}"
    defaults = {
        "common_name": f"{code.title()} Finch",
        "scientific_name": f"Fringilla {code}",
        "order": "Passeriformes",
        "family": "Fringillidae",
        "family_common": "Finches",
        "taxonomic_order": number,
    }
    return Species.objects.create(code=code, **defaults | fields)


def picture_bytes(size=(96, 64), format="JPEG", **options):
    """A picture of coloured blotches, different at each call."""
    blotches = np.random.default_rng(next(_serial)).integers(0, 256, (6, 8, 3), dtype=np.uint8)
    encoded = BytesIO()
    Image.fromarray(blotches).resize(size).save(encoded, format, **options)
    return encoded.getvalue()


def make_photo(species=None, content=None, **fields):
    content = content or picture_bytes()
    digest = hashlib.sha256(content).hexdigest()
    width, height = Image.open(BytesIO(content)).size
    return ReferencePhoto.objects.create(
        species=species or make_species(),
        image=ContentFile(content, name=digest),
        **{"digest": digest, "width": width, "height": height} | fields,
    )


def make_recording(species=None, content=b"ID3 not really a song", **fields):
    return Recording.objects.create(
        species=species or make_species(),
        audio=ContentFile(content, name="song.mp3"),
        **{"kind": "song"} | fields,
    )
