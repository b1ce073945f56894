import numpy as np
import pytest
from scipy import ndimage

from ml_core.ranges import WEEKS
from ml_core.ranges.seasons import Spell, median_filter, pattern_of, presence, spells, status_of


def year(*runs, usual=0.0):
    frequency = np.full(WEEKS, usual)
    for first, last, value in runs:
        frequency[np.arange(first, last + 1) % WEEKS] = value
    return spells(presence(frequency))


def test_the_median_filter_equals_scipy_s():
    values = np.random.default_rng(0).integers(0, 9, (300, WEEKS)).astype(float)
    assert np.array_equal(median_filter(values), ndimage.median_filter(values, (1, 5), mode="wrap"))


@pytest.mark.parametrize(
    ("stays", "pattern", "expected"),
    [
        (year(), "absent", []),
        (year(usual=1e-5), "absent", []),
        (year((10, 11, 0.5), (30, 32, 0), usual=0.001), "resident", [Spell(0, 48)]),
        (year((14, 35, 0.01), usual=0.0019), "seasonal", [Spell(14, 22)]),
        (year((14, 35, 0.01), usual=0.0021), "resident", [Spell(0, 48)]),
        (year((38, 58, 0.01)), "seasonal", [Spell(38, 21)]),
        (year((15, 19, 0.01), (33, 38, 0.004)), "passage", [Spell(15, 5), Spell(33, 6)]),
        (year((15, 19, 0.01), (33, 38, 0.001)), "passage", [Spell(15, 5)]),
        (year((15, 26, 0.01), (33, 38, 0.004)), "seasonal", [Spell(15, 12), Spell(33, 6)]),
    ],
)
def test_patterns(stays, pattern, expected):
    assert (pattern_of(stays), stays) == (pattern, expected)


def test_a_winter_visitor_arrives_stays_over_the_new_year_and_departs():
    stays = year((38, 58, 0.01))
    statuses = [status_of(stays, week) for week in (37, 38, 39, 40, 0, 8, 9, 10, 11)]
    assert statuses == (
        ["absent"] + ["arriving"] * 2 + ["present"] * 3 + ["departing"] * 2 + ["absent"]
    )


def test_residents_never_arrive_and_passing_birds_migrate():
    assert {status_of(year(usual=0.01), week) for week in range(WEEKS)} == {"present"}
    passing = year((15, 19, 0.01), (33, 38, 0.01))
    assert {status_of(passing, week) for week in range(WEEKS)} == {"absent", "migrating"}
    assert status_of(passing, None) == "present"
