"""One question for many values of the parameters."""

from collections.abc import Iterable
from typing import Literal, Unpack

from . import results
from ._call import Request
from ._flags import with_keywords
from ._settings import ByName, File, Model, Path, SolveOptions, States


@with_keywords("Sweep")
def sweep(
    model: Model | None = None,
    properties: File | None = None,
    *,
    scenarios: ByName | None = None,
    tornado: bool = False,
    draws: int | None = None,
    ratio: str | None = None,
    in_: States | None = None,
    property: str | int | Iterable[str | int] | None = None,
    out: Path | None = None,
    seed: int = 0,
    min: int | None = None,
    max: int | None = None,
    no_simulation: bool = False,
    unit: Literal["steps", "time", "game-time"] | None = None,
    **options: Unpack[SolveOptions],
) -> results.Sweep:
    """Answer one question for many values of the parameters, or for many lengths of the corridor.

    >>> found = sweep([["a", "a", "1-p"], ["a", "b", "p"]], set={"p": [0.5, 0.1]}, exact=True)
    >>> [point.expected_steps for point in found.points]
    [2, 10]

    Args:
        model: A table with formulas, or a model in the PRISM language.
        properties: A file of properties, or its text.
        scenarios: It may also be a frame, or a dictionary of each scenario's values.
    """
    request = Request("Sweep", locals(), properties=None)
    return request.model(model).properties(properties).run(results.Sweep)
