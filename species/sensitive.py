"""Which species start out marked as sensitive."""

_OWLS = "Strigiformes"
# Besides owls, the North American species that eBird hides worldwide or in some regions.
_HIDDEN_BY_EBIRD = {"gyrfal", "blkrai", "gusgro", "lepchi"}


def sensitive_by_default(code: str, order: str) -> bool:
    return order == _OWLS or code in _HIDDEN_BY_EBIRD
