"""What the starter's recogniser says, beyond the name."""

import datetime

import numpy as np
import pytest
from django.conf import settings
from PIL import Image

from ml_core.geometry import Box
from ml_core.imaging import Photo
from ml_core.recogniser.answer import Clicks, Whereabouts
from species.releases import active_recogniser

BOSTON = Whereabouts(42.36, -71.06, datetime.date(2026, 6, 1))


@pytest.fixture
def recogniser():
    return active_recogniser(threads=1)


def scene(size, **birds):
    """Each bird's plate, fitted into its box on a green ground."""
    blotches = np.random.default_rng(0).integers((70, 110, 60), (130, 170, 110), (6, 8, 3))
    canvas = Image.fromarray(blotches.astype(np.uint8)).resize(size, Image.Resampling.BICUBIC)
    for code, box in birds.items():
        plate = Image.open(settings.STARTER_DIR / "plates" / f"{code}-0.webp")
        plate.thumbnail(box[2:])
        canvas.paste(plate, box[:2], plate)
    return Photo.from_pixels(np.asarray(canvas))


def remembered(recogniser, *codes):
    known = recogniser.release.descriptors()
    return recogniser.detector.compressor.expand(known.vectors[np.isin(known.codes, codes)])


def test_the_larger_bird_is_named_the_other_outlined_and_a_click_chooses_it(recogniser):
    jay, cardinal = Box(40, 100, 400, 400), Box(560, 220, 260, 260)
    photo = scene((900, 600), blujay=jay, norcar=cardinal)

    answer = recogniser.identify([photo])
    assert answer.results[0].code == "blujay"
    assert jay.contains(answer.parts["eye"])
    (other,) = answer.other_birds
    assert cardinal.contains(other.centre)

    clicked = recogniser.identify([photo], Clicks(eye=other.centre))
    assert clicked.results[0].code == "norcar"


def test_a_click_chooses_a_small_bird_that_touches_a_large_one(recogniser):
    cardinal = Box(1030, 560, 230, 230)
    photo = scene((2000, 1500), blujay=Box(150, 200, 900, 900), norcar=cardinal)

    answer = recogniser.identify([photo], Clicks(eye=(1080, 600)))

    assert answer.results[0].code == "norcar"
    assert answer.box.overlap(cardinal) > 0.4


def test_a_small_bird_in_a_large_photo_is_found(recogniser):
    jay = Box(3100, 400, 300, 300)

    answer = recogniser.identify([scene((4000, 3000), blujay=jay)])

    assert answer.results[0].code == "blujay"
    assert answer.box.overlap(jay) > 0.4


def test_no_bird_unless_the_user_clicks_one(recogniser):
    photo = scene((640, 480))

    assert recogniser.identify([photo]).verdict == "no_bird"
    assert recogniser.identify([photo], Clicks((200, 200), (300, 260))).verdict == "unsure"


def test_a_photo_with_no_bird_does_not_spoil_the_others(recogniser):
    photos = [scene((640, 480)), scene((640, 480), blujay=Box(100, 40, 400, 400))]

    answer = recogniser.identify(photos)

    assert (answer.results[0].code, answer.box) == ("blujay", None)


def test_between_two_look_alikes_it_names_ebirds_pair(recogniser):
    downy, hairy = (remembered(recogniser, code).mean(axis=0) for code in ("dowwoo", "haiwoo"))
    blends = (share * downy + (1 - share) * hairy for share in np.linspace(0, 1, 21))
    answers = [recogniser.namer.name(blend[None], None, 2) for blend in blends]

    doubtful = min(answers, key=lambda answer: answer.results[0].probability)
    assert doubtful.verdict == "unsure"
    assert (doubtful.group.rank, doubtful.group.name) == ("pair", "Downy/Hairy Woodpecker")


def test_a_rarity_stays_in_the_answer_and_is_marked(recogniser):
    answer = recogniser.namer.name(remembered(recogniser, "cacwre")[:1], BOSTON, 5)

    (wren,) = (one for one in answer.results if one.code == "cacwre")
    assert answer.place_used and wren.rare_here and wren.photo_probability > 0.9


def test_the_place_never_makes_it_confident_against_a_sure_photo(recogniser):
    westerners = remembered(recogniser, "whwdov", "wesmea", "bulori")
    answers = [recogniser.namer.name(one[None], BOSTON, 5) for one in westerners]

    overruled = [
        answer
        for answer in answers
        if answer.results[0].probability > 0.9
        and any(other.photo_probability > 0.9 for other in answer.results[1:])
    ]
    assert {answer.verdict for answer in overruled} == {"unsure"}


def test_off_the_map_the_photo_decides(recogniser):
    answer = recogniser.namer.name(remembered(recogniser, "blujay")[:1], Whereabouts(-33, 151), 5)

    assert (answer.place_used, answer.outside_mapped_area) == (False, True)
    assert all(one.probability == one.photo_probability for one in answer.results)


def test_where_an_unlearned_relative_lives_instead_it_says_so_and_is_unsure(recogniser):
    eastern = remembered(recogniser, "eawvir1").mean(axis=0, keepdims=True)
    oregon = Whereabouts(44.05, -123.09, BOSTON.date)

    at_home, away = (recogniser.namer.name(eastern, place, 5) for place in (BOSTON, oregon))

    assert at_home.verdict == "confident"
    assert away.verdict == "unsure"
    assert "Western Warbling Vireo" in [one.common_name for one in away.thin_relatives]


def test_a_group_is_not_named_when_the_doubt_is_of_an_unlearned_bird(recogniser):
    groups, codes = recogniser.namer.groups, [one.code for one in recogniser.release.species]
    cardinal, pyrrhuloxia = np.eye(len(codes))[[codes.index("norcar"), codes.index("pyrrhu")]]

    assert groups.smallest_sure(0.87 * cardinal, 0.85) is None
    assert groups.smallest_sure(0.8 * cardinal + 0.15 * pyrrhuloxia, 0.85).rank == "pair"
