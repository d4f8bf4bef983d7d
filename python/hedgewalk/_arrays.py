"""Arrays, sparse matrices and frames as the columns that the library reads."""

import sys
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from numbers import Integral, Number, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._settings import is_many, word

Array = NDArray[Any]
Column = Array | tuple[Array, Array] | tuple[Array, list[str]]
"""Floats or integers, instants with their offsets from UTC, or places in a list of words."""
Matrix = tuple[int, Array, Array, Column]
Table = tuple[list[str], list[Column]]


def is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def model(value: Any, is_list: bool, is_observed: bool) -> tuple[str, Matrix | Table]:
    """What messages call it, and its contents. `is_list` if a square holds edges all the same."""
    if is_pandas(value) and value.ndim == 2 and all(map(_is_default, value.axes)) and value.size:
        is_list |= value.shape[0] != value.shape[1]
        value = value.to_numpy()
    if is_pandas(value):
        return "the frame", _frame(value, is_list, is_observed)
    if hasattr(value, "tocsr"):
        return "the matrix", _sparse(value)
    if isinstance(value, Mapping):
        return "the mapping", by_state(value, "weight")
    if not is_many(value):
        kind = type(value).__name__
        raise InputError(f"a model is a path, an array, a frame or a Corridor, not this {kind}")
    cells = _array(value, is_observed)
    if cells.ndim == 1 and is_observed:
        return "the array", ([], [_states(cells)])
    if cells.ndim != 2 or not cells.size:
        raise InputError(f"the array has the shape {cells.shape}; give a square matrix")
    are_numbers = cells.dtype.kind not in "OUST" or all(isinstance(x, Number) for x in cells.flat)
    if is_list or not are_numbers or is_observed:
        return "the array", ([], [(_states if is_observed else _column)(own) for own in cells.T])
    rows, columns = np.nonzero(cells)
    return "the array", _matrix(cells.shape, rows, columns, cells[rows, columns])


def are_chances(start: Any) -> bool:
    """Whether `start` gives each state's weight, and is no list of states."""
    if isinstance(start, Mapping) or (is_pandas(start) and not _is_default(start.index)):
        return bool(isinstance(start, Mapping) or start.to_numpy().dtype.kind == "f")
    values = list(start) if isinstance(start, list | np.ndarray) or is_pandas(start) else []
    if not values or not all(isinstance(own, Real) and not isinstance(own, bool) for own in values):
        return False
    has_repeats = len(set(values)) < len(values)
    are_whole = all(isinstance(own, Integral) for own in values)
    if min(values) >= 0 and abs(sum(values) - 1) < 0.02 and len(values) > 1:
        return has_repeats or not are_whole
    if has_repeats:
        raise InputError("`start` names a state twice; give a weight for each state as `starts`")
    return False


def labels(model: Any) -> list[str] | None:
    """The names of a square frame's states, to which the entries of a plain array belong in turn."""
    if not is_pandas(model) or model.ndim != 2:
        return None
    rows, columns = ([word(own) for own in axis] for axis in model.axes)
    is_named = not any(own.isdigit() for own in columns)
    return columns if is_named and rows == columns else None


def by_state(value: Any, heading: str, names: list[str] | None = None) -> Table:
    """Values by state, or by pair of states. An array's entry i belongs to the state called i."""
    if is_pandas(value):
        name = heading if value.ndim == 2 or not isinstance(value.name, str) else value.name
        frame = value.to_frame(name) if value.ndim == 1 else value
        has_names = any(own.kind == "O" for own in frame.dtypes) and value.ndim == 2
        has_names |= value.ndim == 2 and ("state" in frame or "to" in frame)
        if has_names:
            return _table(frame, not _is_unnamed_count(frame.index), is_observed=False)
        levels = ["state"] if frame.index.nlevels == 1 else _ends(frame.index)
        headings, columns = _table(frame, has_index=True, is_observed=False)
        return levels + headings[len(levels) :], columns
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
        is_named = names is not None and len(names) == len(cells)
        states = _column(_objects(names or [])) if is_named else np.arange(len(cells))
        return ["state", heading], [states, _column(cells)]
    raise InputError(f"the values have the shape {cells.shape}; give one for each state")


