"""The ordinary shapes, against SciPy and against hedgewalk's own time for an easier question."""

import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from statistics import geometric_mean
from subprocess import CalledProcessError

import numpy as np
import scipy.io
from scipy.sparse import csr_array, diags_array, eye_array, linalg
from threadpoolctl import threadpool_limits

import shapes
from measure import (
    HEDGEWALK,
    SCRATCH,
    Run,
    best,
    heading,
    ours,
    row,
    run,
    saved,
    timed,
    within_time,
)

METHODS = ["bicgstab", "gcrotmk", "lgmres", "cgs", "spsolve"]


def chain_file(family: str, states: int) -> Path:
    return saved(f"{family}-{states}", lambda: shapes.with_exit(shapes.FAMILIES[family](states)))


def maze_file(kind: str, side: int) -> Path:
    file = SCRATCH / f"{kind}-{side}.txt"
    file.write_text(shapes.maze(side, shapes.MAZES[kind]))
    return file


def read(file: Path) -> csr_array:
    weights = csr_array(scipy.io.mmread(file))
    return csr_array(diags_array(1 / weights.sum(axis=1)) @ weights)


def mean_by(method: str, file: Path) -> float:
    moves = read(file)[:-1, :-1]
    a, ones = csr_array(eye_array(moves.shape[0]) - moves), np.ones(moves.shape[0])
    if method == "spsolve":
        return float(linalg.spsolve(a.tocsc(), ones)[0])
    return float(getattr(linalg, method)(a, ones, rtol=1e-10)[0][0])


def by_stepping(file: Path, start: int, end: int, steps: int) -> float:
    chain = read(file)
    arrived = np.zeros(chain.shape[0])
    arrived[end] = 1
    for _ in range(steps):
        arrived = chain @ arrived
    return float(arrived[start])


def agrees(own: str, other: Run) -> bool:
    return abs(float(other.output) - float(own)) <= 1e-6 * float(own)


def pair(own: Run, other: Run) -> str:
    return f"{other.seconds / own.seconds:.2f}× ({own.seconds:.2g} s)"


def fastest(file: Path, own: Run) -> tuple[Run, str] | None:
    """SciPy's quickest method that is right, if one is within ten times our time."""
    found: tuple[Run, str] | None = None
    for method in METHODS:
        work = partial(mean_by, method, file)
        first = within_time(found[0].seconds + 0.05 if found else 10 * own.seconds, work)
        if first and agrees(own.json["expected_steps"], first):
            entry = (best(partial(timed, work)) if first.seconds < 5 else first, method)
            found = min(found or entry, entry)
    return found


# Threads in the BLAS only slow SciPy's iterations down.
@threadpool_limits.wrap(limits=1)  # type: ignore[untyped-decorator]
def means() -> None:
    sizes, ratios = [10_000, 100_000, 1_000_000], []
    heading("The mean", *(f"{states:,} states" for states in sizes))
    for family in shapes.FAMILIES:
        cells = []
        for file in (chain_file(family, states) for states in sizes):
            began = time.perf_counter()
            try:
                own = ours("solve", file, "--normalize")
            except CalledProcessError:
                cells.append(f"refused ({time.perf_counter() - began:.2g} s)")
                continue
            if found := fastest(file, own):
                ratios.append(found[0].seconds / own.seconds)
                cells.append(f"{pair(own, found[0])}, {found[1]}")
            else:
                cells.append(f"over 10× ({own.seconds:.2g} s)")
        row(family, *cells)
    print(f"\nThe geometric mean of the {len(ratios)} ratios is {geometric_mean(ratios):.2f}.")


