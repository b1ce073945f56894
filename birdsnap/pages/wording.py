"""Numbers in a birder's words."""

from sightings.local import Season
from species.models import Species

LIKELIHOODS = ((0.9, "Very likely"), (0.65, "Likely"), (0.2, "Possible"), (0.03, "Less likely"))
STATUSES = {
    "absent": "Not expected",
    "present": "Present",
    "arriving": "Arriving",
    "departing": "Departing",
    "migrating": "Passing through",
}


def likelihood(probability: float, confident: bool) -> str:
    """An unsure answer may be of a bird outside the guide, so it is never more than possible."""
    believed = probability if confident else min(probability, 0.5)
    return next((words for least, words in LIKELIHOODS if believed >= least), "Unlikely")


def percent(share: float) -> str:
    """Never 0% or 100%, which would claim a certainty."""
    if share < 0.01:
        return "<1%"
    return ">99%" if share > 0.99 else f"{share:.0%}"


def likelier(pair: list[tuple[Species, Season]]) -> str:
    """Which of two species to expect, given their seasons at one place and date."""
    if not all(season.known for _, season in pair):
        return "The guide has no range data to compare these two here."
    (common, more), (scarce, less) = sorted(
        pair, key=lambda side: (side[1].status == "absent", -side[1].share)
    )
    if more.status == "absent":
        return "Neither is expected here at this time of year."
    if less.status == "absent":
        return f"Expect the {common}: the {scarce} is not usually here at this time of year."
    if more.share <= 1.5 * less.share:
        return "The two are about equally likely here at this time of year."
    if more.share > 20 * less.share:
        return f"The {common} is far likelier here at this time of year."
    times = round(more.share / less.share)
    how_much = "twice" if times == 2 else f"{times} times"
    return f"The {common} is about {how_much} as likely here at this time of year."
