"""The types of the keywords, and their values as a person would type them."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, Protocol, SupportsFloat, TypeAlias, TypedDict, Union

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from ._explore import Chain


@dataclass(frozen=True)
class Corridor:
    """The corridor with `n` repeats of its inlets, each of which is left, right, both or none."""

    n: int
    inlets: str | tuple[str, ...] | None = None


class Stream(Protocol):
    def read(self) -> str | bytes: ...


class Sparse(Protocol):
    def tocsr(self) -> Any: ...


Path: TypeAlias = str | os.PathLike[str]
File: TypeAlias = Path | bytes | Stream
"""A path, or a file's contents as bytes, as an open stream or as a text of several lines."""
Model: TypeAlias = Union[File, Corridor, "Chain", Sparse, ArrayLike, Iterable[Iterable[object]]]
ByState: TypeAlias = File | Mapping[Any, Any] | ArrayLike | Callable[[Any], Any]
ByName: TypeAlias = File | Mapping[Any, Any] | ArrayLike
"""A table, or for each name a value or a dictionary of its columns."""
Number: TypeAlias = str | SupportsFloat
Time: TypeAlias = Number | timedelta
States: TypeAlias = str | int | Iterable[Any] | Callable[[Any], object]
Rule: TypeAlias = Literal["rct2", "openrct2", "uniform"]


class Options(TypedDict, total=False):
    """The keywords of every function."""

    digits: int | Literal["all"] | None
    threads: int | None


class TableOptions(Options, total=False):
    """The keywords that say how to read a table."""

    format: str | None
    sheet: str | int | None
    columns: str | Mapping[str, Any] | None
    where: str | Mapping[Any, Any] | None
    dates: str | None
    missing: str | Iterable[str] | None
    records: Literal["steps", "order", "events", "visits"] | None
    per: Literal["hour", "day", "week", "month", "year"] | None
    closed: Number | date | None
    censored: str | int | Iterable[str | int] | None
    exact_entry: str | int | Iterable[str | int] | None
    allow: File | ArrayLike | Iterable[tuple[Any, Any]] | None
    transpose: bool
    drop: States | None


class ModelOptions(TableOptions, total=False):
    """The keywords that say how to read a model, and where its walk starts and ends."""

    parameters: ByName | None
    follow: ByName | None
    set: str | Mapping[str, Any] | None
    const: str | Mapping[str, Any] | None
    start: States | None
    to: States | None
    avoid: States | None
    starts: ByState | None
    normalize: bool
    substochastic: bool
    undirected: bool
    rates: bool
    observed: bool
    embed: bool
    ride: str | int | None
    wall: str | None
    cell_width: int | None
    corridor: int | None
    inlets: str | Iterable[str] | None
    rule: Rule | None


class SolveOptions(ModelOptions, total=False):
    """The keywords that say what to find, for one model or for each point of a sweep."""

    exact: bool
    method: Literal["elimination", "inverse"] | None
    variance: bool
    sensitivity: bool
    removal: bool
    best: Literal["min", "max"] | None
    of: Literal["steps", "chance", "reward"] | None
    energy: int | None
    within: Time | None
    quantiles: Number | Iterable[Number] | None
    after: Time | None
    reward: ByState | Sequence[ByState] | None
    horizon: Time | None
    discount: Number | Mapping[str, Number] | None
    count: Literal["start", "end", "half", "life-table", "simpson"] | None


def is_many(value: object) -> bool:
    is_one = isinstance(value, str | bytes) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_one


def is_whole(value: Any) -> bool:
    if isinstance(value, float | np.floating):
        return value.is_integer() and abs(float(value)) < 1e16
    return isinstance(value, Integral) and not isinstance(value, bool)


def word(value: Any) -> str:
    """A name or a number as a person would type it."""
    if isinstance(value, tuple):
        return ",".join(map(word, value))
    if isinstance(value, timedelta):
        return f"{word(value.total_seconds())}s"
    # Unlike an int, a Decimal prints at any length.
    return str(Decimal(int(value))) if is_whole(value) else str(value)


def path(name: Any) -> Any:
    return os.path.expanduser(os.fsdecode(name)) if isinstance(name, str | os.PathLike) else name
