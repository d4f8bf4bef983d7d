"""Models in the PRISM language, from the text to the answer, against Storm's sound mode.

The variable RULES names a folder with those of the Quantitative Verification Benchmark Set, such as
`crowds.prism`.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

from measure import HERE, Run, best, cost, heading, ours, row, run

LIMIT = 60
# The model, its constants and a property.
QUESTIONS = [
    ("crowds", "TotalRuns=5,CrowdSize=20", "P=? [F observe0>1]"),
    ("nand", "N=40,K=2", "P=? [F s=4 & z/N<0.1]"),
    ("brp", "N=2048,MAX=12", "P=? [F s=5]"),
    ("herman.15", "", 'R=? [F "stable"]'),
    ("cluster", "N=64", 'P=? [F<=20 !"minimum"]'),
    ("cluster", "N=128", 'R{"num_repairs"}=? [C<=10]'),
    ("kanban", "t=4", 'R{"throughput"}=? [S]'),
    ("tandem", "c=511", "R=? [I=0.2]"),
]
DECISIONS = [
    ("consensus.4", "K=4", 'R{"steps"}max=? [F "finished"]'),
    ("consensus.4", "K=4", 'Pmin=? [F "finished" & "all_coins_equal_1"]'),
    ("csma.2-6", "", 'R{"time"}min=? [F "all_delivered"]'),
    ("zeroconf", "N=1000,K=8,reset=false", "Pmin=? [F l=4 & ip=1]"),
    ("wlan.3", "COL=2", 'R{"time"}max=? [F s1=12 & s2=12]'),
    ("zeroconf", "N=1000,K=4,reset=false", "Pmax=? [F l=4 & ip=1]"),
]


def by_storm(file: Path, question: str, constants: str) -> Run:
    script = [sys.executable, "-B", HERE / "storm.py"]
    done = run("timeout", LIMIT, *script, file, question, constants)
    seconds, _, answer = done.output.split()[-3:]
    return Run(float(seconds), done.gigabytes, answer)


def compare(model: str, constants: str, question: str) -> float:
    """Prints a row, and gives its ratio."""
    file = Path(os.environ["RULES"], f"{model}.prism")
    own = ours("check", file, "-p", question, *(["--set", constants] if constants else []))
    [result] = own.json["results"]
    try:
        other = best(lambda: by_storm(file, question, constants))
        assert abs(float(other.output) / float(result["value"] or result["max"]) - 1) < 1e-4
        seconds, theirs, over = other.seconds, cost(other), ""
    except subprocess.CalledProcessError:
        seconds, theirs, over = LIMIT, f"no answer in {LIMIT} s", "over "
    ratio = seconds / own.seconds
    states = f"{own.json['states']:,}"
    row(f"{model} {constants}", f"`{question}`", states, cost(own), theirs, f"{over}{ratio:.1f}×")
    return ratio


def rules() -> None:
    table(QUESTIONS)


def decisions() -> None:
    table(DECISIONS)


def table(questions: list[tuple[str, str, str]]) -> None:
    if "RULES" not in os.environ:
        return
    heading("Model", "Property", "States", "hedgewalk", "Storm", "Speed ratio")
    ratios = [compare(*question) for question in questions]
    print(f"\nThe geometric mean is {geometric_mean(ratios):.1f}.")
