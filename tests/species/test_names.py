import gzip

import pytest

from species.catalogue_tables import write_cub_classes, write_species, write_taxonomy
from species.names import is_loose, starter_names
from species.taxonomy import TABLES, taxonomy


@pytest.mark.parametrize(
    ("label", "code"),
    [
        ("norcar", "norcar"),
        ("NOCA", "norcar"),
        ("cardinalis-cardinalis", "norcar"),
        ("017.Cardinal", "norcar"),
        ("12 Northern Cardinal (Adult Male)", "norcar"),
        ("coopers_hawk", "coohaw"),
        ("Grey Jay", "gryjay"),
        ("Dendroica fusca", "bkbwar"),
        ("Dark-eyed Junco (Oregon)", "daejun"),
        ("Junco hyemalis thurberi", "daejun"),
        ("Columba livia (Feral Pigeon)", "rocpig"),
        ("Winter Wren", "winwre3"),
        ("Western Scrub-Jay", None),
        ("Downy/Hairy Woodpecker", None),
        ("Anas platyrhynchos x rubripes", None),
        ("Mallard (Domestic type) x Muscovy Duck (hybrid)", None),
        ("103.Sayornis", None),
        ("Common Ostrich", None),
        ("", None),
    ],
)
def test_labels_resolve(label, code):
    assert starter_names().resolve(label) == code


def test_a_split_name_has_two_candidates_with_todays_holder_first():
    assert starter_names().candidates("Winter Wren") == ("winwre3", "pacwre1")
    assert starter_names().candidates("Western Scrub-Jay") == ("cowscj1", "wooscj2")


def test_loose_cub_classes_are_flagged():
    assert is_loose("044.Frigatebird")
    assert not is_loose("017.Cardinal")


def test_slashes_name_their_species_across_genera():
    assert ("Downy/Hairy Woodpecker", ("dowwoo", "haiwoo")) in taxonomy().slashes


def test_the_packaged_tables_are_what_the_command_computes(shared_data, tmp_path, settings):
    source = shared_data / "taxonomy"
    assert write_species(source / "guide_species.csv", tmp_path) == 553
    write_taxonomy(source / "ebird_2025.csv.gz", tmp_path)
    write_cub_classes(source / "cub_classes.csv", tmp_path)
    for packaged in (settings.STARTER_DIR / "species/species.json", TABLES / "cub_classes.json"):
        assert (tmp_path / packaged.name).read_bytes() == packaged.read_bytes()
    tables = [(folder / "taxonomy.json.gz").read_bytes() for folder in (tmp_path, TABLES)]
    assert gzip.decompress(tables[0]) == gzip.decompress(tables[1])
