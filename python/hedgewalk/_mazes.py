"""The functions for corridors, mazes and parks."""

from collections.abc import Iterable
from typing import Unpack

from . import results
from ._call import Request
from ._flags import with_keywords
from ._settings import File, Model, ModelOptions, Options, Path, Rule, Time


@with_keywords("Formula")
def formula(
    *,
    inlets: str | Iterable[str] | None = None,
    rule: Rule | None = None,
    **options: Unpack[Options],
) -> results.Formula:
    """A corridor's expected steps as a closed form in n, with its proof."""
    return Request("Formula", locals()).run(results.Formula)


@with_keywords("Rides")
def rides(park: File, *, rule: Rule | None = None, **options: Unpack[Options]) -> results.Rides:
    """Every maze of a saved park, with its size, its stay and its complaints.

    Args:
        park: A .park, .sv6, .sc6, .sea, .sv4 or .sc4 file.
    """
    request = Request("Rides", locals())
    return request.set(file=request.file(park, "the park")).run(results.Rides)


@with_keywords("Hedges")
def hedges(
    maze: Model | None = None, *, output: Path | None = None, **options: Unpack[ModelOptions]
) -> results.Hedges:
    """Which hedge to move: the expected steps after each single change to a maze.

    Args:
        maze: A drawing, a design, a saved park or a `Corridor`.
    """
    return Request("Hedges", locals()).model(maze).run(results.Hedges)


@with_keywords("Design")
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
    """Search for the slowest maze that guests can still finish, on a plot of tiles."""
    request = Request("Design", locals(), start=None)
    if start is not None:
        request.settings["start"] = request.file(start)
    return request.run(results.Design)
