from dataclasses import replace

import pytest

from birdsnap.pages.description import compose
from birdsnap.pages.wording import likelier, percent
from fieldmarks.models import LookAlike, Plate
from sightings.local import Season
from species.models import Species

RED, BLACK, WHITE = "#cc2222", "#111111", "#ffffff"


def season(share, known=True):
    return Season("resident", "present" if share else "absent", [], [], share, "", known)


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        (season(0.01), season(0.011), "about equally likely"),
        (season(0.01), season(0.02), "The Crow is about twice as likely"),
        (season(0.05), season(0.01), "The Jay is about 5 times as likely"),
        (season(0.05), season(0.0001), "The Jay is far likelier"),
        (season(0), season(0.01), "Expect the Crow: the Jay is not usually here"),
        (season(0), season(0), "Neither"),
        (replace(season(1), share=0), replace(season(1), share=0), "about equally likely"),
        (season(0.01), season(0, known=False), "no range data"),
    ],
)
def test_which_is_likelier(first, second, words):
    pair = [(Species(common_name="Jay"), first), (Species(common_name="Crow"), second)]
    assert words in likelier(pair)


def test_a_percentage_never_claims_certainty():
    assert [percent(share) for share in (0, 0.004, 0.5, 0.996, 1)] == [
        *("<1%", "<1%", "50%", ">99%", ">99%")
    ]


def test_a_description_is_composed_from_colours_range_and_look_alikes():
    species = Species(common_name="Ruby Finch", family="Fringillidae", family_common="Finches")
    colours = dict.fromkeys(("crown", "back", "breast", "belly"), RED) | {"wing": BLACK}
    plates = [Plate(kind="composite", plumage="Male", colours=colours)]
    alike = [
        LookAlike(other=Species(common_name="Rose Finch"), distance=0.2),
        LookAlike(other=Species(common_name="Unphotographed Finch"), distance=None),
    ]
    assert compose(species, plates, "Summers in Alaska; winters in Texas.", alike) == (
        "The Ruby Finch belongs to the Finches (Fringillidae). The male on our plate is mostly "
        "red. On our map it summers in Alaska; it winters in Texas. "
        "It looks most like the Rose Finch."
    )


def test_the_gloss_on_a_black_bird_is_not_called_gray():
    colours = dict.fromkeys(("crown", "wing", "breast", "belly"), BLACK) | {"back": "#666666"}
    crow = Species(common_name="Crow", family="Corvidae")
    assert compose(crow, [Plate(kind="composite", colours=colours)], "", []).endswith("black.")


@pytest.mark.parametrize("kind", ["sketch", "outline"])
def test_a_plate_from_too_few_photos_lends_no_colours(kind):
    outline = Plate(kind=kind, colours={"crown": WHITE})
    assert "white" not in compose(Species(common_name="Rail", family="Rallidae"), [outline], "", [])
