import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml_core.ranges import WEEKS, DamagedAtlas, Grid, RangeAtlas, week_of, write_atlas
from ml_core.ranges.baseline import atlas_from_table
from ml_core.ranges.counts import CubeCounts, Entries, pack_patches
from ml_core.ranges.grid import PERIODS, WEEK_OF_PERIOD, period_of
from ml_core.ranges.levels import levels_of, reports, weights
from ml_core.ranges.projection import KM_PER_UNIT, project, unproject

GRID = Grid(south=30, west=-100, north=39, east=-89)  # No whole number of tiles or blocks.
CODES = [f"bird{number}" for number in range(70)]


@pytest.fixture(scope="module")
def levels():
    random = np.random.default_rng(0)
    levels = random.integers(0, 40, (len(CODES), *GRID.shape, WEEKS), dtype=np.uint8)
    levels[random.random(len(CODES)) < 0.3] = 0
    levels[:, :5, :9] = 0
    return levels


@pytest.fixture(scope="module")
def atlas(levels, tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    table = {"latitude": GRID.latitudes, "longitude": GRID.longitudes, "species_code": CODES}
    np.savez(folder / "table.npz", level=levels, **table)
    return atlas_from_table(folder / "table.npz", folder / "ranges.npz", "A model")


def test_a_cell_a_species_and_a_window_read_back_as_written(atlas, levels):
    assert atlas.grid == GRID
    assert np.array_equal(atlas.at(38.99, -89.01), levels[:, -1, -1])
    assert np.array_equal(atlas.at(33.5, -95.5), levels[:, 7, 9])
    assert np.array_equal(atlas.window((slice(3, 17), slice(6, 21))), levels[:, 3:17, 6:21])
    for number, (code, read) in enumerate(atlas.every_species()):
        assert np.array_equal(read, levels[number])
        assert np.array_equal(atlas.species(code), levels[number])
    assert code == CODES[-1]
    np.testing.assert_allclose(atlas.totals, reports(levels).sum(axis=0), rtol=0.05)
    assert atlas.provenance["model"] == "A model"


@pytest.mark.parametrize("place", [(39, -95), (35, -89), (29.9, -95), (30.1, -99), (np.nan, 0)])
def test_places_off_the_map_or_without_birds_have_no_cell(atlas, place):
    assert atlas.at(*place) is None


def test_the_same_ranges_make_the_same_bytes_and_numpy_can_open_them(atlas, levels, tmp_path):
    whole = (slice(0, GRID.shape[0]), slice(0, GRID.shape[1]))
    again = write_atlas(tmp_path / "a", GRID, CODES, [(whole, levels)], provenance=atlas.provenance)
    assert again.path.read_bytes() == atlas.path.read_bytes()
    with np.load(again.path) as arrays:
        assert arrays["chunks"].dtype == np.uint8


@pytest.mark.parametrize("length", [0, 100, -100])
def test_a_cut_file_is_refused(atlas, tmp_path, length):
    (tmp_path / "cut").write_bytes(atlas.path.read_bytes()[:length])
    with pytest.raises(DamagedAtlas):
        RangeAtlas(tmp_path / "cut")


def test_a_changed_byte_is_noticed_when_it_is_read(atlas, tmp_path):
    content = bytearray(atlas.path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    (tmp_path / "changed").write_bytes(content)
    with pytest.raises(DamagedAtlas):
        list(RangeAtlas(tmp_path / "changed").every_species())


def test_weights_turn_back_into_their_levels():
    every = np.arange(256, dtype=np.uint8)
    assert np.array_equal(levels_of(weights(every)), every)


@given(st.dates())
def test_a_date_keeps_its_month_and_its_period_lies_near_its_week(date):
    assert week_of(date) // 4 + 1 == date.month
    assert 0 <= period_of(date) < PERIODS
    assert abs(WEEK_OF_PERIOD[period_of(date)] - week_of(date)) <= 1


def test_a_date_has_one_period_in_leap_years_and_others():
    assert period_of(datetime.date(2023, 3, 1)) == period_of(datetime.date(2024, 3, 1)) == 10


@given(st.floats(10, 72), st.floats(-170, -50))
def test_the_projection_keeps_areas_and_can_be_undone(latitude, longitude):
    step = 1e-4
    x, y = project([latitude, latitude, latitude + step], [longitude, longitude + step, longitude])
    on_sheet = abs(np.linalg.det([x[1:] - x[0], y[1:] - y[0]])) * KM_PER_UNIT**2
    on_earth = (6371 * np.radians(step)) ** 2 * np.cos(np.radians(latitude))
    assert on_sheet == pytest.approx(on_earth, rel=1e-3)
    assert unproject(x[0], y[0]) == pytest.approx((latitude, longitude))


def test_packed_counts_read_back_by_area():
    random = np.random.default_rng(1)
    keys = np.unique(random.integers((500, 400, 0, 0), (570, 470, 61, 600), (3000, 4)), axis=0)
    counts = random.integers(1, 2**31, len(keys))
    packed = CubeCounts([], pack_patches(Entries(keys[:, :3], keys[:, 3], counts)))

    read = packed.within(np.array([510, 420]), np.array([545, 460]))

    inside = ((keys[:, :2] >= (510, 420)) & (keys[:, :2] < (545, 460))).all(axis=1)
    written = np.column_stack([keys, counts])[inside]
    assert sorted(np.column_stack(read).tolist()) == sorted(written.tolist())
