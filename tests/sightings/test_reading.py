import csv
import datetime
import gzip
import os
import tarfile
import zipfile
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml_core.ranges import RangeAtlas
from sightings.atlases import atlas_of_guide
from sightings.importing import UnreadableSightings
from sightings.importing.dates import read_dates
from sightings.importing.reading import read_files
from sightings.importing.taxa import Taxa
from species.names import starter_names
from tests.sightings.world import HOME, JUNE, cube_at, small_atlas, write_table

EBD = (
    "CATEGORY,SCIENTIFIC NAME,EXOTIC CODE,OBSERVATION COUNT,LATITUDE,LONGITUDE,OBSERVATION DATE,"
    "SAMPLING EVENT IDENTIFIER,ALL SPECIES REPORTED,GROUP IDENTIFIER,APPROVED,SPECIES COMMENTS"
)
GBIF = "gbifID,species,occurrenceStatus,decimalLatitude,decimalLongitude,eventDate,day,month,year"
ROWS = [
    ("Northern Cardinal", 42.3, -72.3, datetime.date(2021, 6, 11)),
    ("Cyanocitta cristata", 40.75, -80.0, datetime.date(2020, 1, 25)),
    ("norcar", 44.1, -71.9, datetime.date(1999, 12, 31)),
]


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    return small_atlas(tmp_path_factory.mktemp("atlas") / "baseline.npz")


@pytest.fixture
def read(baseline):
    def binned(*paths, **options):
        [reading] = read_files(paths, starter_names(), baseline, **options)
        return reading.binned

    return binned


def sightings_in(binned):
    cubes, species, counts = binned.counts.everywhere()
    codes = [*binned.counts.codes, "checklists"]
    return {
        (codes[number], *cube): count
        for cube, number, count in zip(cubes.tolist(), species, counts, strict=True)
    }


def tabs(path, *lines):
    path.write_text("".join(line.replace(",", "\t") + "\t\n" for line in lines))
    return path


EXPECTED = {
    (code, *cube_at(*row[1:])): 1
    for code, row in zip(["norcar", "blujay", "norcar"], ROWS, strict=True)
}


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y", "%d/%m/%y", "%Y%m%d", "%d-%b-%y", "%B %d, %Y"),
        *("%Y-%m-%dT23:30:00-05:00", "%m/%d/%Y 0:00"),
    ],
)
def test_dates_may_be_spelt_in_many_ways(read, tmp_path, spelling):
    rows = [(*row[:3], row[3].strftime(spelling)) for row in ROWS]
    assert sightings_in(read(write_table(tmp_path / "a.csv", rows))) == EXPECTED


def test_a_file_saved_by_a_spreadsheet_reads_the_same(read, tmp_path):
    (tmp_path / "a.csv").write_text(
        "\N{BYTE ORDER MARK}My birds;;;;\r\n;;;;\r\n"
        "Date;Notes;Lat (°);Long;Common Name\r\n"
        '44358;"two; singing\r\nloudly";42,3;-72,3;NORTHERN CARDINAL \r\n;;;;\r\n\r\n'
        "25.01.2020;;40,75° N;80 W;Blue Jay\r\n"
        "31.12.1999;;44,1;\N{MINUS SIGN}71,9;Northern Cardinal",
        newline="",
    )
    binned = read(tmp_path / "a.csv")
    assert (sightings_in(binned), binned.rows) == (EXPECTED, 3)


@pytest.mark.parametrize("delimiter", ",\t;|")
def test_any_delimiter_and_notes_of_several_lines(read, tmp_path, delimiter):
    rows = [(*row, 'two, "singing"\nat 7.30, 1.5 km on') for row in ROWS]
    header = ("species", "latitude", "longitude", "date", "notes")
    file = write_table(tmp_path / "a.csv", rows, header, delimiter=delimiter)
    assert sightings_in(read(file)) == EXPECTED


def test_an_old_windows_encoding_does_no_harm(read, tmp_path):
    text = "place,bird,lat,lon,date\nMontréal,Cooper\u2019s Hawk,45.5,-73.6,2021-06-11\n"
    (tmp_path / "a.csv").write_text(text, "cp1252")
    assert read(tmp_path / "a.csv").tally == {"coohaw": 1}


