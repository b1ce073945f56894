import pytest
from django.contrib.auth.models import Group
from django.core.files.storage import default_storage
from django.urls import reverse

from birdsnap.evaluation.marks import measure
from fieldmarks import guide, misreadings, requests
from fieldmarks.building import compute_requested_pair, rebuild_marks
from fieldmarks.models import Comparison, FieldMark, LookAlike, Note, Plate
from fieldmarks.queries import compare
from ml_core.progress import silent
from species.membership import merge_species
from species.models import ReferencePhoto
from tests.drawn_birds import BLACK, BLUE, RED, YELLOW, add_drawn_photos
from tests.factories import make_species
from tests.plumbing.site import wait_until

RUBY, AZURE = {"wing": RED, "crown": BLACK}, {"wing": BLUE, "crown": YELLOW}


@pytest.fixture
def pair(db):
    ruby, azure = make_species("ruby"), make_species("azure")
    add_drawn_photos(ruby, range(9), **RUBY)
    add_drawn_photos(azure, range(100, 109), **AZURE)
    return ruby, azure


@pytest.fixture
def built(pair):
    LookAlike.objects.create(species=pair[1], other=pair[0], rank=1, distance=0.2)
    assert rebuild_marks(silent) == 1
    return pair


@pytest.fixture
def signed_in(client, django_user_model):
    user = django_user_model.objects.create_user("curator", is_staff=True)
    user.groups.add(Group.objects.get(name="Curators"))
    client.force_login(user)
    return client


def texts(one, other):
    return [mark.text for mark in compare(one, other).marks]


def test_marks_read_either_way_round(built):
    ruby, azure = built
    forward, backward = (
        next(mark for mark in compare(*order).marks if mark.part == "wing")
        for order in (built, built[::-1])
    )
    assert forward.text == "Wing: red in the Ruby Finch, blue in the Azure Finch."
    assert backward.text == "Wing: blue in the Azure Finch, red in the Ruby Finch."
    assert forward.swatches == backward.swatches[::-1]
    assert [photo.species for photo in backward.photos] == [azure, ruby]
    assert forward.ellipse_on(forward.photos[0].parts)
    assert forward.ellipse_on(None) is None
    assert not forward.approved


def test_the_plate_is_the_one_coloured_like_the_birds_compared(built):
    plates = [
        Plate.objects.create(
            species=built[0], order=order, width=9, height=9, colours={"back": back}
        )
        for order, back in enumerate(["#ff0000", "#808080"])
    ]
    assert [side.plate for side in compare(*built).sides] == [plates[1], None]


def test_a_known_misreading_is_not_said(built, monkeypatch):
    assert "wing" in [mark.part for mark in compare(*built).marks]
    monkeypatch.setattr(misreadings, "read_misreadings", lambda: {"azure": [("wing", "blue")]})
    assert rebuild_marks(silent) == 1
    said = [(mark.part, *mark.colors) for mark in compare(*built).marks]
    assert ("crown", "black", "yellow") in said
    assert ("wing", "red", "blue") not in said


def test_a_rebuild_computes_only_what_photos_change(built):
    assert rebuild_marks(silent) == 0
    add_drawn_photos(built[0], [50], split="test", **RUBY)
    assert rebuild_marks(silent) == 0
    add_drawn_photos(built[0], [51], **RUBY)
    assert rebuild_marks(silent) == 1
    assert compare(*built).sides[0].photo_count == 10


def test_marks_go_when_their_photos_are_rejected_or_lost(built):
    for photo in built[0].photos.all()[:2]:
        default_storage.delete(photo.image.name)
    rebuild_marks(silent, force=True)
    view = compare(*built)
    assert (view.state, view.marks) == ("too_few_photos", [])


@pytest.mark.parametrize("unfit", [{"status": "held"}, {"age": "juvenile"}])
def test_too_few_photos_queues_nothing(pair, unfit):
    pair[0].photos.filter(pk__in=pair[0].photos.all()[:2]).update(**unfit)
    assert compare(*pair).state == "too_few_photos"
    assert not Comparison.objects.exists()


def test_birds_that_look_the_same_have_no_reliable_mark(pair):
    twin = make_species("twin")
    add_drawn_photos(twin, range(200, 209), **RUBY)
    assert compare(pair[0], twin).state == "computing"
    compute_requested_pair(pair[0].pk, twin.pk)
    assert compare(twin, pair[0]).state == "no_reliable_mark"


def test_a_worker_computes_a_pair_on_request(jobs_worker, pair):
    assert compare(*pair).state == "computing"
    wait_until(lambda: compare(*pair).state == "ready")
    assert {"wing", "crown"} <= {mark.part for mark in compare(*pair).marks}


def test_a_pair_is_queued_once_and_again_if_the_request_is_lost(
    pair, django_capture_on_commit_callbacks, monkeypatch
):
    def sent_by_a_visit(**options):
        with django_capture_on_commit_callbacks() as callbacks:
            assert compare(*pair, **options).state == "computing"
        return len(callbacks)

    assert [sent_by_a_visit(request=False), sent_by_a_visit(), sent_by_a_visit()] == [0, 1, 0]
    lost = Comparison.objects.get().requested - requests.GIVEN_UP_AFTER
    Comparison.objects.update(requested=lost)
    assert sent_by_a_visit() == 1
    Comparison.objects.update(requested=lost)
    monkeypatch.setattr(requests, "QUEUE_LIMIT", 0)
    assert sent_by_a_visit() == 0


