import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml_core.classic.alignment import as_points, bird_size
from ml_core.colours import colour_word
from ml_core.geometry import PART_INDEX
from ml_core.marks.ellipses import Ellipse, Region, place_ellipse
from ml_core.marks.examples import choose_examples
from ml_core.marks.plumages import find_flocks, plumage_name
from ml_core.marks.search import find_marks
from ml_core.marks.trial import try_marks
from ml_core.marks.validation import FOLDS, Folds
from tests.drawn_birds import BLACK, BLUE, BROWN, RED, WHITE, YELLOW, draw_bird, drawn_specimens

ONE, OTHER = range(14), range(100, 114)
REGION = Region("eye", "wing", Ellipse(80, 24, 14, 9, 30))


@pytest.fixture(scope="module")
def differing_twice():
    training = (
        drawn_specimens(ONE, wing=RED, crown=BLACK),
        drawn_specimens(OTHER, wing=BLUE, crown=YELLOW),
    )
    return training, find_marks(*training).marks


def test_marks_name_the_parts_and_colours_that_differ(differing_twice):
    _, marks = differing_twice
    said = {mark.part: mark.phrases for mark in marks}
    assert said["wing"][0].endswith("red")
    assert said["wing"][1].endswith("blue")
    assert said["crown"][0].endswith("black")
    assert said["crown"][1].endswith("yellow")
    assert all(mark.held > 0.9 for mark in marks[:2])
    assert all(int(mark.examples[0]) in ONE and int(mark.examples[1]) in OTHER for mark in marks)


@pytest.mark.parametrize("seed", [200, 201])
def test_a_mark_is_drawn_on_its_part_of_a_new_bird(differing_twice, seed):
    _, parts = draw_bird(seed)
    for mark in differing_twice[1][:2]:
        ellipse = place_ellipse(mark.region, mark.part, parts)
        assert abs(ellipse.centre - as_points(parts)[PART_INDEX[mark.part]]) < 12


def test_a_trial_is_right_on_new_birds_and_wrong_when_they_are_swapped(differing_twice):
    training, marks = differing_twice
    test = (
        drawn_specimens(range(200, 205), wing=RED, crown=BLACK),
        drawn_specimens(range(300, 305), wing=BLUE, crown=YELLOW),
    )
    first = [(marks[0].kind, marks[0].region)]
    assert try_marks(first, training, test)[0].right == 1
    assert try_marks(first, training, test[::-1])[0].right == 0


def test_a_patch_that_one_bird_lacks_is_named_by_its_colour():
    patched, plain = drawn_specimens(ONE, body=BLACK, wing=RED), drawn_specimens(OTHER, body=BLACK)
    mark = find_marks(patched, plain).marks[0]
    assert (mark.part, mark.kind, mark.colours) == ("wing", "color", ("red", "black"))


def test_a_dark_colour_is_not_called_black_for_its_shadows():
    def crowned(*colours):
        return [
            drawn_specimens([seed], body=WHITE, crown=colours[seed % len(colours)])[0]
            for seed in ONE
        ]

    def phrase(birds):
        marks = find_marks(birds, drawn_specimens(OTHER, body=WHITE, crown=YELLOW)).marks
        return next(mark.phrases[0] for mark in marks if mark.part == "crown")

    shaded = (38, 29, 26)
    assert colour_word("#261d1a") == "black"
    assert phrase(crowned(shaded, (75, 52, 40))).endswith("dark brown")
    assert phrase(crowned(BLACK, (75, 75, 75))).endswith("black")


def test_words_that_are_vetoed_give_way_to_another_mark(differing_twice):
    training, marks = differing_twice
    left = find_marks(*training, lambda part, phrases: part == marks[0].part).marks
    assert marks[0].part not in [mark.part for mark in left]
    assert left[0].part == marks[1].part


def test_vetoed_colours_leave_the_part_its_other_words():
    birds = drawn_specimens(ONE, wing=WHITE), drawn_specimens(OTHER, wing=BLACK)
    marks = find_marks(*birds, lambda part, phrases: phrases[0].endswith("white")).marks
    assert (marks[0].part, marks[0].phrases) == ("wing", ("paler", "darker"))


def test_streaks_are_a_pattern():
    marks = find_marks(drawn_specimens(ONE, streaks=True), drawn_specimens(OTHER)).marks
    assert (marks[0].part, marks[0].kind) == ("breast", "pattern")
    assert marks[0].phrases == ("boldly marked", "plainer")
    assert marks[0].colours == ()


