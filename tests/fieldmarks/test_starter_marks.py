from django.db.models import Count

from fieldmarks.building import THESIS_PAIRS
from fieldmarks.queries import compare, species_tree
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