def numbers(values: list[Any]) -> Column:
    """Each as exactly as it is given. A truth value counts as 0 or 1."""
    kinds = set(map(type, values))
    if kinds <= {float} or (kinds <= {int, bool} and all(abs(own) < 2**63 for own in values)):
        return _column(np.array(values))
    return _column(
        _objects(int(own) if isinstance(own, bool | np.bool_) else own for own in values)
    )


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
    if kind in "OT":
        known: dict[str, int] = {}
        words = ("" if _is_missing(own) else word(own) for own in values)
        places = np.fromiter((known.setdefault(own, len(known)) for own in words), np.uint32)
        return places, list(known)
    # Half and long floats are the decimals that they print as, and a double may not hold those.
    distinct, inverse = np.unique(values, return_inverse=True)
    return _plain(inverse, np.uint32), [str(own) for own in distinct.astype(str)]


def _is_missing(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return value is None or (pandas is not None and value is pandas.NA)


def _states(values: Array) -> Column:
    """As `_column`, but True and False are names."""
    return _column(values.astype(object) if values.dtype.kind == "b" else values)


def _is_unnamed_count(index: Any) -> bool:
    return bool(index.nlevels == 1 and index.name is None and index.dtype.kind in "iu")


def _is_default(index: Any) -> bool:
    """Whether an index only numbers its rows or columns. Any other holds labels."""
    is_range = isinstance(index, sys.modules["pandas"].RangeIndex)
    return is_range and index.name is None and (index.start, index.step) == (0, 1)


def _ends(index: Any) -> list[str]:
    """The headings of an index of pairs."""
    return ["from", "to"] if index.names == [None, None] else [word(own) for own in index.names]


def _frame(frame: Any, is_list: bool, is_observed: bool) -> Table:
    if frame.ndim == 1:
        name = frame.name if isinstance(frame.name, str) else None
        if frame.index.nlevels == 2 and name is None:
            name = "count" if frame.dtype.kind in "iu" else "value"
            frame = frame.rename_axis(_ends(frame.index))
        frame = frame.to_frame(name or "0")
    if frame.columns.nlevels > 1 and frame.index.nlevels == 1:
        frame = frame.set_axis(frame.columns.get_level_values(-1), axis=1)
    # A default index does hold labels if the other side has the same ones in another order.
    is_square = not is_list and frame.shape[0] <= frame.shape[1]
    has_same = is_square and set(map(word, frame.index)) <= set(map(word, frame.columns))
    has_index = has_same or not _is_default(frame.index)
    headings, columns = _table(frame, has_index, is_observed)
    if _is_default(frame.columns) and not has_same and not is_observed:
        is_named = any(headings[: -frame.shape[1]])
        if _is_unnamed_count(frame.index) and frame.shape[0] != frame.shape[1]:
            return [], columns[has_index:]
        return headings if is_named and frame.index.nlevels > 1 else [], columns
    return headings, columns


def _table(frame: Any, has_index: bool, is_observed: bool) -> Table:
    levels = [frame.index.get_level_values(at) for at in range(frame.index.nlevels * has_index)]
    headings = ["" if own.name is None else word(own.name) for own in levels]
    columns = [frame.iloc[:, at] for at in range(frame.shape[1])]
    # True and False are numbers only where they are all that a table has, as in a matrix of links.
    are_numbers = not is_observed and all(own.dtype.kind == "b" for own in columns)
    typed = [_series(own, False) for own in levels] + [_series(own, are_numbers) for own in columns]
    return headings + list(map(word, frame.columns)), typed


def _series(series: Any, are_numbers: bool) -> Column:
    pandas = sys.modules["pandas"]
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "fiucb":
        return (_column if are_numbers else _states)(series.to_numpy())
    if isinstance(series.dtype, pandas.PeriodDtype):
        return _dates(pandas.PeriodIndex(series).to_timestamp())
    if series.dtype.kind == "M":
        return _dates(pandas.DatetimeIndex(series))
    if series.dtype.kind == "m":
        return _column(pandas.TimedeltaIndex(series).total_seconds().to_numpy())
    places, distinct = pandas.factorize(series)
    kind = pandas.api.types.infer_dtype(distinct.tolist())
    if kind == "date":
        return _dates(pandas.DatetimeIndex(np.asarray(series)))
    # A blank would be read as 0 among numbers.
    return _plain(places + 1, np.uint32), ["" if kind == "string" else "NaN", *map(word, distinct)]


def _dates(dates: Any) -> Column:
    instants = dates.as_unit("us").asi8
    local = dates.tz_localize(None).as_unit("us").asi8
    return _plain(instants, np.int64), _plain((local - instants) // 10**6, np.int32)
