"""The functions for any chain or maze."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, Unpack

from . import results
from ._call import KEPT_TABLE, Request
from ._settings import ByState, Model, ModelOptions, Number, Path, States, TableOptions, Time


def solve(
    model: Model | None = None,
    *,
    exact: bool = False,
    method: Literal["elimination", "inverse"] | None = None,
    all_states: bool = False,
    variance: bool = False,
    sensitivity: bool = False,
    matrix: bool = False,
    fundamental: Path | bool | None = None,
    output: Path | None = None,
    energy: int | None = None,
    within: Time | None = None,
    quantiles: Number | Iterable[Number] | None = None,
    after: Time | None = None,
    reward: ByState | Sequence[ByState] | None = None,
    horizon: Time | None = None,
    discount: Number | Mapping[str, Number] | None = None,
    count: Literal["start", "end", "half", "life-table"] | None = None,
    **options: Unpack[ModelOptions],
) -> results.Solve:
    """How long a walk takes, how likely it is to arrive, and where it ends.

    >>> solve([[0.75, 0.25], [0, 1]], exact=True).expected_steps
    4

    Args:
        model: A path, an array, a sparse matrix, a frame or a `Corridor`.
        exact: Answer in exact fractions.
        method: How to solve in floating point.
        all_states: Also each state's figures, as `per_state`.
        variance: Show the variance in the text too.
        sensitivity: Also rank the transitions by how much each changes the answer.
        matrix: Also the transition matrix, for up to 250 states.
        fundamental: True for the inverse of I - P, or a CSV file to write it to.
        output: Write the table of all states to this CSV file.
        energy: A guest's steady energy, from 32 to 128.
        within: Also the chance of arriving within these steps, or in a maze a time like "10min".
        quantiles: Also the steps by which these shares of all walks have arrived.
        after: Also the chance of being in each state after these steps.
        reward: Also the expected reward: the model's by name, a file, or values by state.
            Of a list of those, the columns with one heading add up.
        horizon: Count the reward over only so many steps, or so much time.
        discount: Discount it by this much a step or a unit of time, or each reward by its own.
        count: When in each step it counts.
        **options: `start`, `to`, `normalize`, `rates` and the rest, as in `help(hedgewalk)`.
    """
    request = Request("Solve", options, ModelOptions).model(model).rewards(reward)
    request.set(exact=exact, method=method, all_states=all_states, variance=variance)
    request.set(sensitivity=sensitivity, matrix=matrix, output=output, energy=energy)
    request.set(within=within, quantiles=quantiles, after=after)
    request.set(horizon=horizon, discount=discount, count=count)
    if fundamental is True:
        request.keep("fundamental", KEPT_TABLE)
    elif fundamental:
        request.set(fundamental=fundamental)
    return request.run(results.Solve)


def fit(
    observations: Model, *, exact: bool = False, **options: Unpack[TableOptions]
) -> results.Fit:
    """The chain that observations suggest: counts, chances and standard errors.

    Args:
        observations: A log with the columns id, time and state, or walks, or counts of moves.
        exact: Give the chances as exact fractions.
        **options: `columns`, `where`, `records` and the rest, as in `help(hedgewalk)`.
    """
    request = Request("Fit", options, TableOptions).model(observations)
    return request.set(exact=exact).run(results.Fit)


def trace(
    model: Model | None = None,
    *,
    until: Time,
    every: Time | None = None,
    each_start: bool = False,
    exact: bool = False,
    output: Path | None = None,
    **options: Unpack[ModelOptions],
) -> results.Trace:
    """A table over time: where a cohort is, or each start's chance of having arrived.

    Args:
        model: A path, an array, a sparse matrix, a frame or a `Corridor`.
        until: The last time.
        every: The time from one row to the next.
        each_start: Give each start's chance of having reached the target.
        exact: Answer in exact fractions.
        output: Write the table as .csv, or its chart as .png or .svg.
        **options: As in `help(hedgewalk)`.
    """
    request = Request("Trace", options, ModelOptions).model(model)
    request.set(until=until, every=every, each_start=each_start, exact=exact, output=output)
    return request.run(results.Trace)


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
        walks: The number of walks; for splitting, the walkers in each stage.
        seed: The seed of the random numbers.
        method: How to sample.
        **options: As in `help(hedgewalk)`.
    """
    request = Request("Simulate", options, ModelOptions).model(model)
    request.set(walks=walks, seed=seed, method=None if method == "auto" else method)
    return request.run(results.Simulate)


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
        exact: Answer in exact fractions.
        in_: Also the share of time in these states, and outside them.
        reward: Also the mean reward: the model's by name, a file, or values by state.
            Of a list of those, the columns with one heading add up.
        passage_times: Also the mean time from every state to every other.
        output: Write those to this CSV file.
        **options: As in `help(hedgewalk)`.
    """
    request = Request("Stationary", options, ModelOptions).model(model)
    request.set(exact=exact, in_=in_, passage_times=passage_times, output=output)
    return request.rewards(reward).run(results.Stationary)


def convert(
    model: Model | None = None,
    output: Path | None = None,
    *,
    as_: str | None = None,
    mirror: bool = False,
    **options: Unpack[ModelOptions],
) -> results.Convert:
    """Write a chain or a maze in another format.

    Args:
        model: A path, an array, a sparse matrix, a frame or a `Corridor`.
        output: The file to write. Without one, the result holds its contents.
        as_: csv, matrix, edges, mtx, prism, drn, dot, maze, td6 or td7, if not by the extension.
        mirror: Flip a maze or a corridor left to right.
        **options: As in `help(hedgewalk)`.
    """
    request = Request("Convert", options, ModelOptions).model(model)
    return request.set(output=output, as_=as_, mirror=mirror).run(results.Convert)
