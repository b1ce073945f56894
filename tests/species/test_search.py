import pytest
from hypothesis import given
from hypothesis import strategies as st

from species.guide.catalogue import load_part
from species.models import Species
from species.search import NameIndex, Searchable


@pytest.fixture
def found(db, settings):
    load_part(settings.STARTER_DIR / "species")
    return lambda query: [species.common_name for species in Species.objects.search(query)]


def test_the_best_match_comes_first(found):
    expected = {
        "cardinal": "Northern Cardinal",
        "NOCA": "Northern Cardinal",
        "norcar": "Northern Cardinal",
        "cardnial": "Northern Cardinal",
        "coopers": "Cooper's Hawk",
        "Cooper\u2019s hawk": "Cooper's Hawk",
        "grey catbird": "Gray Catbird",
        "redwinged black": "Red-winged Blackbird",
        "bluejay": "Blue Jay",
        "blue jay": "Blue Jay",
        "jay blue": "Blue Jay",
        "oldsquaw": "Long-tailed Duck",
        "dendroica fusca": "Blackburnian Warbler",
        "turdus mig": "American Robin",
        "pilated woodpeker": "Pileated Woodpecker",
        "carolina wern": "Carolina Wren",
        "pyruloxia": "Pyrrhuloxia",
        "great blue herron": "Great Blue Heron",
        "winter wren": "Winter Wren",
        "yellow warbler": "Northern Yellow Warbler",
    }
    assert {query: next(iter(found(query)), None) for query in expected} == expected


def test_a_split_name_finds_both_species(found):
    assert found("western scrub") == ["California Scrub-Jay", "Woodhouse's Scrub-Jay"]


def test_whole_words_come_before_parts_of_words(found):
    names = found("tern")
    assert names.index("Royal Tern") < names.index("Eastern Bluebird")


def test_nonsense_finds_nothing_and_a_blank_finds_all(found):
    assert found("xqzzv") == found("%") == found("\0'") == found("z" * 5000) == []
    assert len(found(" ")) == 553


def test_search_narrows_a_queryset(found):
    owls = Species.objects.filter(sensitive=True).search("snowy")
    assert [species.code for species in owls] == ["snoowl1"]


@given(st.text(max_size=60))
def test_any_text_with_a_letter_finds_the_species_of_that_name(text):
    name = f"{text} wren"
    index = NameIndex([Searchable(1, f"Greater {name}"), Searchable(2, name)])
    assert index.rank(name) == [2, 1]
