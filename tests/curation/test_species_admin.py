import json
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from species.models import Recording, ReferencePhoto, RetiredCode, SiteIdentity, Species
from tests.factories import make_photo, make_species, picture_bytes

PHOTOS = "/admin/species/referencephoto/"


def test_a_species_is_added_from_the_taxonomy(curator):
    found = curator.get("/admin/species/species/add/", {"q": "europen robin"})
    assert 'value="eurrob1"' in found.text
    response = curator.post("/admin/species/species/add/", {"code": "eurrob1"})
    robin = Species.objects.get()
    assert (robin.slug, robin.family) == ("european-robin", "Muscicapidae")
    assert response.url == f"{PHOTOS}add/?species={robin.pk}"


def test_species_are_merged_but_not_into_themselves(curator):
    old, new = make_photo().species, make_species()
    address = reverse("admin:merge-species", args=[old.pk])
    assert "into itself" in curator.post(address, {"into": old.pk}).text
    curator.post(address, {"into": new.pk})
    assert ReferencePhoto.objects.get().species == Species.objects.get() == new


def test_a_deleted_species_is_remembered(curator):
    species = make_photo().species
    curator.post(f"/admin/species/species/{species.pk}/delete/", {"post": "yes"})
    assert RetiredCode.objects.get().code == species.code
    assert not Species.objects.exists()


def test_lists_search_forgivingly_and_keep_names_as_text(curator):
    make_photo(make_species(common_name="<b>Gray</b> Catbird"), photographer="<script>")
    make_photo(make_species(common_name="Blue Jay"))
    for address in ("/admin/species/species/", PHOTOS):
        page = curator.get(address, {"q": "grey catbrd"}).text
        assert "&lt;b&gt;Gray" in page
        assert not any(text in page for text in ("<b>Gray", "<script>", "Blue Jay"))


def test_a_bulk_upload_keeps_the_good_photos_and_names_the_rest(curator):
    species, good = make_species(), picture_bytes((400, 300))
    files = {"a.jpg": good, "copy.jpg": good, "cut.jpg": good[:900], "empty.jpg": b""}
    uploads = [SimpleUploadedFile(*file) for file in (*files.items(), ("b", picture_bytes()))]
    fields = {"species": species.pk, "photos": uploads, "split": "train", "sex": "male"}
    page = curator.post(f"{PHOTOS}add/", fields, follow=True).text
    assert [photo.sex for photo in species.photos.all()] == ["male", "male"]
    for told in ("Added 2 photos", "opy.jpg is already here", "ut.jpg was not", "pty.jpg was not"):
        assert told in page


def act(client, action, *photos):
    client.post(PHOTOS, {"action": action, "_selected_action": [photo.pk for photo in photos]})


def test_held_photos_are_reviewed_in_bulk_and_one_leads(curator):
    species = make_species()
    old_lead = make_photo(species, is_lead=True)
    first, second, third = (make_photo(species, status="held") for _ in range(3))
    act(curator, "accept", first, second)
    act(curator, "reject", third)
    act(curator, "make_lead", first, second)
    assert species.photos.for_display()[0] == old_lead
    act(curator, "make_lead", second)
    assert list(species.photos.for_display()) == [second, old_lead, first]


@pytest.fixture
def edit(curator):
    photo = make_photo(box=[1, 2, 30, 40], parts={"eye": [5.0, 6.0]}, descriptor=b"learned")

    def edit(**changes):
        fields = {"species": photo.species_id, "status": "accepted", "split": "train"}
        marks = {"box": photo.box, "parts": {"eye": [5, 6]}} | changes
        response = curator.post(
            f"{PHOTOS}{photo.pk}/change/", fields | {k: json.dumps(v) for k, v in marks.items()}
        )
        return response, ReferencePhoto.objects.get()

    return edit


def test_saving_a_photo_unchanged_keeps_what_was_learned(edit):
    response, photo = edit()
    assert (response.status_code, bytes(photo.descriptor)) == (302, b"learned")


def test_a_moved_part_counts_as_labelled_and_is_learned_afresh(edit):
    _, photo = edit(parts={"eye": [9, 9]})
    assert (photo.parts, photo.parts_labelled, photo.descriptor) == ({"eye": [9, 9]}, True, None)


def test_a_moved_box_has_its_parts_detected_again(edit):
    _, photo = edit(box=[50, 10, 500, 20])
    assert (photo.box, photo.parts, photo.descriptor) == ([50, 10, 46, 20], None, None)


@pytest.mark.parametrize(
    "marks", [{"box": [1, 2]}, {"box": [500, 0, 5, 5]}, {"parts": {"horn": [1, 1]}}, {"parts": [1]}]
)
def test_impossible_marks_are_refused(edit, marks):
    response, photo = edit(**marks)
    assert "errorlist" in response.text
    assert photo.box == [1, 2, 30, 40]


def test_a_recording_must_be_a_sound_file(curator):
    fields = {"species": make_species().pk, "position": 0}
    for name in ("page.html", "Song.MP3"):
        curator.post(
            "/admin/species/recording/add/", fields | {"audio": SimpleUploadedFile(name, b"ID3")}
        )
    recording = Recording.objects.get()
    page = curator.get(f"/admin/species/recording/{recording.pk}/change/")
    assert recording.get_absolute_url() in page.text
    assert recording.content_type == "audio/mpeg"


def test_the_sites_name_and_logo_are_set(curator, client):
    address = curator.get("/admin/species/siteidentity/").url
    logo = SimpleUploadedFile("logo.jpg", picture_bytes((1000, 1000)))
    curator.post(address, {"name": "Marsh Birds", "new_logo": logo})
    served = Image.open(BytesIO(client.get(SiteIdentity.current().logo_url).content))
    assert (served.format, served.size) == ("PNG", (256, 256))
    assert "Marsh Birds" in curator.get(address).text
    curator.post(address, {"name": "Marsh Birds", "remove_logo": "on"})
    assert SiteIdentity.current().logo_url == ""
