"""Rates from visits, against SciPy's matrix exponential with BFGS.

The variable VISITS names the heart transplant data of the msm package, as CSV.
"""

import os

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import expm
from scipy.optimize import minimize

from measure import SCRATCH, best, cost, heading, ours, row, timed

JUMPS = [(1, 2), (1, 4), (2, 1), (2, 3), (2, 4), (3, 2), (3, 4)]
DEAD = 4


def by_scipy(file: str) -> float:
    """The greatest logarithm of the likelihood."""
    log = pd.read_csv(file)
    later = log.groupby("PTNUM").shift(-1).dropna(subset="state")
    earlier = log.loc[later.index]
    lengths, places = np.unique(later.years - earlier.years, return_inverse=True)
    sources, targets = (own.state.to_numpy(int) - 1 for own in (earlier, later))

    def loss(logs: NDArray[np.float64]) -> float:
        rates = np.zeros((DEAD, DEAD))
        rates[tuple(np.transpose(JUMPS) - 1)] = np.exp(logs)
        chances = expm((rates - np.diag(rates.sum(axis=1))) * lengths[:, None, None])
        chances[:, :, -1] = chances @ rates[:, -1]
        return float(-np.log(chances[places, sources, targets]).sum())

    return float(-minimize(loss, np.log(np.full(len(JUMPS), 0.2)), method="BFGS").fun)


def many_visits(subjects: int, each: int, states: int) -> pd.DataFrame:
    """A walk along a row of states, which is looked at after exponential times."""
    draw = np.random.default_rng(1)
    lengths = draw.exponential(1, (subjects, each))
    seen = np.zeros((subjects, each), int)
    now = draw.integers(states, size=subjects)
    for visit in range(each):
        jumps = draw.poisson(0.6 * lengths[:, visit])
        for jump in range(jumps.max()):
            now = np.clip(now + draw.choice([-1, 1], subjects) * (jump < jumps), 0, states - 1)
        seen[:, visit] = now
    ids = np.repeat(np.arange(subjects), each)
    return pd.DataFrame({"id": ids, "time": lengths.cumsum(axis=1).ravel(), "state": seen.ravel()})


def visits() -> None:
    heading("Work", "hedgewalk", "SciPy", "Speed ratio")
    if file := os.environ.get("VISITS"):
        allowed = SCRATCH / "jumps.csv"
        pd.DataFrame(JUMPS, columns=["from", "to"]).to_csv(allowed, index=False)
        flags = ["--columns", "id=PTNUM,time=years,state=state", "--exact-entry", DEAD]
        own = ours("fit", file, "--records", "visits", "--allow", allowed, *flags)
        other = best(lambda: timed(lambda: by_scipy(file)))
        assert abs(float(other.output) - float(own.json["log_likelihood"])) < 1e-3
        ratio = f"{other.seconds / own.seconds:.0f}×"
        row("The transplant data", cost(own), f"{other.seconds:.2g} s", ratio)
    many_visits(100_000, 10, 10).to_csv(SCRATCH / "visits.csv", index=False)
    own = ours("fit", SCRATCH / "visits.csv", "--records", "visits")
    assert abs(float(own.json["rates"]["4"]["5"]) / 0.3 - 1) < 0.05
    row("1,000,000 visits among ten states", cost(own), "", "")
