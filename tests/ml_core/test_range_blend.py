import datetime

import numpy as np
import pytest

from ml_core.ranges import week_of, weigh_by_place, write_atlas
from ml_core.ranges.blend import RangeBlend
from ml_core.ranges.levels import weights
from ml_core.ranges.seasons import Occurrence
from ml_core.recogniser.answer import Whereabouts
from tests.sightings.world import CODES, GRID, HOME, JUNE, small_atlas, survey_of

WHOLE = (slice(0, GRID.shape[0]), slice(0, GRID.shape[1]))
DECEMBER = datetime.date(2021, 12, 11)


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    return small_atlas(tmp_path_factory.mktemp("atlas") / "baseline.npz")


@pytest.fixture
def blend(baseline, tmp_path_factory):
    def blended(*surveys, **options):
        fitted = RangeBlend().fit(baseline, surveys, **options)
        path = tmp_path_factory.mktemp("blend") / "ranges.npz"
        return write_atlas(path, GRID, fitted.codes_, fitted.blocks(), partial=fitted.partial_)

    return blended


def seen(place=HOME, **counts):
    return [(code, *place, JUNE, count) for code, count in counts.items()]


def shares(atlas, place=HOME, date=JUNE):
    weight = weights(atlas.at(*place)[:, week_of(date)])
    return dict(zip(atlas.codes, weight / weight.sum(), strict=True))


def test_sightings_take_over_as_they_grow(blend, baseline):
    ratios = []
    for jays in (3, 30, 3000):
        here = shares(blend(survey_of(seen(norcar=4 * jays, blujay=jays))))
        ratios.append(here["norcar"] / here["blujay"])
    assert shares(baseline)["norcar"] == shares(baseline)["blujay"]
    assert 1 < ratios[0] < 2 < ratios[1] < ratios[2] == pytest.approx(4, rel=0.25)


def test_a_bird_that_the_baseline_missed_is_learned_only_there_and_then(blend, baseline):
    atlas = blend(survey_of(seen(norcar=400, blujay=400, paibun=200)))
    assert shares(atlas)["paibun"] > 0.04
    assert shares(atlas, date=DECEMBER) == shares(baseline, date=DECEMBER)
    assert shares(atlas, place=(39, -80)) == shares(baseline, place=(39, -80))


def test_a_source_leaves_the_species_outside_its_scope_alone(blend, baseline):
    sightings = seen(norcar=5000, blujay=500)
    atlas = blend(survey_of(sightings))
    assert np.array_equal(atlas.species("mallar3"), baseline.species("mallar3"))
    assert shares(atlas)["mallar3"] == pytest.approx(shares(baseline)["mallar3"], rel=0.05)

    widened = shares(blend(survey_of(sightings, scope={"norcar", "blujay", "mallar3"})))
    assert 0 < widened["mallar3"] < shares(baseline)["mallar3"] / 10


def test_a_survey_s_bias_is_not_mistaken_for_abundance(blend):
    places = [(40.1, -80.1), (44.1, -80.1), HOME]
    sightings = [each for place in places for each in seen(place, norcar=900, mallar3=30)]
    general = shares(blend(survey_of(sightings)))
    selective = shares(blend(survey_of(sightings, selective=True)))
    assert general["mallar3"] < general["norcar"] / 5
    assert selective["mallar3"] == selective["norcar"]


def test_checklists_without_a_species_count_against_it(blend, baseline):
    empty = (39.2, -81.2)
    effort = [(*HOME, JUNE, 300), (*empty, JUNE, 300)]
    atlas = blend(survey_of(seen(norcar=290), checklists=effort))
    assert shares(atlas, empty)["norcar"] < shares(atlas)["norcar"] / 3
    assert shares(atlas, empty)["blujay"] > shares(baseline, empty)["blujay"]


def test_one_species_with_no_effort_only_stops_being_rare(blend, baseline):
    atlas = blend(survey_of(seen(paibun=400)))
    assert shares(baseline)["paibun"] < 1e-4 < shares(atlas)["paibun"] < 1e-3


def test_a_lone_record_leaves_no_trace(blend):
    usual = seen(norcar=40, blujay=40) + seen((39.1, -82.1), paibun=5)

    def near_home(atlas):
        return atlas.species("paibun")[:, 14:]

    assert not near_home(blend(survey_of(usual + seen(paibun=1)))).any()
    assert not near_home(blend(survey_of(usual + seen(paibun=2)))).any()
    assert near_home(blend(survey_of(usual + seen(paibun=3)))).any()


def test_a_sensitive_species_is_the_same_all_over_a_degree(blend):
    def fine_detail(**options):
        owl = blend(survey_of(seen(norcar=600, brdowl=600)), **options).species("brdowl")
        assert owl.max() > 6
        return (owl != owl[::2, ::2].repeat(2, axis=0).repeat(2, axis=1)).any()

    assert fine_detail()
    assert not fine_detail(sensitive=["brdowl"])


def test_blocks_join_without_a_seam(blend, baseline):
    survey = survey_of(seen((42.1, -76.1), norcar=90, paibun=40) + seen((42.6, -75.6), blujay=70))
    at_once = RangeBlend().fit(baseline, [survey]).transform(WHOLE)
    assert np.array_equal(blend(survey).window(WHOLE), at_once)
    assert at_once[CODES.index("paibun"), 8, 15:17].any(axis=-1).all()


def test_a_merged_species_keeps_both_ranges_and_the_old_code_s_sightings(blend):
    survey = survey_of(seen(wewvir2=900, norcar=100), scope={"eawvir1", "norcar"})
    atlas = blend(survey, merged={"wewvir2": "eawvir1"})
    assert "wewvir2" not in atlas.codes
    assert atlas.species("eawvir1").all()
    assert shares(atlas)["eawvir1"] > 3 * shares(atlas)["norcar"]


def test_a_species_without_a_baseline_is_judged_by_the_photo_where_nobody_saw_it(blend):
    atlas = blend(survey_of(seen(norcar=300, leabit=60, snoplo5=4)))
    assert atlas.partial == {"leabit"}
    codes, photo = ["leabit", "paibun"], np.array([0.5, 0.5])
    near = weigh_by_place(atlas, codes, photo, Whereabouts(*HOME, JUNE))
    far = weigh_by_place(atlas, codes, photo, Whereabouts(39, -82, JUNE))
    assert near.range_known[0] and near.probabilities[0] > 0.9
    assert not far.range_known[0] and not far.rare[0] and far.probabilities[0] == 0.5


def test_a_sensitive_species_that_the_baseline_barely_knows_is_not_ruled_out(blend):
    assert blend(sensitive=["paibun", "brdowl"]).partial == {"paibun"}


def test_an_expert_s_range_serves_a_species_without_a_baseline(blend, baseline):
    kinds = np.full(GRID.shape, Occurrence.BREEDING)
    atlas = blend(drawn={"leabit": kinds, "paibun": kinds})
    assert shares(atlas)["leabit"] > 1e-3 > 1e-4 > shares(atlas, date=DECEMBER)["leabit"]
    assert not atlas.species("paibun").any()
