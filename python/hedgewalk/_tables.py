"""The objects and lists of a report, and how they become arrays and frames."""

import re
from collections.abc import Iterator, Mapping, Sequence
from keyword import iskeyword
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._quantity import quantity
from ._settings import word

if TYPE_CHECKING:
    import pandas as pd

Values = Literal["float", "nearest", "log10", "quantity"]
"""Floats, refusing a figure beyond their range; floats, with inf or 0 for such a figure; the decimal
logarithms of the magnitudes; or each figure as a `Quantity`."""

Array = NDArray[Any]
Columns = dict[str, list[Any]]
_ZERO = b"=0/1"
_SHOWN = 12


def wrapped(raw: Any) -> Any:
    """A part of a report as its user gets it."""
    if isinstance(raw, bytes):
        return quantity(raw)
    if isinstance(raw, dict):
        return Record(raw)
    if isinstance(raw, list) and not (raw and isinstance(raw[0], str)):
        return Table(raw)
    return raw


def key_of(attribute: str) -> str:
    """A reserved word takes an underscore as an attribute."""
    return attribute[:-1] if iskeyword(attribute[:-1]) and attribute[-1] == "_" else attribute


def array(cells: list[Any], values: Values) -> Array:
    """A column. A missing figure is NaN."""
    kinds = set(map(type, cells))
    if values not in ("float", "nearest", "log10", "quantity"):
        raise ValueError(f"values={values!r} is none of 'float', 'nearest', 'log10', 'quantity'")
    if kinds in ({int}, {bool}):
        return np.array(cells)
    if values == "quantity" or not kinds <= {bytes, float, int, type(None)}:
        return np.fromiter(map(wrapped, cells), object, len(cells))
    if values == "log10":
        return np.array(_native.logarithms(cells))
    try:
        return np.array(_native.doubles(cells, values == "nearest"))
    except OverflowError as error:
        advice = "give to_numpy or to_pandas values='log10', 'quantity' or 'nearest'"
        raise OverflowError(f"{error}; {advice}") from None


def labels(names: list[str]) -> Array:
    """Names that are all whole numbers become those, as the rows of an array are."""
    are_whole = all(map(re.compile("0|-?[1-9][0-9]{0,17}").fullmatch, names))
    return np.array(list(map(int, names))) if are_whole else np.array(names, object)


def _columns(rows: list[Any]) -> Columns:
    """Of objects with like keys. An inner object's keys come after its own and a point."""
    columns: Columns = {}
    for key in dict.fromkeys(key for row in rows if row for key in row):
        cells = [row.get(key) if row else None for row in rows]
        if any(isinstance(cell, dict) for cell in cells):
            columns |= {f"{key}.{inner}": own for inner, own in _columns(cells).items()}
        else:
            columns[key] = cells
    return columns


class _Tabular:
    def _layout(self) -> tuple[list[str] | None, Columns | list[Any]]:
        """The names of the rows, if any, and the named columns or the only one."""
        raise NotImplementedError

    def to_numpy(self, values: Values = "float") -> Array:
        """The numbers, as a vector or a matrix. Columns of names are left out.

        `values` is "float", which raises OverflowError for a figure beyond the floats; "nearest",
        which gives inf or 0 for one; "log10"; or "quantity".
        """
        _, columns = self._layout()
        if isinstance(columns, list):
            return array(columns, values)
        numbers = [own for own in columns.values() if str not in map(type, own)]
        return np.column_stack([array(own, values) for own in numbers or columns.values()])

    def to_pandas(self, values: Values = "float") -> "pd.DataFrame | pd.Series[Any]":
        """A frame or a series, with the names as its labels. `values` is as for `to_numpy`."""
        import pandas as pd

        names, columns = self._layout()
        index = None if names is None else pd.Index(labels(names))
        if isinstance(columns, list):
            return pd.Series(array(columns, values), index)
        frame = pd.DataFrame({key: _named(key, own, values) for key, own in columns.items()}, index)
        frame.columns = pd.Index(labels(list(columns)))
        has_states = names is None and "state" in columns and isinstance(self, Table)
        return frame.set_index("state") if has_states else frame

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.asarray(self.to_numpy(), dtype)


def _named(key: str, cells: list[Any], values: Values) -> Array:
    has_states = key in ("state", "from", "to") and isinstance(cells[0], str)
    return labels(cells) if has_states else array(cells, values)


class Record(_Tabular, Mapping[Any, Any]):
    """Values by name, which can be read as items or as attributes. A number stands for its name."""

    def __init__(self, raw: dict[str, Any]) -> None:
        self._raw = raw

    def __getitem__(self, key: object) -> Any:
        return wrapped(self._raw[key if isinstance(key, str) else word(key)])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or key_of(name) not in self._raw:
            raise AttributeError(f"this record has no {name!r}")
        return self[key_of(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._raw)

    def __len__(self) -> int:
        return len(self._raw)

    def __repr__(self) -> str:
        return "{" + _some((f"{key!r}: {self[key]!r}" for key in self), len(self)) + "}"

    def _layout(self) -> tuple[list[str] | None, Columns | list[Any]]:
        names, cells = list(self._raw), list(self._raw.values())
        kinds = set(map(type, cells))
        if kinds == {list}:
            return None, self._raw
        if kinds != {dict}:
            return names, cells
        # A matrix leaves its zeros out.
        zero = 0 if any(isinstance(own, int) for row in cells for own in row.values()) else _ZERO
        return names, {to: [row.get(to, zero) for row in cells] for to in names}


class Table(_Tabular, Sequence[Any]):
    """A list of records, figures or rows. A column's name gives that column as a NumPy array."""

    def __init__(self, raw: list[Any]) -> None:
        self._raw = raw

    def __getitem__(self, at: int | slice | str) -> Any:
        if not isinstance(at, str):
            return wrapped(self._raw[at])
        key = at.partition(".")[0]
        rows = [{key: row[key]} if key in row else None for row in self._raw]
        return _named(at, _columns(rows)[at], "float")

    def __len__(self) -> int:
        return len(self._raw)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table | list) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"[{_some(map(repr, self), len(self))}]"

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        _, columns = self._layout()
        return list(columns) if isinstance(columns, dict) else []

    def _layout(self) -> tuple[list[str] | None, Columns | list[Any]]:
        kinds = set(map(type, self._raw))
        if kinds == {list}:
            return None, {str(at): list(own) for at, own in enumerate(zip(*self._raw))}
        return None, _columns(self._raw) if kinds == {dict} else self._raw


def _some(texts: Iterator[str], count: int) -> str:
    more = [f"... {count - _SHOWN:,} more"] * (count > _SHOWN)
    return ", ".join([text for _, text in zip(range(_SHOWN), texts)] + more)
