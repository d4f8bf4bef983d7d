"""How long until a random walk gets out? Hitting times of Markov chains and mazes.

>>> import hedgewalk
>>> result = hedgewalk.solve(hedgewalk.Corridor(200), quantiles=0.5)
>>> print(f"{result.expected_steps:.4g} {result.quantiles[0.5]:.4g}")
3.404e+30 2.36e+30

Each command is a function, each flag a keyword, and each key of its JSON an attribute of the result.
Every figure is a `Quantity`, with a guaranteed error bound.

A model is a path, a NumPy array, a SciPy sparse matrix, a pandas frame, a `Corridor`, or a chain from
`explore`. The rows of an array are numbered from 0. A frame holds a labelled matrix, a list of edges
or a log.

Each function's help lists its keywords. A keyword takes numbers and lists where its flag takes text,
a maze's cell as (row, column), and pairs as a dictionary, as in columns={"from": "old", "to": "new"}.
`start` and `starts` also take a weight for each state, and `parameters` a dictionary or a frame.

Every function takes `digits`, for the significant digits that its result prints, and `threads`.
"""

from . import _native, game, plot, results
from ._errors import InputError, InputNote, InputWarning
from ._explore import Chain, explore
from ._mazes import design, formula, hedges, rides
from ._quantity import Quantity
from ._settings import Corridor
from ._sweep import sweep
from ._tables import Record, Table
from ._walks import check, convert, fit, simulate, solve, stationary, trace
from .results import Result

for _public in (Chain, Corridor, InputError, InputNote, InputWarning, Quantity, Record, Table):
    _public.__module__ = __name__

__version__ = _native.VERSION
__all__ = [
    "Chain",
    "Corridor",
    "InputError",
    "InputNote",
    "InputWarning",
    "Quantity",
    "Record",
    "Result",
    "Table",
    "check",
    "convert",
    "design",
    "explore",
    "fit",
    "formula",
    "game",
    "hedges",
    "plot",
    "results",
    "rides",
    "simulate",
    "solve",
    "stationary",
    "sweep",
    "trace",
]
