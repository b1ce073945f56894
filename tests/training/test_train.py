from io import BytesIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from birdsnap.training import reading, train_release
from ml_core.imaging import open_photo
from species.models import ReferencePhoto
from species.releases import active_recogniser, active_release, starter_release
from tests.factories import make_photo, make_species


def stripes(seed):
    """Pictures that are much alike, and like no bird."""
    random = np.random.default_rng(seed)
    bands = np.sin(np.arange(200) / random.uniform(3, 4) + seed)[:, None, None] > 0
    pixels = np.where(bands, (250, 40, 200), (20, 200, 60)) + random.integers(5, size=(200, 200, 3))
    file = BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, "JPEG")
    return file.getvalue()


def learned():
    return {one.code: one.training_photos for one in active_release().learned_species}


def test_a_new_species_is_learned_and_the_starters_are_kept(small_guide):
    starter = {code: photos for code, photos in learned().items() if code in small_guide}
    new = make_species("strfin")
    photos = [make_photo(new, stripes(seed)) for seed in range(3)]
    make_photo(new, stripes(3), split="test")
    make_photo(new, stripes(4), status="held")

    report = train_release()

    assert learned() == starter | {"strfin": 3}
    assert (report.is_active, report.release) == (True, active_release().id)
    assert (report.new_photos.before, report.new_photos.after) == (0, 1)
    assert report.old_photos.after > 0.8
    assert active_release().ranges.digest == starter_release().ranges.digest
    photos[0].refresh_from_db()
    assert photos[0].box and photos[0].parts is not None

    recogniser = active_recogniser(threads=1)
    unseen = recogniser.reader.read_known_bird(open_photo(stripes(9))).descriptor
    answer = recogniser.namer.name(recogniser.detector.compressor.expand(unseen[None]), None, 1)
    assert answer.results[0].code == "strfin"


def test_a_deleted_photo_is_forgotten_and_an_unchanged_site_is_not_trained_again(small_guide):
    before = learned()["norcar"]
    photo = make_photo(small_guide["norcar"], stripes(0))
    first = train_release()
    assert learned()["norcar"] == before + 1

    again = train_release()
    assert (again.is_new, again.release) == (False, first.release)

    photo.delete()
    train_release()
    assert learned()["norcar"] == before


def test_training_goes_on_where_it_was_interrupted(small_guide, monkeypatch):
    monkeypatch.setattr(reading, "BATCH", 2)
    for seed in range(3):
        make_photo(small_guide["norcar"], stripes(seed))

    def interrupt(stage, done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_release(progress=interrupt)
    assert active_release() is starter_release()

    steps = []
    train_release(progress=lambda *step: steps.append(step))
    assert steps[0] == ("Reading photos", 1, 1)


def test_an_unreadable_photo_is_held_and_the_rest_go_on(small_guide):
    photo = make_photo(small_guide["norcar"])
    photo.image.storage.delete(photo.image.name)

    report = train_release()

    photo.refresh_from_db()
    assert (report.unreadable, report.is_active, photo.status) == (1, True, "held")


def test_a_clearly_worse_release_is_used_only_when_forced(small_guide):
    good = train_release().release
    known = starter_release().descriptors()
    for vector in np.tile(known.vectors[known.codes == "norcar"], (2, 1)):
        make_photo(
            small_guide["blujay"],
            box=[0, 0, 96, 64],
            parts={},
            descriptor=vector.tobytes(),
            descriptor_version=starter_release().descriptor_version,
        )

    with pytest.raises(CommandError, match="not made active"):
        call_command("train")
    assert active_release().id == good

    call_command("train", "--force")
    assert learned()["blujay"] > ReferencePhoto.objects.count()


def test_one_species_is_too_few(db):
    make_species("norcar")

    with pytest.raises(CommandError, match="at least two species"):
        call_command("train")
