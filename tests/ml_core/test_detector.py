"""The finder's and part detector's own logic, on made-up tokens."""

import numpy as np
import pytest

from ml_core.backbone import Tokens
from ml_core.geometry import PARTS, Box
from ml_core.recogniser.blobs import find_blobs
from ml_core.recogniser.part_detector import fit_part_detector
from ml_core.recogniser.token_head import patch_centres


def blobs_in(*rows):
    """`H` is a head, `#` the rest of a bird, and `+` a patch that is 30% bird."""
    drawing = np.array([list(row) for row in rows])
    body = np.isin(drawing, ["H", "#"]) + 0.3 * (drawing == "+")
    window = Box(100, 200, 10 * len(rows[0]), 10 * len(rows))
    return find_blobs(body, (drawing == "H") * 1.0, window)


def test_a_box_ends_part_way_through_its_edge_patches():
    (blob,) = blobs_in("......", ".H##+.", "..##..", "......")

    assert blob.box == pytest.approx((110, 210, 33, 20))


def test_birds_that_touch_are_parted_by_their_heads():
    left, right = blobs_in(".H....H.", ".######.", "........")

    assert (left.box.right, right.box.x) == (140, 140)


def test_a_tail_behind_a_branch_rejoins_its_bird_but_a_far_patch_does_not():
    bird, other = blobs_in("H##.#.......#")

    assert (bird.box.width, bird.has_head, other.has_head) == (50, True, False)


def made_up_bird(random):
    """Tokens that tell how near each part is, and in which direction."""
    places = random.uniform(0.1, 0.9, (len(PARTS), 2))
    places[random.random(len(PARTS)) < 0.2] = np.nan
    offsets = places * (8, 6) - patch_centres(6, 8)[:, None]
    nearness = np.exp(-(offsets**2).sum(axis=2, keepdims=True) / 2)
    patches = 4 * np.nan_to_num(np.concatenate([nearness, nearness * offsets], axis=2))
    patches = patches.reshape(6, 8, -1).astype(np.float32)
    return Tokens(np.full(patches.shape[2], -1, np.float32), patches), places


def test_the_part_detector_learns_where_parts_are_and_which_are_hidden():
    random = np.random.default_rng(0)
    examples = [made_up_bird(random) for _ in range(400)]

    detector = fit_part_detector(examples, lambda *_: None, epochs=15)

    tokens, places = zip(*(made_up_bird(random) for _ in range(20)), strict=True)
    detections = [detector.detect(one) for one in tokens]
    errors = np.linalg.norm([d.places for d in detections] - np.array(places), axis=2)
    assert np.nanmean(errors) < 0.03
    visible = np.array([d.visibility for d in detections]) > 0.5
    assert (visible == ~np.isnan(errors)).mean() > 0.97
