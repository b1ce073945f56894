import datetime
from zoneinfo import ZoneInfo

import pytest

from recognition.capture.values import parse_moment
from recognition.shoot.track import Track, UnreadableTrack
from tests.recognition.camera import gpx

WALK = [("2026-05-14T11:00:00Z", 41.0, -73.0), ("2026-05-14T11:10:00.000Z", 42.0, -74.0)]


def place(tmp_path, taken, points=WALK, zone=datetime.UTC):
    (tmp_path / "walk.gpx").write_text(gpx(points))
    return Track([tmp_path / "walk.gpx"], zone).place_of(parse_moment(taken))


@pytest.mark.parametrize(
    ("taken", "expected"),
    [
        ("2026:05:14 11:00:00", (41, -73)),
        ("2026:05:14 11:02:30", (41.25, -73.25)),
        ("2026:05:14 11:10:00", (42, -74)),
        ("2026:05:14 10:31:00", (41, -73)),
        ("2026:05:14 11:39:00", (42, -74)),
        ("2026:05:14 11:41:00", None),
        ("2026:05:14", None),
    ],
)
def test_a_photo_is_placed_along_the_track_and_never_far_from_it(tmp_path, taken, expected):
    assert place(tmp_path, taken) == expected


def test_the_cameras_own_offset_wins_over_the_zone_given(tmp_path):
    eastern = ZoneInfo("America/New_York")
    assert place(tmp_path, "2026:05:14 07:05:00", zone=eastern) == (41.5, -73.5)
    assert place(tmp_path, "2026:05:14 04:05:00-07:00", zone=eastern) == (41.5, -73.5)


def test_a_long_gap_is_not_bridged(tmp_path):
    points = [*WALK, ("2026-05-14T18:00:00Z", 30.0, -90.0)]
    assert place(tmp_path, "2026:05:14 14:00:00", points) is None


def test_a_track_may_cross_the_date_line(tmp_path):
    points = [("2026-05-14T11:00:00Z", 52, 179.9), ("2026-05-14T11:10:00Z", 52, -179.7)]
    assert place(tmp_path, "2026:05:14 11:05:00", points) == (52, -179.9)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(gpx(WALK)[:-30], "not a whole GPX file"), (gpx([("", 41, -73)]), "no track points with")],
    ids=["cut short", "no times"],
)
def test_a_useless_track_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "walk.gpx").write_text(text)
    with pytest.raises(UnreadableTrack, match=cause):
        Track([tmp_path / "walk.gpx"], datetime.UTC)