@pytest.mark.parametrize("packing", ["gz", "zip", "tar"])
def test_archives_are_read_whatever_their_names(read, tmp_path, packing):
    plain, packed = write_table(tmp_path / "a.csv", ROWS), tmp_path / "it's [a] *download*"
    (tmp_path / "a.gz").write_bytes(gzip.compress(plain.read_bytes()))
    if packing == "gz":
        (tmp_path / "a.gz").rename(packed)
    elif packing == "zip":
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("terms_of_use.txt", "Be kind.")
            archive.write(plain, "occurrence.txt")
            archive.write(plain, "verbatim.txt")
    else:
        with tarfile.open(packed, "w") as archive:
            archive.add(tmp_path / "a.gz", "./data/a.csv.gz")
    assert sightings_in(read(packed)) == EXPECTED


def test_every_row_is_accepted_or_given_a_reason(read, tmp_path):
    reasons = {
        ("Blue Jay", *HOME, JUNE, 2): None,
        ("Blue Jay", *HOME, JUNE, 0): "absent",
        ("Blue Jay", *HOME, 2021, 1): "partial date",
        ("Blue Jay", *HOME, "2021-06", 1): "partial date",
        ("Blue Jay", *HOME, "June 2021", 1): "partial date",
        ("Blue Jay", *HOME, "2021-06-01/2021-08-30", 1): "partial date",
        ("Blue Jay", *HOME, "", 1): "no date",
        ("Blue Jay", *HOME, "2021-02-30", 1): "unreadable date",
        ("Blue Jay", *HOME, "2999-01-01", 1): "date in the future or before 1700",
        ("Blue Jay", 0, 0, JUNE, 1): "no readable place",
        ("Blue Jay", "NaN", 1e300, JUNE, 1): "no readable place",
        ("Blue Jay", 42.3, 72.3, JUNE, 1): "outside the mapped area",
        ("Blue Jay", 42, 3, -72, 3, JUNE): "malformed row",
        ("Eurasian Jay", *HOME, JUNE, 1): "species not in the guide",
        ("'); DROP TABLE kept; --", *HOME, JUNE, 1): "species not in the guide",
        ("jay sp.", *HOME, JUNE, 1): "not identified to species",
        ("", *HOME, JUNE, 1): "no species",
    }
    binned = read(write_table(tmp_path / "a.csv", reasons, ("bird", "lat", "lon", "date", "count")))
    assert binned.skipped == Counter(filter(None, reasons.values()))
    assert (binned.accepted, binned.rows) == (1, len(reasons))


def test_the_basic_dataset_s_traps(read, tmp_path):
    here = "42.3,-72.3,2021-06-11"
    file = tabs(
        tmp_path / "ebd.txt",
        EBD,
        f'species,Cyanocitta cristata,,X,{here},S1,1,G1,1,"an open quote',
        f"species,Cyanocitta cristata,,2,{here},S2,1,G1,1,shared with S1",
        f"species,Cyanocitta cristata,,2,{here},S3,0,,1,",
        f"issf,Setophaga coronata,,1,{here},S3,0,,1,",
        f"intergrade,Setophaga coronata,,1,{here},S3,0,,1,",
        f"domestic,Columba livia,N,9,{here},S3,0,,1,",
        f"domestic,Anas platyrhynchos,,1,{here},S3,0,,1,",
        f"species,Aix sponsa,X,1,{here},S3,0,,1,",
        f"hybrid,Larus occidentalis x glaucescens,,1,{here},S3,0,,1,",
        f"species,Passerina ciris,,1,{here},S3,0,,0,",
    )
    sampling = tabs(
        tmp_path / "ebd_sampling.txt",
        "LATITUDE,LONGITUDE,OBSERVATION DATE,SAMPLING EVENT IDENTIFIER,ALL SPECIES REPORTED,"
        "GROUP IDENTIFIER",
        *(f"{here},{event}" for event in ("S1,1,G1", "S2,1,G1", "S3,0,", "S4,1,")),
    )
    binned = read(sampling, file)
    counts = {"blujay": 2, "yerwar": 1, "rocpig": 1, "checklists": 2}
    assert sightings_in(binned) == {(code, *cube_at(*HOME, JUNE)): n for code, n in counts.items()}
    assert binned.skipped == {
        "already on the same or a shared checklist": 2,
        "captive, domestic or escaped": 2,
        "not identified to species": 1,
        "unconfirmed": 1,
    }
    with pytest.raises(UnreadableSightings, match="together with"):
        read(sampling)


