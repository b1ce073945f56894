"""The steps of painting, on drawn pictures whose right answers are known."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from ml_core.geometry import PART_INDEX, PARTS, Box
from ml_core.imaging import Photo
from ml_core.plates.blending import blend
from ml_core.plates.casting import MOST_CUT_OUT, shortlist
from ml_core.plates.feet import CLINGING, PERCHING, STILTED, WEBBED, feet_of
from ml_core.plates.filters import blur, opened, pixel_grid, spread
from ml_core.plates.labels import plumage_name
from ml_core.plates.legs import Legs, draw_legs
from ml_core.plates.matting import matte
from ml_core.plates.plumages import colour_distances
from ml_core.plates.poses import normalised, pose_faults
from ml_core.plates.specimens import Specimen, faces_right, view_of
from ml_core.plates.warps import flow, spline_map, warp

SIDE_VIEW = {
    "back": (130, 70),
    "beak": (20, 50),
    "belly": (110, 135),
    "breast": (65, 105),
    "crown": (60, 28),
    "eye": (52, 46),
    "forehead": (42, 36),
    "leg": (115, 165),
    "nape": (85, 50),
    "tail": (240, 140),
    "throat": (50, 72),
    "wing": (130, 100),
}


def pose(**changes):
    return np.array([(SIDE_VIEW | changes)[name] for name in PARTS], float)


def texture(seed, sigma=2.0, channels=3):
    noise = blur(np.random.default_rng(seed).normal(size=(120, 160, channels)), sigma)
    return noise / noise.std()


def test_a_bird_facing_right_is_mirrored_with_its_parts():
    parts = pose() * (-1, 1) + (260, 0)
    pixels = np.zeros((180, 260, 3), np.uint8)
    cv2.circle(pixels, parts[PART_INDEX["eye"]].astype(int), 4, (255, 255, 255), -1)

    view = view_of(Specimen("a", lambda: Photo.from_pixels(pixels), Box(0, 0, 260, 180), parts))

    x, y = view.parts[PART_INDEX["eye"]].round().astype(int)
    assert faces_right(parts)
    assert not faces_right(view.parts)
    assert view.pixels[y, x].min() > 200


@pytest.mark.parametrize(
    "changes",
    [
        {"wing": (140, -60)},
        {"beak": (50, 56)},
        {"tail": (np.nan, np.nan)},
        {"tail": (30, 220)},
    ],
    ids=["flying", "facing the camera", "tail hidden", "looking back"],
)
def test_a_resting_side_view_is_the_better_pose(changes):
    faults = pose_faults(np.array([normalised(each) for each in (pose(), pose(), pose(**changes))]))
    assert faults[2] > faults[0] + 0.5


def test_the_shortlist_is_bounded_but_has_room_for_a_labelled_plumage():
    box = Box(0, 0, 260, 180)
    males = [Specimen(f"m{n}", None, box, pose()) for n in range(200)]
    females = [Specimen(f"f{n}", None, box, pose(wing=(140, -60)), "Female") for n in range(4)]
    chosen = shortlist(females + males)
    assert len(chosen) == MOST_CUT_OUT + 4
    assert sum(each.plumage == "Female" for each in chosen) == 4


def test_matting_trims_a_loose_guess_and_keeps_a_thin_bill():
    truth = np.zeros((120, 160), np.uint8)
    cv2.ellipse(truth, (100, 60), (45, 30), 0, 0, 360, 1, -1)
    cv2.line(truth, (15, 55), (60, 55), 1, 3)
    pixels = np.where(truth[..., None], (150, 70, 40), (90, 150, 80)) + 5 * texture(0)
    guess = cv2.dilate(truth, np.ones((9, 9)))

    found = matte(pixels.astype(np.uint8), blur(guess * 7.0 - 5, 1.5)) > 0.5

    assert (guess != truth).sum() > 8 * (found != truth).sum()
    assert found[55, 20:55].all()


def test_opening_agrees_with_the_slow_way():
    mask = np.pad(texture(1, 7, 1)[10:-10, 10:-10] > 0, 10)
    y, x = np.ogrid[-6:7, -6:7]
    slow = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.uint8(x * x + y * y <= 36))
    assert (opened(mask, 6) != slow).mean() < 0.02 < (mask != slow).mean()


def test_spreading_keeps_the_known_colours_and_invents_none():
    known = np.zeros((120, 160), np.float32)
    known[40:80, 50:110] = 1
    picture = np.where(known[..., None], 10 + texture(2).clip(-1, 1), 500).astype(np.float32)
    result = spread(picture, known)
    assert np.allclose(result[known > 0], picture[known > 0], atol=1e-4)
    assert 8.9 < result.min() < result.max() < 11.1


def test_the_spline_passes_through_the_landmarks_seen_in_both():
    on_plate = pose() + 20
    in_photo = pose() * 0.7 + np.random.default_rng(0).normal(0, 2, (12, 2))
    in_photo[3] = np.nan
    mapping = spline_map(on_plate, in_photo, np.zeros(12), (208, 288))
    x, y = on_plate.astype(int).T
    assert np.nanmax(np.abs(mapping[y, x] - in_photo)) < 0.7


def test_flow_recovers_a_known_bend():
    moving, grid = texture(3, 3), pixel_grid(120, 160)
    bend = (2.5 * np.sin(grid[..., ::-1] / 30)).astype(np.float32)
    found = flow(warp(moving, grid + bend), moving, 4, 7, 0.004)
    assert np.abs(found - bend)[10:-10, 10:-10].mean() < 0.25


def layer(lab):
    whole = np.ones(lab.shape[:2], np.float32)
    return SimpleNamespace(lab=lab.astype(np.float32), clear=whole, inside=whole)


def test_a_blend_keeps_its_contrast_yet_is_no_copy():
    layers = [layer(50 + 8 * texture(seed, 1)) for seed in range(6)]
    picture, shares = blend(layers)
    plain_mean = np.mean([each.lab for each in layers], axis=0)
    assert picture.std() > 1.7 * plain_mean.std()
    assert shares.sum() == pytest.approx(1)
    assert 0.05 < shares.min() < shares.max() < 0.45


def test_a_leaf_in_one_photo_is_outvoted():
    layers = [layer(np.array([50, 40, 30]) + texture(seed)) for seed in range(5)]
    layers[2].lab[40:80, 60:100] = 60, -45, 45
    picture, _ = blend(layers)
    assert np.abs(picture[50:70, 70:90].mean((0, 1)) - (50, 40, 30)).max() < 2


def test_shade_matters_less_than_plumage():
    male = np.tile((50.0, 60, 45), (8, 1))
    female = np.tile((52.0, 8, 24), (8, 1))
    distances = colour_distances(np.array([male, male * 0.65, female]))
    assert distances[0, 2] > 3 * distances[0, 1]


@pytest.mark.parametrize(
    ("labels", "name"),
    [
        (["", "Female", "Female"], ""),
        (["Breeding male", "", "Adult male"], "Breeding male"),
        (["Male", "Female or immature male"], "Male"),
        (["Male", "Female", ""], ""),
        (["White morph", "Dark morph"], ""),
        (["Breeding adult", "Nonbreeding adult"], ""),
    ],
)
def test_a_plumage_is_named_only_as_far_as_labels_agree(labels, name):
    assert plumage_name(labels) == name


def test_family_decides_feet_before_order():
    assert feet_of("Charadriiformes", "Laridae") is WEBBED
    assert feet_of("Piciformes", "Picidae") is CLINGING
    assert feet_of("", "") is PERCHING


def test_legs_join_the_body_and_a_heron_stands_taller():
    body = np.zeros((320, 260), np.float32)
    cv2.ellipse(body, (130, 70), (80, 40), 0, 0, 360, 1, -1)
    legs = Legs(np.array([135.0, 110]), 0.2, 1.1, np.array([30.0, 0, 0]))
    lowest = []
    for feet in (PERCHING, STILTED):
        bird = np.maximum(body, draw_legs(legs, feet, body)[1]) > 0.5
        assert cv2.connectedComponents(bird.astype(np.uint8))[0] == 2
        lowest.append(np.flatnonzero(bird.any(1)).max() - 110)
    assert lowest[1] > 3 * lowest[0] > 45
