"""Telling that two files hold the same sightings, without keeping the sightings."""

from typing import TypedDict

SIZE = 4096
MODULUS = 2**31 - 1


class Fingerprint(TypedDict):
    digest: str
    last_day: int
    marks: list[int]
    """Every hash of a sighting's species, cube and day that is below ``limit``."""
    limit: int


def share_within(part: Fingerprint, whole: Fingerprint) -> float:
    """About how much of one file's sightings the other has too."""
    limit = min(part["limit"], whole["limit"])
    sample = {mark for mark in part["marks"] if mark < limit}
    if len(sample) < min(len(part["marks"]), 5):
        return 0.0
    return len(sample.intersection(whole["marks"])) / len(sample)
