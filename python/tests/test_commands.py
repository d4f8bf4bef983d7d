"""Each function, held against the command line and the manual."""

import doctest
import inspect
import json
import re
import subprocess
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import get_args

import pytest

import hedgewalk
from hedgewalk import Corridor, InputError, game, plot

LOANS, GARDEN, LOG = (f"examples/{name}" for name in ["loans.csv", "garden.txt", "customers.csv"])
PARK = Path(__file__).parents[2] / "web/tests/mazes.park"
CALLS = {
    f"solve {LOANS} --from Current --to Paid,Default --within 9 --quantiles 0.5,0.9 --after 2": (
        lambda: hedgewalk.solve(
            LOANS, start="Current", to=["Paid", "Default"], within=9, quantiles=(0.5, 0.9), after=2
        )
    ),
    f"solve {GARDEN} --from 2,2 --within 90s --energy 64 --digits 4": lambda: hedgewalk.solve(
        GARDEN, start=(2, 2), within=timedelta(seconds=90), energy=64, digits=4
    ),
    f"solve {LOG} --observed --sensitivity --matrix": lambda: hedgewalk.solve(
        LOG, observed=True, sensitivity=True, matrix=True
    ),
    "check examples/plant.sm examples/plant.props --set T=10 -p cost -p 1": lambda: hedgewalk.check(
        "examples/plant.sm", "examples/plant.props", set={"T": 10}, property=("cost", 1)
    ),
    "trace examples/plant.sm --in down --until 2 --const repair_time=1/3": lambda: hedgewalk.trace(
        "examples/plant.sm", in_="down", until=2, const="repair_time=1/3"
    ),
    f"fit {LOG} --exact": lambda: hedgewalk.fit(LOG, exact=True),
    f"trace {LOANS} --until 4 --each-start": lambda: hedgewalk.trace(
        LOANS, until=4, each_start=True
    ),
    "simulate --corridor 4 --inlets left,both --walks 1e4 --seed 3": lambda: hedgewalk.simulate(
        Corridor(4, ("left", "both")), walks=1e4, seed=3
    ),
    f"stationary {LOANS} --in Paid --passage-times": lambda: hedgewalk.stationary(
        LOANS, in_="Paid", passage_times=True
    ),
    "sweep --max 3 --out charts": lambda: hedgewalk.sweep(max=3, out="charts"),
    "formula --rule openrct2": lambda: hedgewalk.formula(rule="openrct2"),
    f"convert {LOANS} --as mtx -o own": lambda: hedgewalk.convert(LOANS, "own", as_="mtx"),
    f"rides {PARK}": lambda: hedgewalk.rides(PARK),
    "hedges --corridor 2": lambda: hedgewalk.hedges(corridor=2),
    "design --tiles 2x2 --iterations 99": lambda: hedgewalk.design(tiles=(2, 2), iterations=99),
    f"plot heatmap {GARDEN} -o own.png": lambda: plot.heatmap(GARDEN, output="own.png"),
    f"plot distribution {LOANS} -o own.svg": lambda: plot.distribution(LOANS, output="own.svg"),
    "game take 7 1e30 --moves 2,5": lambda: game.take(7, 10**30, moves=[2, 5]),
    "game take 9 --table grundy --period grundy": lambda: game.take(
        9, table="grundy", period="grundy"
    ),
    "game rook board --from 2,3 --table grundy": lambda: game.rook(
        "board", start=(2, 3), table="grundy"
    ),
}


@cache
def binary():
    build = ["cargo", "build", "--locked", "--release", "--quiet", "--message-format=json"]
    built = subprocess.check_output(build, cwd=Path(__file__).parents[2], text=True)
    return next(own for line in built.splitlines() if (own := json.loads(line).get("executable")))


def command_line(words):
    return subprocess.run(
        [binary(), *words.split()], capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.filterwarnings("ignore::hedgewalk.InputWarning")
@pytest.mark.parametrize("words", CALLS)
def test_a_result_is_that_of_its_command(words):
    Path("board").write_text("...\n.#.\n")
    result = CALLS[words]()
    assert f"{result}\n" == command_line(words)
    printed = json.loads(command_line(f"{words} --json"))
    assert len(result.warnings) == len(printed["warnings"])
    assert result.to_dict() == printed | {"warnings": result.warnings}
    declared = {key for kind in type(result).__mro__ for key in inspect.get_annotations(kind)}
    assert set(printed) <= declared
    for key in printed:
        if hasattr(part := getattr(result, key), "to_pandas") and len(part):
            assert len(part.to_pandas())


@pytest.mark.parametrize("command", {re.match(r"(plot |game )?\w+", words)[0] for words in CALLS})
def test_each_flag_is_a_keyword(command):
    function = hedgewalk
    for name in command.split():
        function = getattr(function, name)
    keywords = inspect.signature(function).parameters
    known = {*keywords, *get_args(keywords["options"].annotation)[0].__optional_keys__}
    flags = re.findall(r"^ +(?:-\w, )?--([\w-]+)", command_line(f"{command} -h"), re.MULTILINE)
    names = {"from": "start", "in": "in_", "as": "as_"}
    assert {names.get(flag, flag.replace("-", "_")) for flag in flags} - known == {"help", "json"}


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"method": "guess"}, "`method`: unknown variant `guess`"),
        ({"exact": "no"}, "exact: invalid type"),
        ({"exact": True, "method": "inverse"}, "method='inverse' applies .* not to exact=True"),
        ({"start": "Curent"}, "did you mean 'Current'"),
        ({"start": "Paid", "starts": {"Paid": 1}}, "`starts` applies to a walk without `start`"),
        ({"within": "soon"}, "`within`: "),
        ({"energy": -1}, "`energy`: "),
        ({"threads": 0}, "threads=0"),
    ],
)
def test_an_error_names_the_keyword(keywords, words):
    with pytest.raises(InputError, match=words):
        hedgewalk.solve(LOANS, **keywords)


def test_an_error_tells_its_kind_and_an_unknown_keyword_the_nearest():
    with pytest.raises(InputError) as caught:
        hedgewalk.solve(Corridor(10**8))
    assert caught.value.kind == "limit"
    with pytest.raises(TypeError, match="did you mean 'normalize'"):
        hedgewalk.solve(LOANS, normalise=True)


def test_the_examples_print_what_they_show(root):
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    pages = [root / "README.md", root / "docs/python.md", root / "docs/rules.md"]
    pages += [root / "docs/parameters.md", root / "docs/decisions.md"]
    outcomes = [doctest.testfile(str(page), False, optionflags=flags) for page in pages]
    outcomes += map(
        doctest.testmod, [hedgewalk, hedgewalk._explore, hedgewalk._sweep, hedgewalk._walks, game]
    )
    assert all(own.attempted and not own.failed for own in outcomes)
