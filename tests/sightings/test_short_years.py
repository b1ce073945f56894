import datetime

import pytest

from sightings.importing.dates import read_dates
from sightings.importing.errors import UnreadableSightings


def test_a_two_digit_year_that_could_come_first_is_not_guessed():
    with pytest.raises(UnreadableSightings, match="the day or the year"):
        read_dates(["24/05/13", "23/06/02"], None, "birds.csv")


@pytest.mark.parametrize(("other", "order"), [("2/6/13", None), ("02/06/98", None), ("", "dmy")])
def test_another_date_or_the_option_settles_it(other, order):
    dates = read_dates(["24/05/13", other], order, "birds.csv")

    assert dates["24/05/13"] == datetime.date(2013, 5, 24)
