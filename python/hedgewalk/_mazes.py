"""The functions for corridors, mazes and parks."""

from collections.abc import Iterable
from typing import Literal, Unpack

from . import results
from ._call import Request
from ._settings import File, Model, ModelOptions, Options, Path, Rule, Time, is_many


def sweep(
    *,
    min: int | None = None,
    max: int | None = None,
    inlets: str | Iterable[str] | None = None,
    rule: Rule | None = None,
    exact: bool = False,
    no_simulation: bool = False,
    unit: Literal["steps", "time", "game-time"] | None = None,
    out: Path | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> results.Sweep:
    """A corridor's expected steps and time against its length, with a Monte Carlo check.

    Args:
        min: The shortest corridor, by default 1.
        max: The longest, by default 59 more.
        inlets: A list of left, right, both and none.
        rule: How guests choose their way.
        exact: Answer in exact fractions.
        no_simulation: Only solve.
        unit: What the chart's axis measures.
        out: The folder for the table and the charts. Without one, nothing is written.
        seed: The seed of the random numbers.
    """
    request = Request("Sweep", options).set(min=min, max=max, inlets=inlets, rule=rule)
    request.set(exact=exact, no_simulation=no_simulation, unit=unit, out=out, seed=seed)
    return request.run(results.Sweep)


def formula(
    *,
    inlets: str | Iterable[str] | None = None,
    rule: Rule | None = None,
    **options: Unpack[Options],
) -> results.Formula:
    """A corridor's expected steps as a closed form in n, with its proof.

    Args:
        inlets: A list of left, right, both and none.
        rule: How guests choose their way.
    """
    return Request("Formula", options).set(inlets=inlets, rule=rule).run(results.Formula)


def rides(park: File, *, rule: Rule | None = None, **options: Unpack[Options]) -> results.Rides:
    """Every maze of a saved park, with its size, its stay and its complaints.

    Args:
        park: A .park, .sv6, .sc6, .sea, .sv4 or .sc4 file.
        rule: How guests choose their way, by default as in the game that saved the park.
    """
    request = Request("Rides", options)
    return request.set(file=request.file(park, "the park"), rule=rule).run(results.Rides)


def hedges(
    maze: Model | None = None, *, output: Path | None = None, **options: Unpack[ModelOptions]
) -> results.Hedges:
    """Which hedge to move: the expected steps after each single change to a maze.

    Args:
        maze: A drawing, a design, a saved park or a `Corridor`.
        output: Mark the changes that matter most on the plan, as .png or .svg.
        **options: As in `help(hedgewalk)`.
    """
    request = Request("Hedges", options, ModelOptions).model(maze)
    return request.set(output=output).run(results.Hedges)


def design(
    *,
    tiles: str | tuple[int, int] | None = None,
    start: File | None = None,
    ride: str | int | None = None,
    aim: Time | None = None,
    seconds: float | None = None,
    iterations: int | None = None,
    seed: int = 0,
    rule: Rule | None = None,
    output: Path | Iterable[Path] = (),
    **options: Unpack[Options],
) -> results.Design:
    """Search for the slowest maze that guests can still finish, on a plot of tiles.

    Args:
        tiles: The plot's rows and columns of tiles.
        start: A maze to begin from instead.
        ride: Which maze, if `start` is a saved park.
        aim: A mean stay to seek instead of the longest, such as "3min".
        seconds: Search for this long, by default 10.
        iterations: Try this many changes instead. The seed then decides the maze.
        seed: The seed of the random numbers.
        rule: How guests choose their way.
        output: Write the maze to each of these, as a design, a drawing or a heat map.
    """
    request = Request("Design", options).set(tiles=tiles, ride=ride, aim=aim, seconds=seconds)
    request.set(iterations=iterations, seed=seed, rule=rule)
    request.set(output=output if is_many(output) or output is None else [output])
    if start is not None:
        request.settings["start"] = request.file(start)
    return request.run(results.Design)
