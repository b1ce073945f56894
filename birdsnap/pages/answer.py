"""An identification as its page shows it: with pictures, plain words and field marks."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from birdsnap.pages.figures import Figure, photo_figure, plate_figure
from birdsnap.pages.pictures import Bird, birds_by_code
from birdsnap.pages.wording import likelihood
from fieldmarks.comparing import PairView, SideView, compare
from ml_core.geometry import Box
from ml_core.recogniser.answer import FEW_PHOTOS
from recognition.wording import group_in_words
from species.models import Species


class CandidateView(NamedTuple):
    result: dict[str, Any]
    bird: Bird | None
    """None for a species that has since left the guide."""
    likelihood: str
    thinly_learned: bool


class OtherBird(NamedTuple):
    box: Box
    middle: str
    """As the click that chooses it: "X,Y"."""


class TopTwo(NamedTuple):
    pair: PairView
    sides: list[tuple[SideView, Figure | None]]
    own_photo: Figure
    faces_right: bool
    """Plates face left, and are easier to compare when turned to match."""


@dataclass(frozen=True)
class AnswerView:
    candidates: list[CandidateView]
    box: Box | None
    other_birds: list[OtherBird]
    top_two: TopTwo | None


def view_of(identification: dict[str, Any], candidates: list[dict[str, Any]]) -> AnswerView:
    if identification["status"] != "done" or identification["verdict"] == "no_bird":
        return AnswerView([], None, [], None)
    species = [result["species"] for result in candidates if result["species"]]
    birds = birds_by_code(one.code for one in species)
    confident = identification["verdict"] == "confident"
    box = Box(*identification["box"]) if identification["box"] else None
    others = [Box(*other) for other in identification["other_birds"]]

    top_two = None
    if len(distinct := list(dict.fromkeys(species))) > 1:
        pair = compare(*distinct[:2])
        marks = list(enumerate(pair.marks, 1))
        size = identification["width"], identification["height"]
        parts = identification["parts"] or {}
        picture = identification["photos"][0]["picture"]
        top_two = TopTwo(
            pair,
            [
                (side, plate_figure(side.plate, marks) if side.plate else None)
                for side in pair.sides
            ],
            photo_figure(picture, size, box, parts, marks),
            faces_right={"beak", "tail"} <= parts.keys() and parts["beak"][0] > parts["tail"][0],
        )
    return AnswerView(
        [
            CandidateView(
                result,
                birds[result["species"].code] if result["species"] else None,
                likelihood(result["probability"], confident),
                result["training_photos"] < FEW_PHOTOS,
            )
            for result in candidates
        ],
        box,
        [OtherBird(b, f"{b.x + b.width / 2:.0f},{b.y + b.height / 2:.0f}") for b in others],
        top_two,
    )


def title_of(identification: dict[str, Any], confirmed: Species | None) -> str:
    """The answer in a few words."""
    if confirmed:
        return confirmed.common_name
    if identification["status"] != "done":
        return "No answer" if identification["status"] == "failed" else "Still looking"
    if identification["verdict"] == "no_bird":
        return "No bird found"
    name: str = identification["results"][0]["common_name"]
    if identification["verdict"] == "confident":
        return name
    return group_in_words(identification) if identification["group"] else f"Perhaps {name}"
