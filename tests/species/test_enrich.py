import logging
from collections import Counter
from datetime import timedelta
from email.utils import format_datetime
from io import BytesIO

import pytest
from django.utils import timezone
from PIL import Image

from ml_core.recogniser.answer import Answer, Candidate
from species.enrich import http, inaturalist, screening
from species.enrich.run import enrich
from species.models import ServiceUse, Species
from tests.factories import make_photo, make_species, picture_bytes
from tests.outside_services import HANG, KEY

SUMMARY = "/api/rest_v1/page/summary/"
EMPTY, A_JAY = (50, 50), (60, 60)  # The stand-in recogniser goes by a picture's size.


@pytest.fixture
def bird(db, services):
    services.taxa.append({"id": 1, "name": "Cardinalis cardinalis"})
    return make_species(
        "norcar", common_name="Northern Cardinal", scientific_name="Cardinalis cardinalis"
    )


@pytest.fixture
def stand_in(monkeypatch):
    def identify(photo):
        size = (photo.width, photo.height)
        code, name = ("blujay", "Blue Jay") if size == A_JAY else ("norcar", "Northern Cardinal")
        best = Candidate(code, name, "", 0.99, 0.99, False, True, 30)
        return Answer("no_bird" if size == EMPTY else "confident", "test", results=[best])

    monkeypatch.setattr(screening, "identify", identify)
    monkeypatch.setattr(screening, "training_photos", lambda codes: 30)


def photos(bird, count=50):
    return enrich([bird], ["photos"], count)


def text(*species):
    return enrich(list(Species.objects.filter(pk__in=[one.pk for one in species])), ["text"])


def test_photos_keep_their_credit_and_only_open_ones_of_live_birds_come(bird, services, stand_in):
    services.observe(user="someone", licence="cc-by-nc", notes=[(9, 10), (1, 2)])
    for unusable in ({"licence": None}, {"licence": "cc-by-nd"}, {"notes": [(17, 19)]}):
        services.observe(**unusable)
    photos(bird)
    photo = bird.photos.get()
    assert (photo.credit, photo.caption) == ("someone, CC BY-NC", "Adult female")
    assert photo.link == "https://www.inaturalist.org/observations/1"
    assert {query["quality_grade"] for query in services.asked("/v1/obs")} == {"research"}
    assert len(services.asked("/photos")) == 1


def test_photos_spread_over_observers_seasons_and_sexes(bird, services, stand_in, monkeypatch):
    monkeypatch.setattr(inaturalist, "PAGE_SIZE", 4)
    rare = [services.observe(month=1), services.observe(notes=[(9, 10)])]
    for user in [None] * 6 + ["keen"] * 12:
        services.observe(user=user)
    photos(bird, 8)
    assert bird.photos.count() == 8
    assert max(Counter(bird.photos.values_list("photographer")).values()) == 2
    assert all(services.asked(path) for path in rare)


def test_one_observer_is_enough_where_there_are_no_others(bird, services, stand_in):
    for _ in range(5):
        services.observe(user="only")
    photos(bird)
    assert bird.photos.count() == 5


def test_a_stopped_run_resumes_and_nothing_is_fetched_twice(bird, services, stand_in):
    del services.files[services.observe()]
    for _ in range(5):
        services.observe()

    def interrupt(*step):
        if bird.photos.count() == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        enrich([bird], ["photos"], progress=interrupt)
    bird.photos.first().delete()
    assert photos(bird).lines() == ["iNaturalist: photos added: 3; dead links: 1"]
    assert photos(bird).lines() == ["iNaturalist: nothing new"]
    assert (len(services.asked("/photos")), len(services.asked("/v1/taxa"))) == (6, 1)
    assert bird.photos.count() == 4


def test_duplicates_and_empty_photos_are_dropped_and_doubts_held(bird, services, stand_in):
    known = picture_bytes((400, 300))
    make_photo(bird, known, split="test")
    Image.open(BytesIO(known)).resize((200, 150)).save(smaller := BytesIO(), "JPEG")
    for content in (known, smaller.getvalue(), b"<html>", *map(picture_bytes, (EMPTY, A_JAY))):
        services.observe(content=content)
    assert photos(bird).outcomes["iNaturalist"] == {
        "duplicates dropped": 2,
        "unreadable files dropped": 1,
        "photos without a bird dropped": 1,
        "photos held for review": 1,
    }
    assert bird.photos.get(status="held").held_because == "Looks more like Blue Jay."


def test_a_thin_species_label_is_trusted(bird, services, stand_in, monkeypatch):
    monkeypatch.setattr(screening, "training_photos", lambda codes: 3)
    services.observe(content=picture_bytes(A_JAY))
    photos(bird)
    assert bird.photos.get().status == "accepted"