def test_a_sampling_file_goes_only_with_its_own_dataset(baseline, tmp_path):
    row = "species,Cyanocitta cristata,,1,42.3,-72.3,2021-06-11,S1,1,,1,"
    files = [tabs(tmp_path / name, EBD, row) for name in ("NY.txt", "MA.txt")]
    header = "LATITUDE,LONGITUDE,OBSERVATION DATE,SAMPLING EVENT IDENTIFIER,ALL SPECIES REPORTED"
    files.append(tabs(tmp_path / "NY_sampling.txt", header, "42.3,-72.3,2021-06-11,S1,1"))
    readings = read_files(files, starter_names(), baseline)
    assert {each.name: each.binned.checklists for each in readings} == {"NY.txt": 1, "MA.txt": 0}


def test_gbif_absences_and_made_up_new_year_s_days_are_left_out(read, tmp_path):
    file = tabs(
        tmp_path / "0001.csv",
        GBIF,
        "1,Cyanocitta cristata,PRESENT,42.3,-72.3,2021-06-11T07:00,11.0,6.0,2021.0",
        "2,Cyanocitta cristata,ABSENT,42.3,-72.3,2021-06-11,11,6,2021",
        "3,Cyanocitta cristata,PRESENT,42.3,-72.3,2021-01-01T00:00:00,,,2021",
    )
    binned = read(file)
    assert sightings_in(binned) == {("blujay", *cube_at(*HOME, JUNE)): 1}
    assert binned.skipped == {"absent": 1, "partial date": 1}


def test_inaturalist_s_captives_and_guesses_are_left_out(read, tmp_path):
    header = "id,observed_on,quality_grade,captive_cultivated,latitude,longitude,scientific_name"
    grades = [(" research", "FALSE"), ("needs_id", "false"), ("casual", "true")]
    rows = [(n, JUNE, *grade, *HOME, "Junco hyemalis hyemalis") for n, grade in enumerate(grades)]
    binned = read(write_table(tmp_path / "a.csv", rows, header.split(",")))
    assert (binned.tally, binned.rows) == ({"daejun": 1}, 3)


def test_a_name_from_before_a_split_goes_by_place(read, tmp_path):
    rows = [("Vireo gilvus", 42, longitude, JUNE) for longitude in (-83, -83, -72)]
    assert read(write_table(tmp_path / "a.csv", rows)).tally == {"eawvir1": 1, "wewvir2": 2}


@pytest.mark.parametrize(
    ("scientific", "common", "meaning"),
    [
        ("Dendroica coronata", "", ("yerwar",)),
        ("Junco hyemalis [oreganus Group]", "Dark-eyed Junco (Oregon)", ("daejun",)),
        ("Zonotrichia leucophrys nuttalli/pugetensis", "", ("whcspa",)),
        ("Setophaga coronata coronata x auduboni", "", ("yerwar",)),
        ("Oreoscoptes montanus (J.K.Townsend, 1837)", "", ("sagthr",)),
        ("Cyanocitta cristata Linnaeus, 1758", "", ("blujay",)),
        ("Vireo gilvus", "Eastern Warbling Vireo", ("eawvir1",)),
        ("Setophaga petechia", "Mangrove Yellow Warbler", "species not in the guide"),
        ("Larus argentatus", "European Herring Gull", "species not in the guide"),
        ("Circus cyaneus", "Hen Harrier", "species not in the guide"),
        ("Circus cyaneus", "Northern Harrier", ("norhar2",)),
        ("Larus argentatus", "Herring Gull", ("amhgul1",)),
        ("Larus argentatus", "", ("amhgul1",)),
        ("Columba livia (Feral Pigeon)", "", ("rocpig",)),
        ("Anas platyrhynchos (Domestic type)", "", "captive, domestic or escaped"),
        ("Anas platyrhynchos x rubripes", "", "not identified to species"),
        ("", "Mallard x American Black Duck (hybrid)", "not identified to species"),
        ("Selasphorus rufus/sasin", "", "not identified to species"),
        ("", "Downy/Hairy Woodpecker", "not identified to species"),
    ],
)
def test_names(baseline, scientific, common, meaning):
    assert Taxa(starter_names(), baseline).candidates(scientific, common) == meaning


