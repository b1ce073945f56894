"""Dataclasses of arrays and numbers as ``.npz`` files, with no pickles."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

HALVED_FROM = 20_000
"""Arrays of this many floats or more are stored in half precision."""


def save_arrays(path: Path, value: Any) -> None:
    arrays: dict[str, Any] = {
        name: array.astype(np.float16)
        if array.dtype.kind == "f" and array.size >= HALVED_FROM
        else array
        for name, array in _flatten(value, "")
    }
    partial = path.with_suffix(f".{os.getpid()}.partial")
    with partial.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)
    partial.replace(path)


def load_arrays[T](path: Path, kind: type[T]) -> T:
    with np.load(path) as arrays:
        return _rebuild(kind, arrays, "")


def _flatten(value: Any, prefix: str) -> Iterator[tuple[str, np.ndarray[Any, Any]]]:
    for field in fields(value):
        member = getattr(value, field.name)
        if is_dataclass(member):
            yield from _flatten(member, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, np.asarray(member)


def _rebuild[T](kind: type[T], arrays: Mapping[str, Any], prefix: str) -> T:
    members = {}
    for name, hint in get_type_hints(kind).items():
        if isinstance(hint, type) and is_dataclass(hint):
            members[name] = _rebuild(hint, arrays, f"{prefix}{name}.")
            continue
        array = arrays[prefix + name]
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        members[name] = array if array.ndim else array.item()
    return kind(**members)
