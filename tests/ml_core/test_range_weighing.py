import datetime

import numpy as np
import pytest

from ml_core.ranges import weigh_by_place
from ml_core.recogniser.answer import Whereabouts
from tests.sightings.world import CODES, HOME, JUNE, small_atlas


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    return small_atlas(tmp_path_factory.mktemp("atlas") / "ranges.npz")


def weigh(atlas, place=HOME, date=JUNE, **photo):
    return weigh_by_place(
        atlas, list(photo), np.array([*photo.values()]), Whereabouts(*place, date)
    )


def test_the_place_decides_between_look_alikes(atlas):
    east = weigh(atlas, eawvir1=0.4, wewvir2=0.6)
    west = weigh(atlas, place=(42, -83), eawvir1=0.6, wewvir2=0.4)
    assert east.probabilities[0] > 0.95 and west.probabilities[1] > 0.95
    assert east.rare.tolist() == [False, True]
    assert east.probabilities.sum() == pytest.approx(1)


def test_the_date_counts_and_without_one_the_whole_year_does(atlas):
    summer, winter, any_time = (
        weigh(atlas, date=date, barswa=0.5, norcar=0.5).probabilities[0]
        for date in (JUNE, datetime.date(2021, 1, 5), None)
    )
    assert summer == pytest.approx(0.5)
    assert 0 < winter < 0.02
    assert any_time == pytest.approx(22 / (22 + 48), abs=0.01)


def test_a_rarity_that_the_photo_supports_stays_in_the_results(atlas):
    photo = dict.fromkeys(CODES, 0.08) | {"paibun": 0.44}
    weighing = weigh(atlas, **photo)
    bunting = CODES.index("paibun")
    assert bunting not in np.argsort(-weighing.probabilities)[:3]
    assert weighing.ranking(3)[-1] == bunting
    assert weighing.ranking(1).tolist() == [weighing.probabilities.argmax()]
    assert weighing.rare[bunting]


def test_a_species_with_no_range_keeps_what_the_photo_gave_it(atlas):
    weighing = weigh(atlas, leabit=0.3, norcar=0.1, paibun=0.6)
    assert weighing.probabilities[0] == 0.3
    assert weighing.probabilities.sum() == pytest.approx(1)
    assert weighing.range_known.tolist() == [False, True, True]
    assert not weighing.rare[0]
    assert weigh(atlas, leabit=1.0).probabilities.tolist() == [1]


def test_off_the_map_the_photo_decides(atlas):
    weighing = weigh(atlas, place=(51.5, 0), norcar=0.1, paibun=0.9)
    assert not weighing.inside and not weighing.rare.any()
    assert weighing.probabilities.tolist() == [0.1, 0.9]
