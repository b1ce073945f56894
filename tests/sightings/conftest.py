import pytest

from sightings.atlases import publish, set_baseline
from tests.factories import make_species
from tests.sightings.world import NAMES, small_atlas


@pytest.fixture
def birds(db, tmp_path):
    """A site whose baseline and active ranges are the small atlas; gives its species by code."""
    baseline = small_atlas(tmp_path / "baseline.npz")
    set_baseline(baseline)
    publish(baseline)
    return {
        code: make_species(code, common_name=common, scientific_name=scientific)
        for code, (common, scientific) in NAMES.items()
    }
