import pytest
from django.contrib.auth.models import Group

from species.models import ReferencePhoto
from tests.factories import picture_bytes
from tests.recognition.photo_kinds import CORNWALL

LIST = "/admin/recognition/review/"

pytestmark = pytest.mark.usefixtures("scripted", "eager", "cardinals")


@pytest.fixture
def curator(client, django_user_model):
    user = django_user_model.objects.create(username="curator", is_staff=True)
    user.groups.add(Group.objects.get(name="Curators"))
    client.force_login(user)
    return client


def listed(curator, query=""):
    return [str(row.id) for row in curator.get(LIST + query).context["cl"].result_list]


def act(curator, action, *uploads):
    selected = [sent.id for sent in uploads]
    return curator.post(LIST, {"action": action, "_selected_action": selected}, follow=True)


def test_curators_see_only_what_was_corrected_or_offered_and_never_the_place(upload, curator):
    private, agreed, corrected, offered = (upload(CORNWALL) for _ in range(4))
    agreed.patch(confirmed_species="norcar")
    corrected.patch(confirmed_species="pyrrhu")
    offered.patch(confirmed_species="norcar", licence="CC BY 4.0", photographer="<b>Me</b>")
    assert listed(curator) == [offered.id, corrected.id]
    assert listed(curator, "?offered=yes") == [offered.id]
    for address in (LIST, f"{LIST}{offered.id}/change/"):
        text = curator.get(address).text
        assert "&lt;b&gt;Me" in text and "41.84" not in text
    assert curator.get(f"{LIST}{private.id}/change/").status_code == 302
    assert curator.get(f"{LIST}?latitude__gt=41").status_code == 400
    corrected.patch(confirmed_species=None)
    act(curator, "dismiss", offered)
    assert (listed(curator), listed(curator, "?state=dismissed")) == ([], [offered.id])
    assert offered.get()["expires"]


def test_only_an_offered_photo_is_promoted_with_its_credit_and_without_its_place(
    upload, curator, django_capture_on_commit_callbacks
):
    offered, corrected, withdrawn = upload(CORNWALL, picture_bytes()), upload(), upload()
    corrected.patch(confirmed_species="pyrrhu")
    for sent in (offered, withdrawn):
        sent.patch(confirmed_species="pyrrhu", licence="CC BY 4.0", photographer="A Birder")
    withdrawn.patch(licence=None)
    page = act(curator, "promote", offered, corrected, withdrawn).text
    assert "Added 1." in page and "Left out 2" in page
    with django_capture_on_commit_callbacks(execute=True):
        offered.client.delete(offered.url)
    first, second = ReferencePhoto.objects.order_by("pk")
    assert (first.species.code, first.credit) == ("pyrrhu", "A Birder, CC BY 4.0")
    assert (first.box, second.box) == ([10, 8, 40, 30], None)
    assert first.original == second.original != ""
    with first.image.open() as file:
        assert b"Exif" not in file.read()