def test_a_date_that_could_be_two_days_is_never_guessed(read, tmp_path):
    file = write_table(tmp_path / "a.csv", [("Blue Jay", *HOME, "11/06/2021")])
    with pytest.raises(UnreadableSightings, match=r"11/06/2021.*--date-order"):
        read(file)
    assert sightings_in(read(file, date_order="dmy")) == {("blujay", *cube_at(*HOME, JUNE)): 1}
    with pytest.raises(UnreadableSightings, match=r"day first \(25/01/2020\) and with the month"):
        read_dates(["25/01/2020", "01/25/2020"], None, "a.csv")


@given(st.text("0123456789-/. :TJanuMy,", max_size=14) | st.text(max_size=12))
def test_any_text_is_a_date_or_a_reason(text):
    [meaning] = read_dates([text], "mdy", "a.csv").values()
    assert isinstance(meaning, str) or meaning.year >= 1700


TABLE = "species,latitude,longitude,date\n"
ROW = "Blue Jay,42.3,-72.3,2021-06-11\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"species,latitude,date\n", "lacks these columns: longitude"),
        ((TABLE + ROW).encode("utf-16"), "not UTF-8"),
        ((TABLE + ROW[:-1] + ',"a note\n' + ROW).encode(), "never closed.*Blue Jay 2021-06-11"),
        ((TABLE + "x" * 3_000_000 + "\n" + ROW).encode(), "not a well-formed table"),
        ((TABLE + ROW + '"' + ROW * 3).encode(), "never closed"),
        (gzip.compress((TABLE + ROW * 20000).encode(), mtime=0)[:-20], "could not be read to its"),
        (b"PK\x03\x04 cut short", "could not be read"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause(read, tmp_path, settings, content, message):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(UnreadableSightings, match=message):
        read(tmp_path / "a.csv")
    assert not (settings.BIRDSNAP_HOME / "importing").exists()


@pytest.mark.parametrize(
    ("name", "layout", "accepted"),
    [
        ("MyEBirdData.csv", "MyEBirdData", 328),
        ("MyEBirdData_old_layout.csv", "MyEBirdData", 86),
        ("ebd_2026.txt", "eBird Basic Dataset", 392),
        ("ebd_subspecies.txt", "eBird Basic Dataset", 8),
        ("ebd_filtered.txt", "eBird Basic Dataset", 0),
        ("gbif_darwin_core_occurrence.txt", "GBIF download", 120),
        ("gbif_simple_plants.csv", "GBIF download", 0),
        ("inaturalist_export.csv", "iNaturalist export", 22),
    ],
)
def test_real_files(shared_data, settings, name, layout, accepted):
    path = shared_data / "sightings" / "formats" / name
    starter = RangeAtlas(atlas_of_guide(settings.STARTER_DIR))
    [reading] = read_files([path], starter_names(), starter)
    lines = path.read_text().splitlines()
    rows = len(lines if "\t" in lines[0] else list(csv.reader(lines))) - 1
    assert (reading.layout.name, reading.binned.accepted) == (layout, accepted)
    assert reading.binned.rows == rows


def test_a_two_digit_year_that_could_come_first_is_not_guessed():
    with pytest.raises(UnreadableSightings, match="the day or the year"):
        read_dates(["24/05/13", "23/06/02"], None, "birds.csv")


@pytest.mark.parametrize(("other", "order"), [("2/6/13", None), ("02/06/98", None), ("", "dmy")])
def test_another_date_or_the_option_settles_it(other, order):
    dates = read_dates(["24/05/13", other], order, "birds.csv")

    assert dates["24/05/13"] == datetime.date(2013, 5, 24)


@pytest.mark.parametrize(
    ("name", "shown"), [(b"Montr\xe9al", r"Montr\udce9al"), (b"a\x1b[31m\nb", r"a\x1b[31m\nb")]
)
def test_any_file_name_becomes_one_line_of_text(baseline, tmp_path, name, shown):
    path = write_table(tmp_path / os.fsdecode(name), ROWS)
    [reading] = read_files([path], starter_names(), baseline)
    assert reading.name == shown
