from io import BytesIO

import pytest
from django.template import Context, Template
from django.urls import reverse
from PIL import Image

from ml_core.ranges.projection import project
from ml_core.release import Release
from sightings.importing.planning import Choices
from sightings.jobs import import_files
from sightings.local import season_at
from sightings.maps import animation, current_map
from sightings.models import RangeMap
from species.releases import active_release
from tests.factories import make_species
from tests.sightings.world import HOME, outings, write_table

EVERYTHING = Template(
    "{% load range_maps %}{% still_map bird %}{% animated_map bird %}{% year_chart bird lat lon %}"
)


def test_the_weeks_are_served_whole_and_one_at_a_time(birds, client):
    version = current_map(birds["barswa"]).version

    shades = animation.unpack(client.get(reverse("range-weeks", args=["barswa", version])).content)
    picture = client.get(reverse("range-week", args=["barswa", version, "dark", 24])).content

    assert shades.any(axis=(1, 2)).tolist() == [14 <= week < 36 for week in range(48)]
    assert Image.open(BytesIO(picture)).getchannel("A").getbbox() is not None
    for missing in (["barswa", version, "dark", 48], ["barswa", "old", "dark", 1]):
        assert client.get(reverse("range-week", args=missing)).status_code == 404


def test_marking_a_species_sensitive_coarsens_its_maps_and_charts_at_once(birds, client, tmp_path):
    bird, same_degree, years = birds["paibun"], (42.8, -72.8), range(1950, 2020)
    rows = outings(years) + outings(years, same_degree, ["Blue Jay", "Northern Cardinal"])
    import_files([write_table(tmp_path / "a.csv", rows)])
    fine = RangeMap.objects.get(pk=bird)
    assert season_at(bird, *HOME).frequency != season_at(bird, *same_degree).frequency

    bird.sensitive = True
    bird.save()

    assert season_at(bird, *HOME).frequency == season_at(bird, *same_degree).frequency
    assert client.get(reverse("range-weeks", args=["paibun", fine.version])).status_code == 404
    coarse = current_map(bird)
    assert coarse.drawing["outlines"] != fine.drawing["outlines"]
    assert bytes(coarse.animation) != bytes(fine.animation)


def test_maps_say_what_is_modelled_and_show_credits_as_text(birds, tmp_path):
    import_files([write_table(tmp_path / "a.csv", outings([2021]))], choices=Choices(credit="<b>"))
    jay, swallow = (EVERYTHING.render(Context({"bird": birds[c]})) for c in ("blujay", "barswa"))
    assert "adjusted by real sightings" in jay and "20 from &lt;b&gt;" in jay
    assert "Modeled, not observed" in swallow and "A test model" in swallow
    assert (
        "Massachusetts</a></th><td>Breeding season</td><td>mid-April to late September" in swallow
    )


def test_a_species_without_a_range_says_so(birds):
    page = EVERYTHING.render(Context({"bird": make_species(), "lat": HOME[0], "lon": HOME[1]}))
    assert "no range map" in page and "no range data" in page


def test_a_point_of_the_map_gives_its_place_and_the_place_its_year(birds, client):
    x, y = project(*HOME)
    place = client.get(reverse("range-place"), {"x": x, "y": y}).json()
    assert (place["latitude"], place["longitude"]) == HOME
    chart = client.get(reverse("range-year", args=["barswa"]), {"lat": HOME[0], "lon": HOME[1]})
    assert "Summer visitor, mid-April to late September" in chart.text
    assert chart.text.count("year-present") == 22


@pytest.mark.parametrize("value", ["", "nan", "1e9", "north"])
def test_a_senseless_place_is_refused(birds, client, value):
    assert client.get(reverse("range-place"), {"x": value, "y": 1}).status_code == 400
    year = client.get(reverse("range-year", args=["barswa"]), {"lat": value, "lon": 1})
    assert year.status_code == 400 and list(year.json()) == ["lat"]


def test_a_damaged_release_leaves_the_pages_without_ranges(birds, client, monkeypatch):
    (active_release().folder / "manifest.json").write_text("{")
    monkeypatch.setattr("species.releases._opened", Release)  # As in a process started since.
    for address in ("/species/northern-cardinal/", "/species/northern-cardinal/vs/blue-jay/"):
        page = client.get(address, {"lat": HOME[0], "lon": HOME[1]})
        assert page.status_code == 200
        assert "cannot read its ranges" in page.text
