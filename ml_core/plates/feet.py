"""The kinds of leg and foot, which follow a bird's family and bound what is measured."""

from typing import NamedTuple


class Feet(NamedTuple):
    """Sizes are against the root of the body's area; leans are radians forward of straight down."""

    lengths: tuple[float, float]
    leans: tuple[float, float]
    width: float
    toe: float
    webbed: bool = False


PERCHING = Feet((0.15, 0.26), (0.45, 0.8), 0.029, 0.14)
WALKING = Feet((0.3, 0.75), (0.1, 0.3), 0.031, 0.17)
STILTED = Feet((0.6, 1.3), (0.1, 0.3), 0.037, 0.22)
WEBBED = Feet((0.14, 0.33), (0.1, 0.3), 0.042, 0.19, webbed=True)
STOUT = Feet((0.09, 0.17), (0.2, 0.6), 0.052, 0.15)
CLINGING = Feet((0.1, 0.14), (1.1, 1.4), 0.033, 0.14)
TINY = Feet((0.04, 0.07), (0.5, 0.9), 0.024, 0.08)

_GROUPS = {
    WALKING: "Charadriiformes Gruiformes Phasianidae",
    STILTED: "Ardeidae Threskiornithidae Ciconiiformes Gruidae Aramidae Recurvirostridae "
    "Phoenicopteriformes",
    WEBBED: "Anseriformes Laridae Alcidae Stercorariidae Procellariiformes Suliformes Pelecanidae "
    "Gaviiformes Podicipediformes Phaethontiformes",
    STOUT: "Accipitriformes Cathartiformes Falconiformes Strigiformes Galliformes Columbiformes "
    "Psittaciformes",
    CLINGING: "Picidae Certhiidae",
    TINY: "Apodiformes Caprimulgiformes Hirundinidae Coraciiformes Trogoniformes",
}
_BY_TAXON = {taxon: feet for feet, taxa in _GROUPS.items() for taxon in taxa.split()}


def feet_of(order: str, family: str) -> Feet:
    return _BY_TAXON.get(family) or _BY_TAXON.get(order, PERCHING)
