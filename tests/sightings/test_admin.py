import json

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from birdsnap.models import Job
from ml_core.ranges import NORTH_AMERICA
from ml_core.ranges.seasons import Occurrence
from sightings.geojson import read_range
from sightings.jobs import import_files
from sightings.maps import current_map
from sightings.models import Counts, Source
from species.signals import species_merging
from tests.factories import make_species
from tests.sightings.world import outings, write_table


def box(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


def geojson(*features):
    members = [
        {
            "type": "Feature",
            "properties": about,
            "geometry": {"type": "Polygon", "coordinates": rings},
        }
        for about, *rings in features
    ]
    return json.dumps({"type": "FeatureCollection", "features": members}).encode()


@pytest.fixture
def source(birds, tmp_path):
    import_files([write_table(tmp_path / "june.csv", outings([2021]))], rebuild=False)
    return Source.objects.get()


def test_a_curator_narrows_a_source_s_scope_and_the_ranges_follow(source, birds, admin_client):
    page = reverse("admin:sightings_source_change", args=[source.pk])
    assert "Import sightings" in admin_client.get(reverse("admin:sightings_source_changelist")).text
    assert admin_client.get(page).status_code == 200

    admin_client.post(page, {"name": "June", "kind": "survey", "scope": [birds["blujay"].pk]})

    assert list(source.scope.all()) == [birds["blujay"]]
    assert Job.objects.get().kind == "ranges"


def test_removing_a_source_removes_its_counts_and_the_ranges_follow(source, admin_client):
    admin_client.post(reverse("admin:sightings_source_delete", args=[source.pk]), {"post": "yes"})
    assert not Source.objects.exists() and not Counts.objects.exists()
    assert Job.objects.get().kind == "ranges"


def test_a_merged_species_hands_on_its_place_in_each_scope(source, birds):
    species_merging.send(None, old=birds["blujay"], new=birds["mallar3"])
    assert source.scope.filter(code="mallar3").exists()
    assert Job.objects.get().kind == "ranges"


def test_an_expert_s_range_becomes_the_still_map(birds, admin_client):
    bird = make_species()
    content = geojson(({"season": "Breeding"}, box(-104, 46, -97, 49)))
    upload = {"species": bird.pk, "credit": "A state atlas"}

    page = reverse("admin:sightings_expertrange_add")
    refused = admin_client.post(page, upload | {"geojson": SimpleUploadedFile("a.json", b"<kml>")})
    admin_client.post(page, upload | {"geojson": SimpleUploadedFile("a.json", content)})

    assert "not a GeoJSON file" in refused.text
    drawing = current_map(bird).drawing
    assert (drawing["words"], drawing["expert"]) == ("Summers in North Dakota.", "A state atlas")


def test_seasons_overlaps_and_holes():
    kinds = read_range(
        geojson(
            ({"SEASONAL": 2}, box(-100, 40, -90, 50), box(-98, 46, -94, 49)),
            ({"season": "non-breeding"}, box(-100, 30, -90, 42)),
            ({"season": "passage"}, box(-110, 30, -95, 50)),
            ({}, box(-80.3, 26.1, -80.2, 26.2)),
        )
    )
    expected = {
        (44, -92): Occurrence.BREEDING,
        (47, -94.7): Occurrence.NONE,
        (41, -92): Occurrence.RESIDENT,
        (35, -97): Occurrence.WINTER,
        (35, -105): Occurrence.MIGRATION,
        (26.15, -80.25): Occurrence.RESIDENT,
    }
    assert {place: kinds[NORTH_AMERICA.cell_at(*place)] for place in expected} == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[]", "not a GeoJSON"),
        (geojson(({}, [[1], [2], [3]])), "not a GeoJSON"),
        (b'{"type": "Point", "coordinates": [-90, 40]}', "no polygons"),
        (geojson(({"season": "monsoon"}, box(-100, 40, -90, 50))), "not a season"),
        (geojson(({}, box(40, -80, 45, -70))), "Longitude must come first"),
        (geojson(({}, box(5e5, 4e6, 6e5, 5e6))), "in degrees"),
    ],
    ids=range(6),
)
def test_a_bad_range_is_refused_with_its_cause(content, message):
    with pytest.raises(ValidationError, match=message):
        read_range(content)
