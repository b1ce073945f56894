import pytest

from birdsnap.pages.gazetteer.towns import find_towns
from birdsnap.pages.place import Place


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("bos", "Boston, Massachusetts"),
        ("portland", "Portland, Oregon"),
        ("Portland, ME", "Portland, Maine"),
        ("key west florida usa", "Key West, Florida"),
        ("saint louis", "St. Louis, Missouri"),
        ("ft worth", "Fort Worth, Texas"),
        ("montreal qc", "Montréal, Quebec"),
        ("st johns newf", "St. John's, Newfoundland and Labrador"),
        ("chilmark", "Chilmark, Massachusetts"),
        ("oaxaca mexico", "Oaxaca, Mexico"),
        ("paris france", "Paris, France"),
    ],
)
def test_towns_are_found_as_people_type_them(typed, first):
    assert find_towns(typed)[0].name == first


@pytest.mark.parametrize("typed", ["", " , ", "qqq", "boston qqq", "\0", "x " * 5000])
def test_what_names_no_town_finds_none(typed):
    assert find_towns(typed) == []


@pytest.mark.parametrize(
    ("place", "phrase"),
    [
        (Place(42.36, -71.06), "in Boston, Massachusetts"),
        (Place(64.6, -165.0), "near Nome, Alaska"),
        (Place(-30, -20.5), "at 30.00° S, 20.50° W"),
    ],
)
def test_a_place_is_named_by_its_town(place, phrase):
    assert place.phrase == phrase