@pytest.mark.parametrize("start", [100, 200, 300])
def test_birds_that_do_not_differ_get_no_mark(start):
    same = drawn_specimens(ONE, wing=RED), drawn_specimens(range(start, start + 14), wing=RED)
    assert find_marks(*same).marks == []


def test_the_background_is_never_a_mark():
    at_sea = drawn_specimens(ONE, background=BLUE)
    on_sand = drawn_specimens(OTHER, background=YELLOW)
    assert find_marks(at_sea, on_sand).marks == []


def test_the_plumage_that_resembles_the_other_species_is_the_one_compared():
    males = drawn_specimens(ONE, "Adult male", body=RED)
    females = drawn_specimens(range(20, 32), "Adult female", body=BROWN, crown=YELLOW)
    found = find_marks(males + females, drawn_specimens(OTHER, body=BROWN))
    assert found.plumages[0][:3] == ("female", True, 12)
    assert found.plumages[1][:3] == ("", False, 14)
    assert found.marks[0].part == "crown"


def test_one_plumage_is_not_split_and_unlabelled_ones_are_not_named():
    red, brown = drawn_specimens(ONE, body=RED), drawn_specimens(OTHER, body=BROWN)
    assert len(find_flocks(red)) == 1
    assert [flock.plumage.name for flock in find_flocks(red + brown)] == ["", ""]
    assert plumage_name(["male", "female", "male", "female"], []) == ""


def test_two_plumages_are_never_blended_for_want_of_photos():
    red, brown = drawn_specimens(range(6), body=RED), drawn_specimens(range(6, 10), body=BROWN)
    (flock,) = find_flocks(red + brown)
    assert (flock.specimens, flock.plumage.one_of_several) == (red, True)


def test_no_score_comes_from_a_fit_that_saw_its_photo_or_the_unseen_fold():
    folds = Folds(9, 23)
    fits = folds.held_out(np.indices(folds.signs.shape)[0])
    for view in range(FOLDS + 1):
        for photo, fit in enumerate(fits[view]):
            left_out = np.isin(folds.fold, [view, folds.fold[photo]])
            assert np.array_equal(folds.signs[fit] == 0, left_out)


@given(st.floats(0.5, 20), st.floats(-3, 3), st.booleans())
def test_an_ellipse_moves_with_its_bird(scale, turn, mirrored):
    def moved(points):
        return (points.conjugate() if mirrored else points) * scale * np.exp(1j * turn) + 50

    _, parts = draw_bird(0)
    points = moved(as_points(parts))
    before = place_ellipse(REGION, "wing", parts)
    after = place_ellipse(REGION, "wing", np.column_stack([points.real, points.imag]))
    assert abs(after.centre - moved(before.centre)) < 0.1 * (scale + 1)
    assert after.rx == pytest.approx(before.rx * scale, abs=0.1 * (scale + 1))
    assert ((moved(before.axis) - 50) / scale / after.axis).imag == pytest.approx(0, abs=0.01)


def test_an_ellipse_is_neither_too_small_to_see_nor_too_large_to_point():
    _, parts = draw_bird(0)
    tiny, huge = (
        place_ellipse(Region("eye", "wing", Ellipse(64, 32, radius, radius, 0)), "wing", parts)
        for radius in (0.1, 500)
    )
    assert tiny.rx / bird_size(parts) == pytest.approx(0.05, abs=0.001)
    assert np.pi * huge.rx * huge.ry / bird_size(parts) ** 2 == pytest.approx(0.12, abs=0.001)


def test_hidden_parts_give_a_circle_and_then_nothing():
    _, parts = draw_bird(0)
    parts[PART_INDEX["eye"]] = np.nan
    assert place_ellipse(REGION, "wing", parts)[:2] == tuple(parts[PART_INDEX["wing"]].round(1))
    assert place_ellipse(REGION, "eye", parts) is None


def test_examples_share_a_pose_and_are_not_extreme():
    pose = as_points(draw_bird(0)[1])
    contorted = np.roll(pose, 3)
    poses = np.array([pose, pose, contorted, pose, pose * 2j, pose, contorted, pose])
    scores = np.array([1.5, 6, 1.5, 0.1, -1.5, -6, -1.5, -0.1])
    firsts = np.arange(8) < 4
    poses[6] = np.roll(pose, 7)
    assert choose_examples(scores, np.zeros((8, 2, 3)), poses, firsts, ~firsts) == (0, 4)
