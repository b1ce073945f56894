from django.db.models import Count

from fieldmarks.building import THESIS_PAIRS
from fieldmarks.misreadings import is_misreading, read_misreadings
from fieldmarks.models import FieldMark
from fieldmarks.queries import compare, species_tree
from ml_core.geometry import PARTS
from species.models import Species


def test_the_starter_can_tell_the_thesis_pairs_apart_without_photos(starter_db):
    species = {one.code: one for one in Species.objects.all()}
    for kind in ("life", "visual"):
        assert set(species_tree(kind).leaves) == species.keys()
    assert set(Species.objects.annotate(count=Count("look_alikes")).values_list("count")) == {(5,)}

    views = [compare(species[one], species[other]) for one, other in THESIS_PAIRS]
    assert (views[0].marks[0].part, views[0].marks[0].colors) == ("wing", ["red", "black"])
    assert "breast" in [mark.part for mark in views[1].marks]
    assert "throat" in [mark.part for mark in views[2].marks]


def test_the_starter_says_no_known_misreading(starter_db):
    table = read_misreadings()
    assert table.keys() <= set(Species.objects.values_list("code", flat=True))
    assert {part for rows in table.values() for part, _ in rows} <= set(PARTS)
    pair = "comparison__first__code", "comparison__second__code"
    marks = FieldMark.objects.values_list(*pair, "part", "phrases")
    assert marks
    assert [mark for mark in marks if is_misreading(mark[:2], *mark[2:])] == []
