"""Telling that two files hold the same sightings, without keeping the sightings."""

from typing import TypedDict

from django.utils.crypto import salted_hmac

SIZE = 4096
MODULUS = 2**31 - 1
LARGE = 50_000
"""A file of fewer sightings may well be one person's."""


class Fingerprint(TypedDict):
    digest: str
    last_day: int
    marks: list[int]
    """Every hash of a sighting's species, cube and day that is below ``limit``."""
    limit: int


def share_within(part: Fingerprint, whole: Fingerprint) -> float:
    """About how much of one file's sightings the other has too."""
    sample = comparable_marks(part, whole)
    return len(sample.intersection(whole["marks"])) / len(sample) if sample else 0.0


def comparable_marks(part: Fingerprint, whole: Fingerprint) -> set[int]:
    """Those that the other file's sample would hold too; none, if too few to go by."""
    sample = {mark for mark in part["marks"] if mark < whole["limit"]}
    return sample if len(sample) >= min(len(part["marks"]), 5) else set()


def public_digest(fingerprint: Fingerprint, sightings: int) -> str:
    """A small file's digest could be undone by trying places and days, so it gets a secret key."""
    if sightings >= LARGE:
        return fingerprint["digest"]
    return salted_hmac("birdsnap.sightings", fingerprint["digest"], algorithm="sha256").hexdigest()
