"""The training set: the site's photos, and those that only the guide it came with remembers."""

from dataclasses import replace

import numpy as np

from ml_core.geometry import PARTS
from ml_core.recogniser.descriptor import LENGTH
from ml_core.recogniser.training_set import DIGEST_LENGTH, TrainingSet, text_hash
from ml_core.release import Release
from species.models import ReferencePhoto, Species


def remembered_photos(release: Release) -> TrainingSet:
    """The release's photos under today's codes, less those of species that have left the guide."""
    photos = release.descriptors()
    species = Species.objects.only("code").by_code({*photos.codes.tolist()})
    codes, named_as = (
        np.array([species[code].code if code in species else other for code in column], str)
        for column, other in ((photos.codes.tolist(), ""), (photos.named_as.tolist(), "?"))
    )
    named_as[photos.named_as == ""] = ""
    own = photos.own & release.manifest.trained_here
    return replace(photos, codes=codes, named_as=named_as, own=own).subset(codes != "")


def training_set(version: str, remembered: list[TrainingSet]) -> TrainingSet:
    """The site's word on a photo that it holds is final: its label, its use, even its deletion."""
    own = site_photos(version)
    inherited = TrainingSet.joined([own.subset(~own.own), *remembered])
    held_here = [d[:DIGEST_LENGTH] for d in ReferencePhoto.objects.values_list("digest", flat=True)]
    for_testing = ReferencePhoto.objects.filter(split=ReferencePhoto.Split.TEST).exclude(
        original=""
    )
    test_exposures = [text_hash(name) for name in for_testing.values_list("original", flat=True)]
    overruled = np.isin(inherited.digests, held_here) | np.isin(inherited.exposures, test_exposures)
    return TrainingSet.joined([own, inherited.subset(~overruled & ~inherited.own)])


def site_photos(version: str) -> TrainingSet:
    """The training photos that have a descriptor of this version."""
    photos = ReferencePhoto.objects.for_training().filter(descriptor__isnull=False)
    columns = ("digest", "species__code", "source", "original", "photographer", "box", "parts")
    rows = list(photos.filter(descriptor_version=version).values(*columns, "descriptor"))
    hidden = (np.nan, np.nan)
    geometry = [
        [
            *row["box"],
            *(value for part in PARTS for value in (row["parts"] or {}).get(part, hidden)),
        ]
        for row in rows
    ]
    vectors = np.frombuffer(b"".join(row["descriptor"] for row in rows), np.int8)
    return TrainingSet(
        digests=np.array([row["digest"][:DIGEST_LENGTH] for row in rows], str),
        codes=np.array([row["species__code"] for row in rows], str),
        vectors=vectors.reshape(-1, LENGTH),
        sources=np.array([row["source"] for row in rows], str),
        exposures=np.array([text_hash(row["original"] or row["digest"]) for row in rows], int),
        photographers=np.array([text_hash(row["photographer"]) for row in rows], int),
        geometry=np.array(geometry, np.float32).reshape(-1, 4 + 2 * len(PARTS)),
        own=np.ones(len(rows), bool),
        named_as=np.full(len(rows), ""),
    )
