"""Pictures. Each shows in a notebook, and goes to a file only if an output is named."""

from typing import Literal, Unpack

from . import results
from ._call import KEPT_PICTURE, Request
from ._flags import with_keywords
from ._settings import Model, ModelOptions, Path

__all__ = ["distribution", "heatmap"]


@with_keywords("Distribution")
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
    """
    request = Request("Distribution", locals()).keep("output", KEPT_PICTURE)
    return request.model(model).run(results.Picture)


@with_keywords("Heatmap")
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
    """
    request = Request("Heatmap", locals()).keep("output", KEPT_PICTURE)
    return request.model(maze).run(results.Picture)
