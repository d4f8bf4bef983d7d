"""`main.py SCRATCH [PART...]` measures hedgewalk beside its peers, and prints Markdown tables.

Each time is the best of a few runs. Ours is the whole process; a peer's is reading and solving,
without start-up.
"""

import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np
from scipy.sparse import csr_array

import logs
import models
import ordinary
import records
import rules
import solvers
import sweeps
import workloads
from measure import HEDGEWALK, HERE, SCRATCH, Run, best, cost, heading, ours, peer, row, run, saved


def compare(work: str, own: Run, name: str, other: Run) -> None:
    """One row of the main table. The two answers must agree."""
    quotient = Fraction(own.json["expected_steps"]) / Fraction(other.output)
    assert abs(quotient - 1) < 1e-6, f"{work}: {name} gives {other.output}"
    row(work, cost(own), name, cost(other), f"{other.seconds / own.seconds:.3g}×")


def sparse() -> None:
    files = {
        "Walk 1000": saved("walk-1000", lambda: workloads.walk(1000)),
        "Guest 500": saved("guest-500", lambda: workloads.guest(500)),
    }
    for work, file in files.items():
        own = ours("solve", file)
        for name in ["PARDISO", "SuperLU", "UMFPACK"]:
            compare(work, own, name, peer(name, file))


def dense() -> None:
    states = 4000
    weights = np.random.default_rng(1).random((states, states + 1))
    a = np.eye(states) - (weights / weights.sum(axis=1, keepdims=True))[:, :-1]

    def lapack() -> float:
        began = time.perf_counter()
        np.linalg.solve(a, np.ones(states))
        return time.perf_counter() - began

    theirs = min(lapack() for _ in range(7))
    command = ["cargo", "bench", "--quiet", "--bench", "dense"]
    for line in subprocess.check_output(command, cwd=HERE, text=True).splitlines():
        kind, own = line.split()[0], float(line.split()[1])
        work = f"Dense 4000, {kind}, solve only"
        row(work, f"{own:.3g} s", "LAPACK", f"{theirs:.3g} s", f"{theirs / own:.2f}×")


def exact() -> None:
    grids = {"walk 40": workloads.walk(40), "guest 20": workloads.guest(20)}
    for work, chain in grids.items():
        # Both sides mean thirds where the file has 0.333..., since rows are rescaled to sum to 1.
        file = saved(work.replace(" ", "-"), chain.copy)
        compare(f"Exact, {work}", ours("solve", file, "--exact"), "FLINT", peer("FLINT", file))
    file = saved("corridor-5000", lambda: workloads.corridor(5000)[0])
    twin = file.with_suffix(".drn")
    twin.write_text(workloads.as_drn(workloads.corridor(5000)[0]))
    storm = peer("Storm", twin)
    compare("Exact, corridor 5000", ours("solve", file, "--exact"), "Storm", storm)


def simulation() -> None:
    subprocess.run(["cc", "-O2", "-o", SCRATCH / "walk", HERE / "walk.c"], check=True)
    plain = best(lambda: run(SCRATCH / "walk"))
    own = ours("simulate", "--corridor", 20, "--walks", 500_000, "--method", "direct")
    rates = own.json["steps"] / own.seconds, int(plain.output) / plain.seconds
    shown = [f"{rate / 1e6:.0f} M steps/s" for rate in rates]
    row("Monte Carlo, corridor 20", shown[0], "a C loop", shown[1], f"{rates[0] / rates[1]:.1f}×")


def accuracy() -> None:
    n, shuffles = 200, 20
    truth = Fraction(81, 4) * Fraction(7, 5) ** n - Fraction(7 * n, 2) - Fraction(77, 4)
    right = dict.fromkeys(["hedgewalk", "PARDISO", "SuperLU", "UMFPACK", "LAPACK"], 0)
    for seed in range(shuffles):
        chain, start = workloads.corridor(n, seed)
        for name in right:
            if name == "hedgewalk":
                file = saved(f"shuffled-{seed}", chain.copy)
                own = run(HEDGEWALK, "solve", file, "--from", start + 1, "--json")
                answer = float(own.json["expected_steps"])
            else:
                try:
                    with warnings.catch_warnings(action="ignore"):
                        answer = solvers.FLOATING[name](solvers.system(chain))[start]
                except (ArithmeticError, RuntimeError, np.linalg.LinAlgError):
                    continue  # refusing is honest, but it is no right answer either
            right[name] += abs(answer / float(truth) - 1) < 1e-6
    heading(f"Corridor {n}, shuffled", *right)
    row(f"Right to 6 digits, of {shuffles}", *right.values())


def growth_row(work: str, small: Run, large: Run) -> None:
    row(work, cost(small), cost(large), f"{large.seconds / small.seconds:.1f}×")


def growth() -> None:
    heading("Work", "Cost", "With ten times the states", "Time grows by")
    families: list[tuple[str, Callable[[int], csr_array], list[int]]] = [
        ("walk", workloads.walk, [316, 1000]),
        ("guest", workloads.guest, [158, 500]),
    ]
    for name, make, sizes in families:
        small, large = (ours("solve", saved(f"{name}-{n}", partial(make, n))) for n in sizes)
        growth_row(f"{name.title()} {sizes[0]:,}", small, large)
    small, large = (ours("solve", "--corridor", n) for n in [1_000_000, 10_000_000])
    growth_row("Corridor 1,000,000", small, large)

    heading("Work", "Expected steps", "Cost")
    deep = saved("deep-500", lambda: workloads.with_deep_well(workloads.guest(500), 1000))
    for work, file in [
        ("Guest 500", SCRATCH / "guest-500.mtx"),
        ("The same with a deep well", deep),
    ]:
        own = ours("solve", file)
        row(work, own.json["expected_steps"], cost(own))


def main(wanted: list[str]) -> None:
    sys.set_int_max_str_digits(0)
    direct = [sparse, dense, exact, simulation]
    shaped = [ordinary.means, ordinary.within, ordinary.quantiles, ordinary.leaks, ordinary.sizes]
    shaped += [ordinary.deep, ordinary.changes]
    others = [
        accuracy,
        growth,
        *shaped,
        models.storm,
        rules.rules,
        rules.decisions,
        sweeps.sweeps,
        logs.logs,
        records.visits,
    ]
    parts = {part.__name__: part for part in [*direct, *others]}
    if unknown := set(wanted) - set(parts):
        sys.exit(f"There is no part {unknown.pop()}. The parts are {', '.join(parts)}.")
    chosen = [part for name, part in parts.items() if name in wanted or not wanted]
    if chosen[0] in direct:
        heading("Work", "hedgewalk", "Peer", "Peer's cost", "Speed ratio")
    for part in chosen:
        part()


if __name__ == "__main__":
    main(sys.argv[2:])
