import copy
import math
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import hedgewalk
from hedgewalk import Corridor, Quantity, solve

LOANS = "examples/loans.csv"


def closed_form(n):
    return Fraction(81, 4) * Fraction(7, 5) ** n - Fraction(7 * n, 2) - Fraction(77, 4)


@pytest.mark.parametrize("n", [10, 5000])
def test_a_figure_is_within_its_bound(n):
    steps = solve(Corridor(n)).expected_steps
    assert 0 < steps.error_bound < 1e-9 and steps.fraction is None
    assert abs(Fraction(steps.decimal) / closed_form(n) - 1) <= steps.error_bound
    assert steps.log() == pytest.approx(float(steps.decimal.ln()))
    assert closed_form(n) / 2 < steps < 2 * closed_form(n)


@pytest.mark.parametrize("exact", [False, True])
def test_a_figure_beyond_the_floats_is_not_rounded_away(exact):
    large = solve(Corridor(3000), exact=exact).expected_steps
    tiny = solve([[0, 1, Decimal("1e-400")], [0, 1, 0], [0, 0, 1]], to=2, exact=exact)
    for figure, power in (large, 439), (tiny.reach_probability, -400):
        for use in float, math.sqrt:
            with pytest.raises(OverflowError, match="log10"):
                use(figure)
        assert math.floor(figure.log10() + 1e-9) == power and figure > 0
        assert f"{figure:.2e}".endswith(f"e{power:+}")
    assert float(tiny.expected_steps) == math.inf


def test_an_exact_figure_is_a_fraction_of_any_length():
    steps = solve(Corridor(7000), exact=True).expected_steps
    assert isinstance(steps, Fraction) and isinstance(steps, Quantity)
    assert steps == steps.fraction == closed_form(7000) and steps.error_bound == 0
    assert steps + 1 == closed_form(7000) + 1 and len(str(steps)) > 10_000
    assert copy.deepcopy(steps) == pickle.loads(pickle.dumps(steps)) == steps


def test_a_figure_acts_as_a_number():
    result = solve([[0.93, 0.07], [0, 1]], quantiles=0.5)
    steps = result.expected_steps
    assert (7 * steps, steps / steps, 1 - steps) == pytest.approx((100, 1, -93 / 7))
    assert (int(steps), round(steps), round(steps, 2), f"{steps:6.1f}") == (14, 14, 14.29, "  14.3")
    assert (math.floor(steps), math.ceil(steps), steps // 7, 15 // steps) == (14, 15, 2, 1)
    assert steps == pytest.approx(100 / 7) and steps != "14"
    assert result.quantiles[0.5] == result.quantiles["0.5"] == math.ceil(math.log(0.5, 0.93))


def test_tables_become_arrays_and_frames():
    chain = np.array([[0.5, 0.25, 0.25], [0.5, 0, 0.5], [0, 0, 1]])
    inverse = np.linalg.inv(np.eye(2) - chain[:2, :2])
    result = solve(chain, matrix=True, fundamental=True, after=3)
    assert result.files == []
    assert result.matrix.to_numpy() == pytest.approx(chain)
    assert result.fundamental.to_numpy() == pytest.approx(inverse)
    assert np.asarray(result.after) == pytest.approx(np.linalg.matrix_power(chain, 3)[0])
    assert result.per_state["expected_steps"] == pytest.approx(inverse.sum(axis=1))
    assert result.per_state["state"].tolist() == [0, 1]
    assert result.per_state.to_pandas().loc[1, "visits"] == pytest.approx(inverse[0, 1])
    assert result.per_state.to_numpy().shape == (2, 3)
    assert result.per_state[1].state == "1"
    table = hedgewalk.trace(chain, until=6, every=3).to_pandas()
    assert table.index.tolist() == [0, 3, 6] and table.loc[3, 2] == pytest.approx(result.after[2])


def test_a_table_beyond_the_floats_asks_how_to_hold_it():
    table = solve(Corridor(3000), all_states=True).per_state
    with pytest.raises(OverflowError, match="values='log10'"):
        table.to_pandas()
    assert 439 < table.to_pandas("log10").expected_steps.max() < 440
    assert table.to_pandas("nearest").expected_steps.max() == math.inf
    assert table.to_numpy("quantity")[0, 0].error_bound > 0


def test_a_result_survives_pickling():
    result = solve(LOANS, digits=9)
    again = pickle.loads(pickle.dumps(result))
    assert str(again) == str(result) and "14.6153846" in str(again)
    assert again.to_dict() == result.to_dict()
    assert again.absorption.Paid.error_bound == result.absorption["Paid"].error_bound
    with pytest.raises(AttributeError, match="no 'within'; it has expected_steps"):
        _ = again.within


def test_pictures_show_without_a_file(folder):
    for picture in hedgewalk.plot.heatmap(Corridor(3)), hedgewalk.plot.distribution(LOANS):
        assert picture._repr_png_().startswith(b"\x89PNG") and picture.files == []
    assert hedgewalk.sweep(max=3, no_simulation=True)._repr_png_() is None
    assert str(hedgewalk.convert(LOANS, as_="dot")).startswith("digraph")
    assert [file.name for file in folder.iterdir()] == ["examples"]
    chart = hedgewalk.trace(LOANS, until=9, output="chart.svg")
    assert "<svg" in chart._repr_svg_() and chart._repr_png_() is None


@pytest.mark.parametrize("exact", [False, True])
def test_numpy_takes_a_figure_for_a_number(exact):
    steps = solve([[0.75, 0.25], [0, 1]], exact=exact).expected_steps
    assert np.sqrt(steps) == pytest.approx(2) and np.exp(steps) == pytest.approx(math.exp(4))
    assert np.isfinite(steps) and np.isclose(steps, 4) and np.round(steps, 2) == 4
    assert np.sqrt([steps, steps]) == pytest.approx([2, 2])
    assert np.hypot(np.array([3, 0]), steps) == pytest.approx([5, 4])
    assert isinstance(np.divide(steps, 3), Fraction) == exact

    large = solve(Corridor(3000), exact=exact).expected_steps
    assert np.log10(large) == large.log10() and np.greater(large, 1e308)
    with pytest.raises(OverflowError, match="log10"):
        np.sqrt(large)
