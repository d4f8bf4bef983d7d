"""What each function returns. Each key of its command's JSON is an attribute.

A key that only some keyword or kind of model brings is missing otherwise, as it is in the JSON.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._quantity import Quantity
from ._tables import Array, Record, Table, Values, key_of, wrapped

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class _Stored:
    """All that a result needs of its report, in a form that can be pickled."""

    fields: dict[str, Any]
    warnings: list[tuple[str, bool]]
    kept: bytes | None
    printed: str
    serialised: str

    def names(self) -> list[str]:
        return list(self.fields)

    def __getitem__(self, key: str) -> Any:
        return self.fields[key]

    def text(self, digits: int | None) -> str:
        return self.printed

    def json(self) -> str:
        return self.serialised


class Result:
    """What a command found. It prints as the command's text, and shows its picture in a notebook."""

    error_bounds: Record
    """The loosest relative error under each key."""
    read_as: str
    embedding_error: Quantity
    start_states: list[str]
    files: list[str]
    """The files that were written."""
    warnings: list[str]

    def __init__(self, found: _native.Found | _Stored, digits: int | None) -> None:
        self._found, self._digits = found, digits
        self.files, self.warnings = found["files"], [text for text, _ in found.warnings]
        self._pictures = {
            Path(file).suffix.lower(): Path(file).absolute() for file in reversed(self.files)
        }

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_") or key_of(name) not in self._found.names():
                has = [] if name.startswith("_") else self._found.names()
                raise AttributeError(f"this result has no {name!r}; it has {', '.join(has)}")
            setattr(self, name, wrapped(self._found[key_of(name)]))
            return getattr(self, name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._found.names()})

    def __str__(self) -> str:
        return self._found.text(self._digits).removesuffix("\n")

    def __repr__(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[type["Result"], tuple[_Stored, int | None]]:
        own = self._found
        fields = {key: own[key] for key in own.names()}
        stored = _Stored(fields, own.warnings, own.kept, own.text(self._digits), own.json())
        return type(self), (stored, self._digits)

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON, in which each figure is a string."""
        return dict(json.loads(self._found.json()), warnings=self.warnings)

    def _picture(self, suffix: str) -> bytes | None:
        file = self._pictures.get(suffix)
        return file.read_bytes() if file and file.is_file() else None

    def _repr_png_(self) -> bytes | None:
        return self._picture(".png")

    def _repr_svg_(self) -> str | None:
        picture = None if ".png" in self._pictures else self._picture(".svg")
        return picture.decode() if picture else None


class _Stay(Result):
    rule: str
    estimated_seconds: Quantity
    estimated_game_years: Quantity
    other_rule: str
    other_rule_expected_steps: Quantity


class Solve(_Stay):
    """With rates, `expected_time` and `time_given_reached` take the place of the steps."""

    expected_steps: Quantity
    expected_time: Quantity
    variance: Quantity | None
    standard_deviation: Quantity | None
    reach_probability: Quantity
    steps_given_reached: Quantity | None
    time_given_reached: Quantity | None
    absorption: Record
    trap: str | None
    starts: int
    transient_states: int
    per_state: Table
    within: Quantity
    beyond: Quantity
    quantiles: Record
    after: Record
    matrix: Record
    fundamental: Record
    expected_reward: Quantity | None
    expected_rewards: Record
    convention: Record
    standard_errors: Record
    sensitivity: Table
    sensitivity_of: str
    removal: Record
    best: str
    of: str
    optimum: Quantity
    strategy: Record
    energy: int | None
    complaining: Quantity
    complaining_at_most: Quantity
    guests_per_hour: Quantity | None
    shortest_path: int | None


class Check(Result):
    """Each of the results has a `name`, a `property`, and a `value` with its `error_bound` or an `error`."""

    states: int
    transitions: int
    results: Table


class Fit(Result):
    """Each table has the moves by source and target."""

    counts: Record
    probabilities: Record
    rates: Record
    intervals: Record
    mean_stay: Record
    exposure: Record
    standard_errors: Record
    log_likelihood: Quantity


class Trace(Result):
    """Each state's series has a figure for each of the times."""

    times: Table
    series: Record
    rewards: Record

    def to_numpy(self, values: Values = "float") -> Array:
        """A row for each time, and a column for each state."""
        return self.series.to_numpy(values)

    def to_pandas(self, values: Values = "float") -> "pd.DataFrame | pd.Series[Any]":
        """The same, with the times as its index."""
        table = self.series.to_pandas(values)
        are_steps = all(time.denominator == 1 and time < 2**53 for time in self.times)
        table.index = self.times.to_numpy().astype(int if are_steps else float)
        return table.rename_axis("time")


class Simulate(Result):
    """`agrees` is None if the estimate can tell nothing."""

    method: str
    walks: int
    steps: int
    seed: int
    mean: Quantity | None
    standard_error: Quantity | None
    expected_steps: Quantity
    expected_time: Quantity
    allowance: Quantity | None
    agrees: bool | None
    inconclusive_because: str | None
    false_alarm_rate: float


class Stationary(Result):
    """Each of the classes has a `period` and a `distribution`."""

    classes: Table
    return_times: Record
    transient_states: int
    long_run: Record
    share_in: Quantity
    share_out: Quantity
    long_run_reward: Quantity | None
    long_run_rewards: Record
    passage_times: Record


class Sweep(Result):
    """Each of the points has its `parameters` and its answer, or is a length of the corridor."""

    points: Table
    summary: Table
    inlets: str
    rule: str
    seed: int
    agrees: bool
    false_alarm_rate: float


class Formula(Result):
    """Each term is its `coefficient` times `base` to the n, times n to its `power`."""

    formula: str
    terms: Table
    proof: list[str]
    inlets: str
    rule: str


class Convert(Result):
    """Without an output it prints as the converted text."""

    format: str
    states: int
    rows: int
    columns: int

    @property
    def contents(self) -> bytes | None:
        """What a file would hold, if none was written."""
        return self._found.kept

    def __str__(self) -> str:
        text = self.contents and self.contents.decode(errors="replace").removesuffix("\n")
        return text or super().__str__()


class Rides(Result):
    """There is a record for each maze of the park."""

    rides: Table
    rule: str


class Hedges(Result):
    """There is a record for each single change."""

    changes: Table
    expected_steps: Quantity
    rule: str


class Design(_Stay):
    """The `drawing` can be given to any function as a model."""

    drawing: str
    expected_steps: Quantity
    other_rule_estimated_seconds: Quantity
    seed: int
    iterations: int


class Picture(Result):
    """A chart or a heat map."""

    expected_steps: Quantity
    trap: str | None
    reach_probability: Quantity
    steps_given_reached: Quantity
    time_given_reached: Quantity
    quantiles: Record

    @property
    def png(self) -> bytes | None:
        """The picture, unless it was written as SVG."""
        return self._found.kept or self._picture(".png")

    def _repr_png_(self) -> bytes | None:
        return self.png


class Game(Result):
    """The winner is "first", who prints as A, or "second"."""

    winner: str
    winning_moves: Table
    grundy: int | None
    grundy_numbers: Table | None
    period: Record
    period_of: str
    table: Table
    tables: Table