def curate(client, changes, note):
    """Save the pair's admin page with these changes to its marks, by part."""
    address = reverse("admin:fieldmarks_comparison_change", args=[Comparison.objects.get().pk])
    assert b"<ellipse" in client.get(address).content
    marks = FieldMark.objects.all()
    form = {"marks-TOTAL_FORMS": len(marks), "marks-INITIAL_FORMS": len(marks)}
    for number, mark in enumerate(marks):
        fields = {"id": mark.pk, "order": mark.order} | changes.get(mark.part, {})
        form |= {f"marks-{number}-{name}": value for name, value in fields.items()}
    form |= {"notes-TOTAL_FORMS": 1, "notes-INITIAL_FORMS": 0}
    form |= {"notes-0-topic": "voice", "notes-0-text": note}
    assert client.post(address, form).status_code == 302


def test_a_curators_edits_survive_a_rebuild_and_a_newer_guide(built, signed_in, tmp_path):
    guide.export_part(tmp_path)
    wording = "A <b>red</b> patch."
    changes = {
        "wing": {"wording": wording, "approved": "on", "order": 0},
        "crown": {"hidden": "on"},
    }
    curate(signed_in, changes, "The Ruby Finch trills.")
    add_drawn_photos(built[0], [51], **RUBY)
    assert rebuild_marks(silent) == 1
    Comparison.objects.update(photos_digest="")
    guide.load_part(tmp_path)

    view = compare(*built)
    assert (view.marks[0].text, view.marks[0].approved) == (wording, True)
    assert "crown" not in [mark.part for mark in view.marks]
    assert [note.text for note in view.notes] == ["The Ruby Finch trills."]
    listing = signed_in.get(reverse("admin:fieldmarks_comparison_changelist"), {"q": "azure ruby"})
    assert b"A &lt;b&gt;red" in listing.content


def test_marks_are_approved_in_bulk(built, signed_in):
    listing = reverse("admin:fieldmarks_comparison_changelist")
    signed_in.post(listing, {"action": "approve", "_selected_action": Comparison.objects.get().pk})
    assert {mark.approved for mark in compare(*built).marks} == {True}
    assert signed_in.get(listing, {"review": "waiting"}).context["cl"].result_count == 0
    assert signed_in.get(listing, {"review": "curated"}).context["cl"].result_count == 1


def test_a_note_can_be_added_to_any_pair_but_only_one_page_a_pair(db, signed_in):
    one, other = make_species(), make_species()

    def add(first, second):
        form = {"first": first.pk, "second": second.pk, "notes-0-topic": "size"}
        form |= {"notes-TOTAL_FORMS": 1, "notes-INITIAL_FORMS": 0, "notes-0-text": "Larger."}
        form |= {"marks-TOTAL_FORMS": 0, "marks-INITIAL_FORMS": 0}
        return signed_in.post(reverse("admin:fieldmarks_comparison_add"), form)

    assert add(one, other).status_code == 302
    assert b"already in the list" in add(other, one).content
    assert b"two different species" in add(one, one).content
    view = compare(other, one)
    assert (view.state, [note.text for note in view.notes]) == ("too_few_photos", ["Larger."])


def test_a_guide_carries_marks_to_a_site_without_photos(built, tmp_path):
    before = texts(*built)
    Note.objects.create(comparison=Comparison.objects.get(), topic="size", text="Alike.")
    guide.export_part(tmp_path)
    for model in (Comparison, LookAlike, ReferencePhoto):
        model.objects.all().delete()
    Comparison.objects.create(first=built[1], second=built[0])
    guide.load_part(tmp_path)
    guide.load_part(tmp_path)
    assert rebuild_marks(silent) == 0
    assert texts(*built) == before
    assert compare(*built).marks[0].photos == []
    assert (LookAlike.objects.count(), Note.objects.count()) == (1, 1)


def test_a_guides_marks_stay_until_the_site_has_more_photos(built, tmp_path):
    guide.export_part(tmp_path)
    Comparison.objects.all().delete()
    guide.load_part(tmp_path)
    assert rebuild_marks(silent) == 0
    add_drawn_photos(built[0], [51], **RUBY)
    assert rebuild_marks(silent) == 1
    guide.load_part(tmp_path)
    assert compare(*built).sides[0].photo_count == 10


def test_notes_follow_a_merged_species(db):
    old, new, known, unknown = (make_species() for _ in range(4))
    Comparison.objects.create(first=known, second=new)
    for other in (known, unknown, new):
        Comparison.objects.create(first=old, second=other).notes.create(
            topic="size", text=other.code
        )
    merge_species(old, new)
    for other in (known, unknown):
        assert [note.text for note in compare(new, other).notes] == [other.code]


def test_the_evaluation_counts_mislabelled_test_photos_as_wrong(built):
    add_drawn_photos(built[0], range(50, 54), split="test", **RUBY)
    add_drawn_photos(built[1], range(150, 152), split="test", **AZURE)
    add_drawn_photos(built[1], range(152, 154), split="test", **RUBY)
    figures = measure(silent)
    assert figures["look_alike_pairs"] == {"pairs": 1, "with_a_mark": 1}
    assert figures["first_marks_right"] == 0.75
    assert figures["first_marks_to_read"] == texts(*built)[:1]
