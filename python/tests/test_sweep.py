"""Parameters and scenarios from dictionaries and frames."""

from fractions import Fraction

import pandas as pd
import pytest

import hedgewalk

COIN = pd.DataFrame({"from": ["in", "in"], "to": ["in", "out"], "probability": ["1-p", "p"]})


@pytest.mark.parametrize(
    "parameters",
    [
        {"p": "min(q, 1) / 2", "q": Fraction(1, 4)},
        {"p": {"value": 0.125, "low": 0.1, "high": 0.2}},
        pd.Series({"p": 0.125}),
        pd.DataFrame({"name": ["p", "q"], "value": ["q/2", 0.25], "low": [None, 0.1]}),
        pd.DataFrame({"value": [0.125]}, index=["p"]),
    ],
)
def test_parameters_in_any_form(parameters):
    assert hedgewalk.solve(COIN, parameters=parameters, exact=True).expected_steps == 8


def test_points_from_lists_scenarios_and_draws():
    found = hedgewalk.sweep(COIN, set={"p": [0.5, 0.25]})
    assert found.points["expected_steps"].tolist() == pytest.approx([2, 4])
    frame = pd.DataFrame({"p": [None, 0.1]}, index=["base", "rare"])
    for scenarios in [frame, {"base": {}, "rare": {"p": 0.1}}]:
        found = hedgewalk.sweep(COIN, parameters={"p": 0.5}, scenarios=scenarios, exact=True)
        assert {own.scenario: own.expected_steps for own in found.points} == {"base": 2, "rare": 10}
    drawn = {"p": {"value": 0.5, "distribution": "beta(11, 10)"}}
    [summary] = hedgewalk.sweep(COIN, parameters=drawn, draws=500).summary
    assert float(summary.mean.expected_steps) == pytest.approx(2, abs=0.1)
