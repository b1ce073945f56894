"""Pages in a real browser once a site has photos and recordings, or is still working."""

import wave
from io import BytesIO

import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from fieldmarks.models import Comparison
from recognition.models import Identification
from species.models import Recording
from tests.factories import make_photo, make_species, picture_bytes
from tests.pages.checks import assert_well_made
from tests.pages.factories import PARTS, answer_of, make_mark, make_plate


@pytest.fixture
def reader(live_server, open_browser, screen):
    return open_browser(live_server.url, **screen)


def silence(seconds):
    content = BytesIO()
    with wave.open(content, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * seconds)
    return ContentFile(content.getvalue(), name="song.wav")


def test_photos_lead_with_their_labels_and_the_song_plays(reader):
    species = make_species("house")
    make_plate(species)
    make_photo(species, sex="female", photographer="Jo", licence="CC BY 4.0", is_lead=True)
    Recording.objects.create(species=species, audio=silence(120), recordist="Sam")

    reader.goto(species.get_absolute_url())
    expect(reader.locator(".frames figure:visible")).to_have_text("Female Photo: Jo, CC BY 4.0")
    reader.get_by_role("button", name="Plate 1").click()
    expect(reader.locator(".frames figure:visible")).to_contain_text("Composite of 9 photos")
    expect(reader.locator(".recording")).to_contain_text("Sam")
    assert_well_made(reader)

    reader.get_by_role("link", name="Find it on the wheel").click()
    expect(reader.locator(".hub-caption")).to_have_text("Female · Jo, CC BY 4.0")
    song = reader.get_by_role("button", name="Play its song")
    song.click()
    expect(song).to_have_attribute("aria-pressed", "true")
    expect(reader.locator(".hub-caption")).to_contain_text("Sam")
    song.click()
    expect(song).to_have_attribute("aria-pressed", "false")


def test_a_long_address_in_a_text_or_a_credit_does_not_widen_the_page(reader):
    address = "https://example.org/" + "wiki" * 40
    species = make_species(description=address)
    make_photo(species, photographer=address)
    reader.goto(species.get_absolute_url())
    assert reader.evaluate("document.documentElement.scrollWidth") <= reader.viewport_size["width"]


def test_marks_appear_when_they_have_been_computed(reader):
    first, second = make_species(), make_species()
    for species in (first, second) * 12:
        make_photo(species, parts=PARTS)
    reader.goto(f"{first.get_absolute_url()}vs/{second.slug}/")
    expect(reader.get_by_role("status").first).to_contain_text("Studying photos")
    examples = [species.photos.first().digest for species in (first, second)]
    make_mark(Comparison.objects.get(), examples=examples)
    expect(reader.locator(".marks")).to_contain_text("Wing: red in the")
    expect(reader.locator(".examples .ring")).to_have_count(2)
    assert_well_made(reader)


def test_the_page_waits_for_a_slow_answer(reader, monkeypatch):
    monkeypatch.setattr("recognition.views._SECONDS_BEFORE_REDIRECT", 0)
    species = make_species("slow")
    reader.goto("/identify/")
    file = {"name": "bird.jpg", "mimeType": "image/jpeg", "buffer": picture_bytes()}
    reader.get_by_label("Choose a photo").set_input_files(file)
    expect(reader.locator(".verdict h1")).to_have_text("Looking closely…")
    Identification.objects.update(status="done", answer=answer_of([(species, 0.99)]))
    expect(reader.locator(".verdict h1")).to_have_text("Slow Finch")
