"""How long until a random walk gets out? Hitting times of Markov chains and mazes.

>>> import hedgewalk
>>> result = hedgewalk.solve(hedgewalk.Corridor(200), quantiles=0.5)
>>> print(f"{result.expected_steps:.4g} {result.quantiles[0.5]:.4g}")
3.404e+30 2.36e+30

Each command is a function, each flag a keyword, and each key of its JSON an attribute of the result.
Every figure is a `Quantity`, with a guaranteed error bound.

A model is a path, a NumPy array, a SciPy sparse matrix, a pandas frame or a `Corridor`. The rows of
an array are numbered from 0. A frame holds a labelled matrix, a list of edges or a log. These
keywords go with any model:

start          Start here, or in one of these with equal chance: states, labels or (row, column).
               A vector of chances gives each state's weight.
to             The target. By default it is the exit, or else every closed class.
avoid          The walk has failed once it is in one of these.
starts         In place of `start`, a weight for each state.
normalize      The entries are counts or weights.
transpose      The columns sum to 1, not the rows.
substochastic  What a row lacks of 1 leads to a state named "exit".
undirected     Each edge runs both ways.
rates          The entries are rates, in continuous time.
observed       The model holds observations: a log, walks or counts.
columns        Each column's role, as in {"from": "old", "to": "new", "count": "n"}.
where          Keep only the lines with these values, as in {"arm": "new"}.
records        What a log's lines are: "steps" or "order".
dates          The format of a log's dates, such as "%m/%d/%Y".
missing        The words that say that nothing was observed.
drop           Remove these states, and rescale each row.
format         The format or layout, where the content does not tell, such as "edges".
sheet, ride    A workbook's sheet, or the maze of a saved park.
wall           The character that is hedge in a drawing.
cell_width     The characters that each cell of a drawing is wide.
rule           How guests choose their way: "rct2", "openrct2" or "uniform".
corridor       With `inlets`, the same as a `Corridor`.

Every function takes `digits`, for the significant digits that its result prints, and `threads`.
"""

from . import _native, game, plot, results
from ._errors import InputError, InputNote, InputWarning
from ._mazes import design, formula, hedges, rides, sweep
from ._quantity import Quantity
from ._settings import Corridor
from ._tables import Record, Table
from ._walks import convert, fit, simulate, solve, stationary, trace
from .results import Result

for _public in (Corridor, InputError, InputNote, InputWarning, Quantity, Record, Table):
    _public.__module__ = __name__

__version__ = _native.VERSION
__all__ = [
    "Corridor",
    "InputError",
    "InputNote",
    "InputWarning",
    "Quantity",
    "Record",
    "Result",
    "Table",
    "convert",
    "design",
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
