import numpy as np

from birdsnap.evaluation.held_out import hold_out
from birdsnap.evaluation.prior import errors_removed, likelihoods
from birdsnap.evaluation.scores import PhotoScores
from ml_core.progress import silent
from tests.sightings.world import CODES, GRID, JUNE, small_atlas, write_table


def test_whole_sites_are_held_out_and_the_place_mends_a_confused_photo(tmp_path):
    levels = [levels for _, levels in small_atlas(tmp_path / "atlas.npz").every_species()]
    axes = {"latitude": GRID.latitudes, "longitude": GRID.longitudes, "species_code": CODES}
    np.savez(tmp_path / "table.npz", level=levels, **axes)
    sites = [(41.1 + row / 4, -73.9 + column / 4) for row in range(8) for column in range(8)]
    birds = ["norcar"] * 6 + ["blujay", "eawvir1"]
    file = write_table(tmp_path / "a.csv", [(b, *site, JUNE) for site in sites for b in birds])
    truth = np.array([CODES.index("eawvir1")])
    confused = np.array([[{"eawvir1": 0.3, "wewvir2": 0.7}.get(code, 0) for code in CODES]])

    with hold_out([file], tmp_path / "table.npz", silent) as held:
        sightings = likelihoods(held, "a.csv")
        photos = errors_removed(held, PhotoScores(CODES, truth, confused))

    assert {one.times for one in held.sightings["a.csv"] if one.code == "norcar"} == {6}
    assert 0 < sightings["held_out"] < len(sites) * len(birds) / 4
    assert sightings["bits"]["blend"] > sightings["bits"]["baseline"]
    assert 0.9 < sightings["their_share_over_the_baseline_s"] < 1.1
    assert (photos["top1"]["photo"], photos["top1"]["errors_removed_by_blend"]) == (0, 1)
