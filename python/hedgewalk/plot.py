"""Pictures. Each shows in a notebook, and goes to a file only if an output is named."""

from typing import Literal, Unpack

from . import results
from ._call import KEPT_PICTURE, Request
from ._settings import Model, ModelOptions, Path

__all__ = ["distribution", "heatmap"]


def distribution(
    model: Model | None = None,
    *,
    output: Path | None = None,
    csv: Path | None = None,
    walks: int | None = None,
    seed: int | None = None,
    **options: Unpack[ModelOptions],
) -> results.Picture:
    """The chance of having arrived by each step, and its density.

    Args:
        model: A path, an array, a sparse matrix, a frame or a `Corridor`.
        output: The picture to write, as .png or .svg.
        csv: Write the chart's data to this CSV file.
        walks: Lay a histogram of this many simulated walks over the density.
        seed: The seed of their random numbers.
        **options: As in `help(hedgewalk)`.
    """
    request = Request("Distribution", options, ModelOptions).keep("output", KEPT_PICTURE)
    request.model(model).set(output=output, csv=csv, walks=walks, seed=seed)
    return request.run(results.Picture)


def heatmap(
    maze: Model | None = None,
    *,
    output: Path | None = None,
    show: Literal["visits", "steps"] = "visits",
    **options: Unpack[ModelOptions],
) -> results.Picture:
    """A maze from above, each cell coloured by its expected visits or steps left.

    Args:
        maze: A drawing, a design, a saved park or a `Corridor`.
        output: The picture to write, as .png or .svg.
        show: What the colours show.
        **options: As in `help(hedgewalk)`.
    """
    request = Request("Heatmap", options, ModelOptions).keep("output", KEPT_PICTURE)
    return request.model(maze).set(output=output, show=show).run(results.Picture)
