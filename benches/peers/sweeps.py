"""Sweeps: random draws against vectorised NumPy, and a range against separate runs.

The cohort has the shape and the figures of the Sick-Sicker model (Alarid-Escudero and others, 2023).
"""

import numpy as np

from measure import HEDGEWALK, SCRATCH, best, cost, heading, ours, row, run, timed

DRAWS, YEARS = 10_000, 75
FILES = {
    "model.csv": """from,to,probability
H,H,C
H,S1,(1 - die) * (1 - exp(-fall))
H,D,die
S1,H,(1 - die_sick) * (1 - exp(-recover))
S1,S1,C
S1,S2,(1 - die_sick) * (1 - exp(-worsen * effect))
S1,D,die_sick
S2,S2,C
S2,D,1 - exp(-sicker * 0.002)""",
    "parameters.csv": """name;value;distribution
fall;0.15;gamma(30, 1/200)
recover;0.5;gamma(60, 1/120)
worsen;0.105;gamma(84, 1/800)
sick;3;lognormal(ln(3), 0.01)
sicker;10;lognormal(ln(10), 0.02)
ward;15000;gamma(225, 200/3)
comfort;0.5;beta(230, 230)
die;1 - exp(-0.002);
die_sick;1 - exp(-sick * 0.002);""",
    "rewards.csv": "state,cost,qaly\nH,2000,1\nS1,4000+price,utility\nS2,ward+price,comfort",
    "scenarios.csv": """scenario,effect,price,utility
usual,1,0,0.75
A,1,12000,0.95
B,0.6,13000,0.75
AB,0.6,25000,0.95""",
    "grid.pm": """dtmc const double p; const n = 316;
module walk x : [0..n]; y : [0..n];
[] x<n & y<n -> p : (x'=x+1) + p : (y'=y+1) + 0.5-p : (x'=max(x-1, 0)) + 0.5-p : (y'=max(y-1, 0));
endmodule""",
}


def by_numpy() -> float:
    """Writes each draw's results, finds their summary, and gives the first mean cost."""
    draw = np.random.default_rng(0)
    fall, recover, worsen, ward = draw.gamma(
        [30, 60, 84, 225], [1 / 200, 1 / 120, 1 / 800, 200 / 3], (DRAWS, 4)
    ).T
    sick, sicker = draw.lognormal(np.log([3, 10]), [0.01, 0.02], (DRAWS, 2)).T
    comfort, one = draw.beta(230, 230, DRAWS), np.ones(DRAWS)
    lives = np.exp(-0.002 * np.stack([one, sick, sicker], axis=1))
    totals = []
    for line in FILES["scenarios.csv"].splitlines()[1:]:
        effect, price, utility = map(float, line.split(",")[1:])
        p = np.zeros((DRAWS, 3, 3))
        p[:, 0, 1], p[:, 1, 0], p[:, 1, 2] = -np.expm1([-fall, -recover, -worsen * effect])
        p[:, range(3), range(3)] = 1 - p.sum(axis=2)
        p *= lives[:, :, None]
        now, years = np.tile([1.0, 0, 0], (DRAWS, 1)), np.zeros((DRAWS, 3))
        for year in range(YEARS):
            years += now / 1.03**year
            now = np.einsum("di,dij->dj", now, p)
        costs = [2000 * one, (4000 + price) * one, ward + price]
        totals += [(years.T * own).sum(axis=0) for own in (costs, [one, utility * one, comfort])]
    drawn = [fall, recover, worsen, ward, sick, sicker, comfort]
    np.savetxt(SCRATCH / "numpy.csv", np.transpose(drawn + totals), delimiter=",")
    np.std(totals, axis=1), np.quantile(totals, [0.025, 0.975], axis=1)
    return float(totals[0].mean())


def sweeps() -> None:
    for name, text in FILES.items():
        (SCRATCH / name).write_text(text)
    heading("Work", "hedgewalk", "Peer", "Peer's time", "Speed ratio")
    study: list[object] = ["sweep", SCRATCH / "model.csv", "--out", SCRATCH, "--draws", DRAWS]
    for flag in ["parameters", "scenarios"]:
        study += [f"--{flag}", SCRATCH / f"{flag}.csv"]
    study += ["--reward", SCRATCH / "rewards.csv", "--horizon", YEARS, "--discount", "3%"]
    own, other = best(lambda: run(HEDGEWALK, *study)), best(lambda: timed(by_numpy))
    mean = run(HEDGEWALK, *study, "--json").json["summary"][0]["mean"]["expected_rewards"]["cost"]
    assert abs(float(mean) / float(other.output) - 1) < 0.01
    ratio = f"{other.seconds / own.seconds:.2f}×"
    row("10,000 draws of four strategies", cost(own), "NumPy", f"{other.seconds:.2g} s", ratio)

    grid = [SCRATCH / "grid.pm", "--to", "x=n|y=n", "--set"]
    own = ours("sweep", *grid, "p=0.21:0.01:0.3", "--out", SCRATCH)
    apart = sum(ours("solve", *grid, f"p=0.{p}").seconds for p in range(21, 31))
    ratio = f"{apart / own.seconds:.2f}×"
    row("Ten points of 100,000 states", cost(own), "Ten runs", f"{apart:.2g} s", ratio)
