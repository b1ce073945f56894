from io import BytesIO

import pytest
from PIL import Image

from tests.factories import make_photo, make_recording, picture_bytes

pytestmark = pytest.mark.django_db


def test_a_photo_is_served_small_upright_and_without_metadata(client):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Secret camera"
    photo = make_photo(content=picture_bytes((960, 480), exif=exif))
    first, again = client.get(photo.url(160)), client.get(photo.url(160))
    assert Image.open(BytesIO(first.content)).size == (80, 160)
    assert b"Secret" not in first.content
    assert again.content == first.content
    assert client.get(photo.url(161)).status_code == 404


def test_only_curators_see_a_photo_that_is_not_accepted(client, admin_client):
    address = make_photo(status="held").url()
    assert client.get(address).status_code == 404
    assert "private" in admin_client.get(address)["Cache-Control"]


def test_a_missing_file_is_a_404(client):
    photo = make_photo()
    photo.image.storage.delete(photo.image.name)
    assert client.get(photo.url()).status_code == 404
    assert client.get("/logo.png").status_code == 404


@pytest.mark.parametrize(
    ("asked", "status", "content", "told"),
    [
        ("", 200, b"0123456789", None),
        ("bytes=0-1", 206, b"01", "bytes 0-1/10"),
        ("bytes=7-", 206, b"789", "bytes 7-9/10"),
        ("bytes=8-99", 206, b"89", "bytes 8-9/10"),
        ("bytes=-2", 206, b"89", "bytes 8-9/10"),
        ("bytes=10-", 416, b"", "bytes */10"),
        ("bytes=0-1,4-5", 200, b"0123456789", None),
    ],
)
def test_recordings_honour_byte_ranges(client, asked, status, content, told):
    address = make_recording(content=b"0123456789").get_absolute_url()
    response = client.get(address, headers={"Range": asked})
    assert (response.status_code, response.content) == (status, content)
    assert response.get("Content-Range") == told
