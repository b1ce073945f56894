"""The ranges that ship."""

import datetime

import numpy as np
import pytest

from sightings.atlases import active_atlas
from sightings.local import birds_at, is_mapped, season_at
from sightings.maps import animation, current_map, range_words
from sightings.models import RangeMap
from species.models import Species, SpeciesSet

pytestmark = pytest.mark.usefixtures("starter_db")

BOSTON = (42.36, -71.06)
CORNWALL = (41.84, -73.33)
KEY_WEST = (24.56, -81.78)


def season(code, place, month=None, day=15):
    date = datetime.date(2026, month, day) if month else None
    return season_at(Species.objects.get(code=code), *place, date)


def test_the_wild_turkey_is_resident_at_chilmark():
    assert season("wiltur", (41.34, -70.74)).pattern == "resident"


def test_the_barn_swallow_has_one_season_at_cornwall():
    assert season("barswa", CORNWALL).pattern == "seasonal"
    statuses = [season("barswa", CORNWALL, *date).status for date in [(1,), (4, 22), (7,), (11,)]]
    assert statuses == ["absent", "arriving", "present", "absent"]


def test_the_scarlet_tanager_passes_key_west_twice():
    tanager = season("scatan", KEY_WEST, 4)
    assert (tanager.pattern, tanager.status) == ("passage", "migrating")
    assert np.count_nonzero(np.diff(tanager.present)) == 4


def test_the_gray_catbird_is_a_summer_bird_in_boston_though_a_few_winter():
    catbird = season("grycat", BOSTON, 1)
    assert (catbird.pattern, catbird.status) == ("seasonal", "absent")
    assert catbird.words.startswith("Summer visitor")
    assert catbird.share > 0


def test_the_birds_of_a_place_come_commonest_first_in_one_query(django_assert_num_queries):
    with django_assert_num_queries(1):
        birds = birds_at(*BOSTON, datetime.date(2026, 1, 15))
    frequencies = [bird.frequency for bird in birds.values()]
    assert frequencies == sorted(frequencies, reverse=True)
    assert {"bkcchi", "daejun", "buffle"} <= set(list(birds)[:40])
    assert not {"barswa", "stejay", "grycat"} & set(birds)
    assert birds["daejun"].frequency == pytest.approx(season("daejun", BOSTON, 1).share)


def test_nothing_is_claimed_off_the_map_or_without_range_data():
    assert not is_mapped(51.5, 0) and birds_at(51.5, 0) == {}
    assert not season("norcar", (30, -150)).known
    assert not season("leabit", BOSTON).known


def test_every_mapped_species_ships_with_current_maps_under_100_kb(django_assert_num_queries):
    assert RangeMap.objects.count() == len(active_atlas().codes) == 550
    assert all(
        0 < len(each) < 100_000 for each in RangeMap.objects.values_list("animation", flat=True)
    )
    owl = Species.objects.get(code="snoowl1")
    with django_assert_num_queries(2):
        current_map(owl)


def test_the_barn_swallow_sweeps_north_in_spring():
    shades = animation.unpack(RangeMap.objects.get(species__code="barswa").animation)
    rows = shades.sum(axis=2) @ np.arange(animation.PIXELS) / shades.sum(axis=(1, 2))
    assert (np.diff(rows[[6, 10, 14, 18]]) < -3).all()


def test_ranges_in_words():
    assert range_words(Species.objects.get(code="flsjay")) == "Lives all year in Florida."
    assert "winters in Mexico" in range_words(Species.objects.get(code="rthhum"))


def test_the_sets():
    def sets_of(code):
        return set(SpeciesSet.objects.filter(species__code=code).values_list("slug", flat=True))

    assert sets_of("stejay") == {"western", "backyard"}
    assert sets_of("cerwar") == {"eastern"}
    assert sets_of("dowwoo") == {"eastern", "western", "backyard"}
