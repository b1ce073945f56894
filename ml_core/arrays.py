"""The kinds of array that the methods pass around, and tables made of them."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]
type Pixels = NDArray[np.uint8]
"""An upright sRGB picture: (height, width, 3)."""


def joined[Table](tables: Sequence[Table]) -> Table:
    """The rows of arrays, or of dataclasses of arrays, one after another."""
    first: Any = tables[0]
    if not is_dataclass(first):
        return np.concatenate(tables)  # type: ignore[return-value, arg-type]
    columns = ([getattr(table, field.name) for table in tables] for field in fields(first))
    return type(tables[0])(*map(joined, columns))
