"""The whole painter, on real photos."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from ml_core.colours import COLOUR_WORDS, name_colours
from ml_core.geometry import PART_INDEX
from ml_core.imaging import open_photo
from ml_core.plates.cutouts import cut_out
from ml_core.plates.feet import PERCHING
from ml_core.plates.filters import distance_to
from ml_core.plates.foreground_learning import learn_foreground
from ml_core.plates.outlines import values_at
from ml_core.plates.painting import read_picture
from ml_core.plates.sketches import Shape, paint_outline
from ml_core.plates.specimens import view_of, visible

CARDINAL, INDIGO_BUNTING = 17, 14


def composites(painter, specimens, passes=lambda painting: True, preferred=()):
    return painter.composites(painter.cast(specimens, preferred), PERCHING, passes)


def colour(painting, part):
    return COLOUR_WORDS[name_colours(painting.colours[PART_INDEX[part]])]


@pytest.fixture(scope="module")
def cardinals(painter, specimens):
    return composites(painter, specimens(CARDINAL))


def test_each_plumage_gets_a_plate_from_its_own_photos(cardinals):
    male, female = cardinals
    assert colour(male, "breast") == "red" != colour(female, "breast")
    assert not {*male.photos} & {*female.photos}
    for plate in cardinals:
        assert len(plate.photos) >= 4
        assert plate.largest_share <= 0.5
        assert plate.plumage == ""


def test_a_plate_is_one_small_bird_on_nothing_facing_left(cardinals):
    content = cardinals[0].to_webp()
    opacity = read_picture(content)[..., 3]
    assert max(opacity.shape) == 400
    assert len(content) < 20_000
    assert not opacity[[0, -1]].any()
    assert not opacity[:, [0, -1]].any()
    assert cv2.connectedComponents(np.uint8(opacity > 60))[0] == 2
    parts = cardinals[0].parts
    assert values_at(distance_to(opacity > 127), visible(parts)).max() < 8
    assert parts[PART_INDEX["beak"], 0] < parts[PART_INDEX["eye"], 0] < parts[PART_INDEX["tail"], 0]


def test_three_photos_or_copies_of_one_make_no_composite(painter, specimens, cardinals):
    males = [each for each in specimens(CARDINAL) if each.key in cardinals[0].photos]
    assert composites(painter, males[:3]) == []
    assert composites(painter, [replace(males[0], key=str(n)) for n in range(5)]) == []


def test_a_plate_that_fails_the_check_is_not_kept(painter, specimens):
    assert composites(painter, specimens(CARDINAL), passes=lambda painting: False) == []


def test_loose_labels_make_no_second_plumage(painter, specimens):
    loose = [replace(each, loose=True) for each in specimens(CARDINAL)]
    assert [colour(plate, "breast") for plate in composites(painter, loose)] == ["red"]


def test_a_preferred_photo_sets_the_pose_and_a_broken_one_is_skipped(painter, specimens, cardinals):
    males = [each for each in specimens(CARDINAL) if each.key in cardinals[0].photos]
    broken = replace(males[0], key="broken", open=lambda: open_photo(b"not a photo"))
    wanted = cardinals[0].photos[1]
    assert composites(painter, [broken, *males], preferred=[wanted])[0].photos[0] == wanted


def test_a_sketch_has_the_relatives_shape_and_its_own_colours(painter, specimens, cardinals):
    shape = Shape(cardinals[0].pixels, cardinals[0].parts)
    sketch = painter.sketch(painter.cast(specimens(INDIGO_BUNTING)[:3]), shape)
    outline = paint_outline(shape)
    assert colour(sketch, "breast") == "blue"
    assert np.array_equal(sketch.pixels[..., 3], outline.pixels[..., 3])
    assert sketch.pixels[..., 3].sum() == pytest.approx(shape.pixels[..., 3].sum(), rel=0.03)
    assert np.isnan(outline.colours).all()
    assert np.ptp(outline.pixels[outline.pixels[..., 3] > 250][:, :3], axis=1).max() < 15


def test_masks_can_be_learned_from_parts_alone(painter, specimens):
    views = [view_of(each) for each in specimens(CARDINAL)]
    tokens = [painter.backbone(view.pixels).patches for view in views]
    learned = learn_foreground(views[5:], tokens[5:], rounds=1)
    overlaps = []
    for view, patches in zip(views[:5], tokens[:5], strict=True):
        ours, shipped = (cut_out(view, patches, m).body for m in (learned, painter.foreground))
        overlaps.append((ours & shipped).sum() / (ours | shipped).sum())
    assert np.median(overlaps) > 0.85
