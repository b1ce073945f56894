from collections import defaultdict
from collections.abc import Mapping
from itertools import count

from fieldmarks.models import Comparison, FieldMark
from ml_core.marks.wording import MOST_MARKS


def replace_marks(new: Mapping[Comparison, list[FieldMark]]) -> None:
    """Give each comparison these unsaved marks, best first, in place of those it has.

    A mark that a curator has edited stays as it is and where it is, and no new mark takes its
    part, so what was hidden does not come back. Call it in a transaction.
    """
    old = FieldMark.objects.filter(comparison__in=list(new))
    edited = defaultdict(list)
    for mark in old.select_for_update():
        if mark.edited:
            edited[mark.comparison_id].append(mark)
    old.filter(edited=False).delete()
    added = []
    for comparison, marks in new.items():
        kept = edited[comparison.pk]
        places = {mark.order for mark in kept}
        orders = (order for order in count(1) if order not in places)
        room = MOST_MARKS - sum(not mark.hidden for mark in kept)
        for mark in marks:
            if all(mark.part != other.part for other in kept) and (room > 0 or mark.hidden):
                mark.comparison, mark.order = comparison, next(orders)
                room -= not mark.hidden
                added.append(mark)
    FieldMark.objects.bulk_create(added)