def within() -> None:
    """Each cell has `check`, which finds only the chance, and then `solve`, with the mean too."""
    times = [500, 3000]
    heading("Work", *(f"Within {steps:,} steps" for steps in times), "Worst bound")

    def compare(work: str, arguments: list[object], peer: Callable[[int], float]) -> None:
        cells, bound = [], 0.0
        (target,) = run(HEDGEWALK, "solve", *arguments, "--json").json["absorption"]
        for steps in times:
            own = ours("solve", *arguments, "--within", steps)
            other = best(partial(timed, partial(peer, steps)))
            assert agrees(own.json["within"], other), f"{work}: SciPy gives {other.output}"
            alone = ours("check", *arguments, "-p", f'P=? [ F<={steps} "{target}" ]')
            assert agrees(alone.json["results"][0]["value"], other)
            cells.append(f"{pair(alone, other)}; {other.seconds / own.seconds:.2f}×")
            bound = max(bound, own.json["error_bounds"]["within"])
        row(work, *cells, f"{bound:.0e}")

    for family in shapes.FAMILIES:
        file = chain_file(family, 100_000)
        compare(f"{family}, 100,000", [file, "--normalize"], partial(by_stepping, file, 0, -1))
    for kind in ["Looped", "Open"]:
        file = SCRATCH / f"{kind}.mtx"
        run(HEDGEWALK, "convert", maze_file(kind, 100), "-o", file)
        end = int(read(file).diagonal().argmax())
        compare(f"{kind} maze, 100 × 100", [file], partial(by_stepping, file, 0, end))


def quantiles() -> None:
    sides = [120, 250, 500]
    heading("Median and 99% point, beside the mean", *(f"{side} × {side}" for side in sides))
    for kind in shapes.MAZES:
        cells = []
        for file in (maze_file(kind, side) for side in sides):
            mean, own = ours("solve", file), ours("solve", file, "--quantiles", "0.5,0.99")
            cells.append(f"{own.seconds / mean.seconds:.0f} times ({own.seconds:.2g} s)")
        row(f"{kind} maze", *cells)


def leaks() -> None:
    shares = [1e-2, 1e-4, 1e-12]
    heading("Ten clusters of 10,000 states", *(f"Leak {leak:g}" for leak in shares))
    chains = {leak: shapes.with_exit(shapes.clusters(100_000, leak=leak)) for leak in shares}
    files = [saved(f"leak-{leak}", chain.copy) for leak, chain in chains.items()]
    row("The mean", *(f"{ours('solve', file, '--normalize').seconds:.2g} s" for file in files))


def deep() -> None:
    """Each deep chain beside an easy one of its shape."""
    heading("Work", "Time", "Beside", "Times as long")

    def beside(work: str, own: Run, name: str, other: Run) -> None:
        times = f"{own.seconds / other.seconds:.1f}"
        row(work, f"{own.seconds:.2g} s", f"{name}, {other.seconds:.2g} s", times)

    for family in ["Scattered", "Power law", "3-D grid"]:
        shape = shapes.FAMILIES[family](100_000)
        easy, rare = (
            ours("solve", saved(f"{family}-{w}", partial(shapes.leaking, shape, w)), "--normalize")
            for w in [1e-2, 1e-25]
        )
        beside(f"{family}, 100,000 states, one exit of 1e-25", rare, "An exit of 1e-2", easy)
        shape = shapes.FAMILIES[family](20_000)
        files = [saved(f"{family}-over-{n}", partial(shapes.stiff, shape, n)) for n in [0, 6]]
        equal, stiff = (ours("stationary", file, "--rates", "--in", 1) for file in files)
        beside(f"{family}, 20,000 states, long run over six decades", stiff, "Equal rates", equal)
    for name, slow in [("star", shapes.star(20_000)), ("ring", shapes.ring(1000))]:
        solve = ["solve", saved(name, slow.copy), "--normalize"]
        beside(
            f"The median of a {name}", ours(*solve, "--quantiles", 0.5), "Its mean", ours(*solve)
        )


def changes() -> None:
    heading("Single changes, beside one solve", "100 × 100", "200 × 200")
    for kind in shapes.MAZES:
        cells = []
        for file in (maze_file(kind, side) for side in [100, 200]):
            mean, own = ours("solve", file), ours("hedges", file)
            cells.append(f"{own.seconds / mean.seconds:.0f} times ({own.seconds:.2g} s)")
        row(f"{kind} maze", *cells)


def sizes() -> None:
    """A cliff shows as a step on which the time falls, or grows far faster than the size."""
    heading("From 1,000 to 256,000 states", "Least growth for a doubling", "Most")
    for family, flags in product(shapes.FAMILIES, [[], ["--all-states"]]):
        files = [chain_file(family, 1000 << doublings) for doublings in range(9)]
        times = [ours("solve", file, "--normalize", *flags).seconds for file in files]
        growth = [large / small for small, large in pairwise(times)]
        row(" ".join([family, *flags]), f"{min(growth):.1f}×", f"{max(growth):.1f}×")
