"""Arrays, sparse matrices and frames as the columns that the library reads."""

import sys
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._settings import is_many, word

Array = NDArray[Any]
Column = Array | tuple[Array, list[str]]
"""Floats or integers, or else places in a list of words."""
Matrix = tuple[int, Array, Array, Column]
Table = tuple[list[str], list[Column]]


def is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def model(value: Any, is_list: bool, is_observed: bool) -> tuple[str, Matrix | Table]:
    """What messages call it, and its contents. `is_list` if a square holds edges all the same."""
    if is_pandas(value):
        return "the frame", _frame(value, is_list)
    if hasattr(value, "tocsr"):
        return "the matrix", _sparse(value)
    if isinstance(value, Mapping):
        return "the mapping", by_state(value, "weight")
    if not is_many(value):
        kind = type(value).__name__
        raise InputError(f"a model is a path, an array, a frame or a Corridor, not this {kind}")
    cells = _array(value, is_observed)
    if cells.ndim == 1 and is_observed:
        return "the array", (["state"], [_column(cells)])
    if cells.ndim != 2 or not cells.size:
        raise InputError(f"the array has the shape {cells.shape}; give a square matrix")
    are_numbers = cells.dtype.kind not in "OUST" or all(isinstance(x, Number) for x in cells.flat)
    if is_list or not are_numbers or (is_observed and len(cells) != cells.shape[1]):
        return "the array", ([], [_column(own) for own in cells.T])
    rows, columns = np.nonzero(cells)
    return "the array", _matrix(cells.shape, rows, columns, cells[rows, columns])


def by_state(value: Any, heading: str) -> Table:
    """Values by state, or by pair of states. An array's entry i belongs to the state called i."""
    if is_pandas(value):
        frame = value.to_frame(value.name or heading) if value.ndim == 1 else value
        has_names = (
            any(own.kind == "O" for own in frame.dtypes) or "state" in frame or "to" in frame
        )
        return _table(frame, has_index=not (has_names and _is_unnamed_count(frame.index)))
    if isinstance(value, Mapping):
        pairs = [
            ((key, to), own) if to is not None else (key, own)
            for key, row in value.items()
            for to, own in (row.items() if isinstance(row, Mapping) else [(None, row)])
        ]
        keys, values = [key for key, _ in pairs], _objects(own for _, own in pairs)
        if heading != "start" and all(isinstance(key, tuple) and len(key) == 2 for key in keys):
            ends = [_column(_objects(key[end] for key in keys)) for end in (0, 1)]
            return ["from", "to", heading], [*ends, _column(values)]
        return ["state", heading], [_column(_objects(keys)), _column(values)]
    cells = _array(value, is_observed=False)
    if cells.ndim == 1:
        return ["state", heading], [np.arange(len(cells)), _column(cells)]
    raise InputError(f"the values have the shape {cells.shape}; give one for each state")


def _objects(items: Iterable[object]) -> Array:
    return np.fromiter(items, object)


def _array(value: Any, is_observed: bool) -> Array:
    if isinstance(value, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(value), np.nan, value.data)
    if hasattr(value, "__array__"):
        return np.asarray(value)
    rows = list(value)
    if not rows or not all(map(is_many, rows)):
        return _objects(rows)
    rows = list(map(list, rows))
    if not is_observed and len(set(map(len, rows))) > 1:
        raise InputError("the rows differ in length; give a square matrix or a list of edges")
    return np.stack([_objects(column) for column in zip_longest(*rows)] or [_objects([])], axis=1)


def _sparse(matrix: Any) -> Matrix:
    if matrix.ndim != 2:
        raise InputError(f"the matrix has the shape {matrix.shape}; give a square one")
    matrix = matrix.tocsr()
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    rows = np.repeat(np.arange(matrix.shape[0], dtype=np.uint32), np.diff(matrix.indptr))
    return _matrix(matrix.shape, rows, matrix.indices[: len(rows)], matrix.data[: len(rows)])


def _matrix(shape: tuple[int, ...], rows: Array, columns: Array, values: Array) -> Matrix:
    if shape[0] != shape[1]:
        raise InputError(
            f"the matrix has {shape[0]:,} rows and {shape[1]:,} columns; give a square one, or for "
            "a list of edges use format='edges'"
        )
    return shape[0], _plain(rows, np.uint32), _plain(columns, np.uint32), _column(values)


def _plain(values: Array, kind: type) -> Array:
    return np.require(values, kind, ["C_CONTIGUOUS", "ALIGNED"])


def _column(values: Array) -> Column:
    kind, size = values.dtype.kind, values.dtype.itemsize
    if kind == "f" and size in (4, 8):
        return _plain(values, np.float32 if size == 4 else np.float64)
    if kind in "bi" or (kind == "u" and values.max(initial=0) < 2**63):
        return _plain(values, np.int64)
    if kind in "cV":
        raise InputError(f"the entries have the type {values.dtype}; give real numbers")
    if kind == "O":
        known: dict[str, int] = {}
        words = ("" if own is None else word(own) for own in values)
        places = np.fromiter((known.setdefault(own, len(known)) for own in words), np.uint32)
        return places, list(known)
    # Half and long floats are the decimals that they print as, and a double may not hold those.
    distinct, inverse = np.unique(values, return_inverse=True)
    return _plain(inverse, np.uint32), [str(own) for own in distinct.astype(str)]


def _is_unnamed_count(index: Any) -> bool:
    return bool(index.nlevels == 1 and index.name is None and index.dtype.kind in "iu")


def _frame(frame: Any, is_list: bool) -> Table:
    if frame.ndim == 1:
        frame = frame.to_frame(frame.name or ("weight" if frame.index.nlevels > 1 else "state"))
    if frame.columns.nlevels > 1 and frame.index.nlevels == 1:
        frame = frame.set_axis(frame.columns.get_level_values(-1), axis=1)
    # An index that only numbers the rows is left out, unless the columns have the same numbers.
    is_labelled = (
        not is_list
        and len(frame) <= frame.shape[1]
        and set(map(word, frame.index)) <= set(map(word, frame.columns))
    )
    has_headings = is_labelled or not _is_unnamed_count(frame.columns) or frame.shape[1] > 3
    has_index = is_labelled or not _is_unnamed_count(frame.index)
    headings, columns = _table(frame, has_index)
    return headings if has_headings or has_index else [], columns


def _table(frame: Any, has_index: bool) -> Table:
    levels = [frame.index.get_level_values(at) for at in range(frame.index.nlevels * has_index)]
    headings = ["" if own.name is None else word(own.name) for own in levels]
    columns = levels + [frame.iloc[:, at] for at in range(frame.shape[1])]
    return headings + list(map(word, frame.columns)), list(map(_series, columns))


def _series(series: Any) -> Column:
    pandas = sys.modules["pandas"]
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "fiucb":
        return _column(series.to_numpy())
    places, distinct = pandas.factorize(series)
    if isinstance(distinct, pandas.PeriodIndex):
        distinct = distinct.to_timestamp()
    elif isinstance(distinct, pandas.TimedeltaIndex):
        distinct = distinct.total_seconds()
    # A blank would be read as 0 among numbers.
    missing = "" if pandas.api.types.infer_dtype(distinct.tolist()) == "string" else "NaN"
    return _plain(places + 1, np.uint32), [missing, *map(word, distinct)]