def test_a_taxon_under_another_genus_is_found_by_its_english_name(bird, services, stand_in):
    services.taxa[:] = [{"id": 7, "name": "Other genus", "preferred_common_name": bird.common_name}]
    services.observe(taxon=7)
    photos(bird)
    assert bird.photos.count() == 1


def test_a_link_to_another_site_is_not_followed(bird, services, stand_in):
    elsewhere = f"http://localhost:{services.server_port}/elsewhere"
    services.mishaps[services.observe()] = [(302, {"Location": elsewhere})]
    assert photos(bird).outcomes["iNaturalist"] == {"dead links": 1}
    assert not services.asked("/elsewhere")


def test_the_days_allowance_holds_across_runs(bird, services, stand_in):
    ServiceUse.objects.create(service="iNaturalist", day=timezone.now().date(), requests=4999)
    assert "allowance is used up" in photos(bird).problems[0]
    assert len(services.requests) == 1


def test_a_description_is_the_first_paragraph_with_its_credit(bird, services, settings):
    settings.ENRICH_CONTACT = "operator@example.org"
    services.mishaps[SUMMARY] = [(301, {"Location": "Northern_cardinal"})]
    services.article("Northern_cardinal", "A <red> bird.\nMore.")
    text(bird)
    bird.refresh_from_db()
    assert (bird.description, bird.description_licence) == ("A <red> bird.", "CC BY-SA 4.0")
    assert bird.description_link.endswith("/wiki/Northern_cardinal")
    assert "(operator@example.org)" in services.agents.pop()


def test_a_curators_text_or_blank_is_never_overwritten(bird, services):
    services.article("Cardinalis_cardinalis", "Theirs.")
    Species.objects.update(description="Written meanwhile.")
    enrich([bird], ["text"])
    assert Species.objects.get().description == "Written meanwhile."
    Species.objects.update(description="")
    text(bird)
    assert Species.objects.get().description == ""


def test_a_disambiguation_page_is_no_description_and_requests_are_paced(bird, services):
    services.article("Cardinalis_cardinalis", "May refer to:", kind="disambiguation")
    assert text(bird).lines() == ["Wikipedia: species without an article: 1"]
    assert services.waited > 3


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(bird, services, as_date):
    date = format_datetime(timezone.now() + timedelta(seconds=300), usegmt=True)
    services.mishaps[SUMMARY] = [(429, {"Retry-After": date if as_date else "300"})]
    services.article("Cardinalis_cardinalis", "A bird.")
    assert not text(bird).problems
    assert 240 < services.waited <= 300


def test_a_long_retry_after_stops_this_run_and_the_next(bird, services):
    services.mishaps[SUMMARY] = [(429, {"Retry-After": "7200"})]
    for _ in range(2):
        assert "asks us to wait until" in text(bird, make_species()).problems[0]
    assert len(services.requests) == 1


def test_time_outs_and_server_errors_are_retried(bird, services, monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT", 0.5)
    services.mishaps[SUMMARY] = [HANG, (503, {})]
    services.article("Cardinalis_cardinalis", "A bird.")
    assert text(bird).lines() == ["Wikipedia: descriptions added: 1"]


def test_a_failing_service_is_given_up_and_the_others_go_on(bird, services):
    services.mishaps[SUMMARY] = [(200, {})] * 9
    services.record(bird.scientific_name, "song")
    report = enrich([*(make_species() for _ in range(4)), bird], ["text", "sound"])
    assert report.problems[-1].startswith("Stopped asking Wikipedia")
    assert len(services.asked(SUMMARY)) == 3
    assert bird.recordings.count() == 1


def test_a_song_and_a_call_are_found_across_pages_and_genera(bird, services, caplog):
    caplog.set_level(logging.INFO)
    bird.other_names.create(name="Richmondena cardinalis")
    for unusable in [{"file": ""}] * 99 + [{"length": "1:02:03"}, {"lic": ""}]:
        services.record(bird.scientific_name, "song", **unusable)
    services.record(bird.scientific_name, "song")
    services.record("Richmondena cardinalis", "alarm call", q="B", **{"file-name": "a.WAV"})
    enrich([bird], ["sound"])
    assert [(one.kind, one.credit, one.content_type) for one in bird.recordings.all()] == [
        ("song", "recordist102, CC BY-NC-SA 4.0", "audio/mpeg"),
        ("call", "recordist103, CC BY-NC-SA 4.0", "audio/wav"),
    ]
    assert KEY not in caplog.text
    services.requests.clear()
    bird.recordings.all().delete()
    enrich([bird], ["sound"])
    assert not services.requests


def test_a_missing_or_wrong_key_is_explained(bird, services, settings):
    settings.XENO_CANTO_KEY = ""
    assert "BIRDSNAP_XENO_CANTO_KEY" in enrich([bird], ["sound"]).notes[0]
    settings.XENO_CANTO_KEY = "wrong"
    assert enrich([bird], ["sound"]).problems == [
        "Stopped asking xeno-canto: access was denied (401)."
    ]
