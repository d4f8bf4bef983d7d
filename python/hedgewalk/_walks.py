"""The functions for any chain or maze."""

from collections.abc import Iterable, Sequence
from typing import Literal, Unpack

from . import results
from ._call import KEPT_TABLE, Request
from ._flags import with_keywords
from ._settings import (
    ByState,
    File,
    Model,
    ModelOptions,
    Number,
    Path,
    SolveOptions,
    States,
    TableOptions,
    Time,
)


@with_keywords("Solve")
def solve(
    model: Model | None = None,
    *,
    all_states: bool = False,
    matrix: bool = False,
    fundamental: Path | bool | None = None,
    output: Path | None = None,
    strategy: Path | None = None,
    **options: Unpack[SolveOptions],
) -> results.Solve:
    """How long a walk takes, how likely it is to arrive, and where it ends.

    >>> solve([[0.75, 0.25], [0, 1]], exact=True).expected_steps
    4

    Args:
        model: A path, an array, a sparse matrix, a frame or a `Corridor`.
        reward: It may also be values by state, or a list of such sources.
        fundamental: With True, the matrix is handed back instead of written.
    """
    request = Request(
        "Solve", locals(), fundamental=KEPT_TABLE if fundamental is True else fundamental or None
    )
    request.kept = KEPT_TABLE
    return request.model(model).run(results.Solve)


@with_keywords("Check")
def check(
    model: Model | None = None,
    properties: File | None = None,
    *,
    property: str | int | Iterable[str | int] | None = None,
    exact: bool = False,
    reward: ByState | Sequence[ByState] | None = None,
    **options: Unpack[ModelOptions],
) -> results.Check:
    """Answer properties in the PRISM language, each with its guaranteed bound.

    >>> check([[0.75, 0.25], [0, 1]], property='P=? [ F<=2 "1" ]', exact=True).results[0].value
    7/16

    Args:
        model: A model in the PRISM language, or any other.
        properties: A file of properties, or its text.
    """
    request = Request("Check", locals(), properties=None)
    return request.model(model).properties(properties).run(results.Check)


@with_keywords("Fit")
def fit(
    observations: Model, *, exact: bool = False, **options: Unpack[TableOptions]
) -> results.Fit:
    """The chain that observations suggest: counts, chances or rates, and standard errors.

    Args:
        observations: A log with the columns id, time and state, or walks, or counts of moves.
    """
    return Request("Fit", locals()).model(observations).run(results.Fit)


@with_keywords("Trace")
def trace(
    model: Model | None = None,
    *,
    until: Time,
    every: Time | None = None,
    each_start: bool = False,
    in_: States | None = None,
    reward: ByState | Sequence[ByState] | None = None,
    exact: bool = False,
    output: Path | None = None,
    **options: Unpack[ModelOptions],
) -> results.Trace:
    """A table over time: where a cohort is, or each start's chance of having arrived.

    Args:
        model: A path, an array, a sparse matrix, a frame or a `Corridor`.
    """
    return Request("Trace", locals()).model(model).run(results.Trace)


@with_keywords("Simulate")
def simulate(
    model: Model | None = None,
    *,
    walks: int | None = None,
    seed: int = 0,
    method: Literal["auto", "direct", "splitting"] = "auto",
    **options: Unpack[ModelOptions],
) -> results.Simulate:
    """A Monte Carlo estimate of the expected steps or time, held against the solver.

    Args:
        model: A path, an array, a sparse matrix, a frame or a `Corridor`.
    """
    request = Request("Simulate", locals(), method=None if method == "auto" else method)
    return request.model(model).run(results.Simulate)


@with_keywords("Stationary")
def stationary(
    model: Model | None = None,
    *,
    exact: bool = False,
    in_: States | None = None,
    reward: ByState | Sequence[ByState] | None = None,
    passage_times: bool = False,
    output: Path | None = None,
    **options: Unpack[ModelOptions],
) -> results.Stationary:
    """The long run: each closed class's period, distribution and mean return times.

    Args:
        model: A path, an array, a sparse matrix, a frame or a `Corridor`.
        reward: It may also be values by state, or a list of such sources.
    """
    return Request("Stationary", locals()).model(model).run(results.Stationary)


@with_keywords("Convert")
def convert(
    model: Model | None = None,
    output: Path | None = None,
    *,
    as_: str | None = None,
    mirror: bool = False,
    step: Number | None = None,
    **options: Unpack[ModelOptions],
) -> results.Convert:
    """Write a chain or a maze in another format.

    Args:
        model: A path, an array, a sparse matrix, a frame or a `Corridor`.
        output: Without one, the result holds the file's contents.
    """
    return Request("Convert", locals()).model(model).run(results.Convert)
