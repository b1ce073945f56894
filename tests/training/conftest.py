import pytest

from species.records import read_records
from tests.factories import make_species

CODES = ("norcar", "blujay", "amegfi", "dowwoo", "haiwoo")


@pytest.fixture
def small_guide(db, settings, monkeypatch):
    """Five of the starter's species, by code. Training stops short of plates and field marks."""
    monkeypatch.setattr("fieldmarks.rebuild.rebuild", lambda progress: None)
    records = {record.code: record for record in read_records(settings.STARTER_DIR / "species")}
    return {
        code: make_species(
            code,
            common_name=records[code].common_name,
            scientific_name=records[code].scientific_name,
        )
        for code in CODES
    }
