import io
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

import hedgewalk
from hedgewalk import InputError, InputWarning, solve

STATES = ["Current", "Late", "Paid", "Default"]
LOANS = np.array([[0.85, 0.1, 0.05, 0], [0.5, 0.2, 0, 0.3], [0, 0, 1, 0], [0, 0, 0, 1]])
COUNTS = (LOANS * 100).round().astype(int)
STEPS = Fraction(90, 7)


def steps(model, **keywords):
    return solve(model, exact=True, **keywords).expected_steps


def matrix():
    return pd.DataFrame(LOANS, STATES, STATES)


def edges():
    frame = matrix().stack().rename_axis(["from", "to"]).reset_index(name="p")
    return frame[frame.p > 0]


@pytest.mark.parametrize("kind", ["f2", "f4", "f8", ">f8", ">f4", object])
def test_a_float_is_the_decimal_that_it_prints_as(kind):
    assert steps(LOANS.astype(kind)) == STEPS


@pytest.mark.parametrize("kind", ["i1", "u1", "i2", ">i4", "u4", "i8", "u8", "g"])
def test_counts_may_have_any_type(kind):
    assert steps(COUNTS.astype(kind), normalize=True) == STEPS


def test_any_layout_is_read_by_row_and_column():
    spread = np.zeros((8, 12))
    spread[::2, ::3] = LOANS
    unaligned = np.frombuffer(b"x" + LOANS.tobytes(), offset=1).reshape(4, 4)
    turned = LOANS[::-1, ::-1].copy()[::-1, ::-1]
    for own in np.asfortranarray(LOANS), spread[::2, ::3], unaligned, turned, LOANS.tolist():
        assert steps(own) == STEPS
    assert steps(LOANS.T, transpose=True) == STEPS


def test_numbers_that_no_double_holds_lose_nothing():
    assert steps(np.array([[2**64 - 2, 1], [0, 1]], "u8"), normalize=True) == 2**64 - 1
    assert steps([[10**5000, 1], [0, 1]], normalize=True) == 10**5000 + 1
    assert steps([[Fraction(2, 3), Fraction(1, 3)], [0, 1]]) == 3
    assert steps([[1, Decimal("1e-400")], [0, 1]], normalize=True) == 10**400 + 1
    if np.finfo("g").maxexp > 2000:
        tiny = np.array([["1", "1e-400"], ["0", "1"]]).astype("g")
        assert steps(tiny, normalize=True) == 10**400 + 1


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("kind", [scipy.sparse.coo_array, scipy.sparse.coo_matrix])
def test_every_sparse_format_is_read(kind, layout):
    assert steps(kind(LOANS).asformat(layout)) == STEPS


def test_repeats_in_a_sparse_matrix_add_up_and_the_matrix_is_left_alone():
    own = scipy.sparse.csr_array(([0.25, 0.5, 0.25, 0.0], [1, 0, 0, 0], [0, 3, 4]), (2, 2))
    assert steps(own) == 4
    assert own.indices.tolist() == [1, 0, 0, 0]


def test_a_large_sparse_matrix_gives_what_its_file_does():
    line = scipy.sparse.diags_array([1.0, 2.0], offsets=[-1, 1], shape=(150, 150))
    grid = scipy.sparse.kronsum(line, line)
    scipy.io.mmwrite("grid.mtx", grid)
    held = solve(grid, normalize=True, to=150**2 - 1)
    assert held.expected_steps == solve("grid.mtx", normalize=True, to=150**2).expected_steps


def test_a_frame_is_read_by_its_labels():
    numbered = pd.DataFrame(LOANS)
    frames = [
        matrix(),
        matrix()[STATES[::-1]],
        matrix().reset_index(drop=True),
        matrix().rename_axis("from").reset_index(),
        matrix().astype("Float64"),
        matrix().astype("float32"),
        numbered,
        numbered[[3, 1, 0, 2]],
        numbered.rename(columns=str),
    ]
    for frame in frames:
        assert steps(frame) == STEPS


def test_a_frame_of_edges_is_read_by_its_headings():
    listed = edges()
    frames = [
        listed,
        listed[["p", "to", "from"]],
        listed.set_index(["from", "to"]),
        listed.set_index(["from", "to"]).p,
        listed.set_index("from"),
        listed.set_axis(range(3), axis=1),
        listed.astype({"from": "category", "to": object}),
        listed.assign(remark="none"),
        list(listed.itertuples(index=False)),
        {"Current": {"Current": 0.85, "Late": 0.1, "Paid": 0.05}, "Late": dict(matrix().iloc[1])},
    ]
    for frame in frames:
        assert steps(frame) == STEPS
    assert steps(np.array([[0, 0, 0.5], [0, 1, 0.5], [1, 2, 1]]), format="edges") == 3


def test_the_totals_of_a_cross_table_are_no_state():
    moves = edges().assign(n=lambda own: (own.p * 100).round())
    table = pd.crosstab(moves["from"], moves.to, moves.n, aggfunc="sum", margins=True).fillna(0)
    assert steps(table, normalize=True, start="Current") == STEPS


def test_names_stay_as_they_are():
    names = ['a,"b"', "two\nlines", "=1+1", "007"]
    result = solve(pd.DataFrame(LOANS, names, names), start=names[1], to=[names[2], names[3]])
    assert list(result.absorption) == names[2:]
    assert result.start_states == [names[1]]


@pytest.mark.filterwarnings("ignore:no move out of")
def test_a_log_gives_what_its_file_does():
    log = pd.read_csv("examples/customers.csv")
    dates = pd.to_datetime(log.month)
    want = hedgewalk.fit("examples/customers.csv").counts
    times = [log.month, dates, dates.dt.to_period("M"), dates.dt.tz_localize("UTC"), dates.dt.date]
    for time in [*times, dates.dt.year * 12 + dates.dt.month]:
        own = log.assign(month=time).sample(frac=1, random_state=1)
        assert hedgewalk.fit(own).counts == want
        assert hedgewalk.fit(own.set_index(["customer", "month"])).counts == want
    assert want.to_pandas().loc["trial", "gone"] == 53


@pytest.mark.filterwarnings("ignore::hedgewalk.InputWarning")
def test_walks_are_counted():
    want = {"a": {"a": 1, "b": 2}, "b": {"a": 1}}
    for walk in list("aabab"), np.array(list("aabab")), pd.Series(list("aabab")), ["aab", "bab"]:
        walks = [list(own) for own in walk] if len(walk) == 2 else walk
        assert hedgewalk.fit(walks).counts == want


def test_a_file_may_be_a_path_or_its_contents():
    path = Path("examples/loans.csv")
    text = path.read_text()
    for own in path, str(path), text, text.encode(), io.StringIO(text), io.BytesIO(text.encode()):
        assert steps(own) == Fraction(190, 13)


def test_rewards_and_starts_go_by_state():
    costs = {"Late": -20, "Current": 100}
    frame = pd.DataFrame({"state": list(costs), "cost": list(costs.values())})
    for own in costs, pd.Series(costs), frame, frame.set_index("state"):
        assert solve(matrix(), reward=own, exact=True).expected_reward == Fraction(7800, 7)
    for own in [100, -20, 0, 0], np.array([100.0, -20]), pd.Series([-20, 100], [1, 0]):
        assert solve(LOANS, reward=own, exact=True).expected_reward == Fraction(7800, 7)
    fee = solve(matrix(), reward={("Current", "Late"): 7}, exact=True)
    assert fee.expected_reward == 8
    assert steps(matrix(), starts={"Current": 1, "Late": 3}) == Fraction(285, 28)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (np.array([[0.5, np.nan], [0, 1]]), "row 0 and column 1, NaN"),
        (np.array([[0.5, 0.5], [np.inf, 1]], "f4"), "row 1 and column 0, inf"),
        (np.ma.masked_equal(LOANS, 0.3), "row 1 and column 3"),
        (np.array([[0.5, 0.5], [-0.5, 1.5]]), "negative"),
        (COUNTS * 3, "normalize=True"),
        (LOANS.T, "transpose=True"),
        (np.ones((2, 3)), "2 rows and 3 columns"),
        (np.ones((2, 2, 2)), "shape"),
        (np.ones((0, 0)), "shape"),
        (np.eye(2, dtype=complex), "real numbers"),
        ([[1], [0, 1]], "differ in length"),
        (3, "not this int"),
        (None, "corridor"),
        (pd.DataFrame(), "no rows"),
        (matrix().replace(0.3, np.nan), "line 2: 'NaN' is not a number"),
        (matrix().astype("Float64").replace(0.3, pd.NA), "line 2: 'NaN' is not a number"),
        (edges().assign(p=lambda own: own.p.shift(-1)), "line 8: 'NaN' is not a number"),
        (edges().replace("Paid", None), "line 3"),
        (pd.DataFrame({"from": [0, 0], "to": [1, np.nan], "p": 0.5}), "line 2: a state is missing"),
        ("nowhere.csv", "nowhere.csv"),
    ],
)
def test_a_bad_model_is_named(model, words):
    with pytest.raises(InputError, match=words) as caught:
        solve(model)
    assert isinstance(caught.value, ValueError)
    assert "--" not in str(caught.value)


def test_a_rescaled_row_is_a_warning_at_the_callers_line():
    with pytest.warns(InputWarning, match="rescaled") as caught:
        solve([[0.333, 0.333, 0.333], [0, 1, 0], [0, 0, 1]])
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("ignore::hedgewalk.InputWarning")
def test_a_frames_structure_decides_how_it_is_read():
    days = pd.date_range("2024-03-29", periods=5)
    want = {"a": {"a": 1, "b": 2}, "b": {"a": 1}}
    for index in days, days.tz_localize("Europe/Berlin"), days.to_period():
        series = pd.Series(list("aabab"), index)
        for own in series, series.to_frame("state"), series.rename("weather").to_frame():
            assert hedgewalk.fit(own.iloc[::-1]).counts == want
    # Whole numbers without a name may be times, or the rows' places before a sort.
    years = pd.DataFrame({"state": list("aabab")}, range(2020, 2025)).iloc[::-1]
    with pytest.raises(hedgewalk.InputError, match="columns='time=1,state=state'"):
        hedgewalk.fit(years)
    assert hedgewalk.fit(years, columns="time=1,state=state").counts == want
    assert hedgewalk.fit(years.rename_axis("year")).counts == want
    walks = pd.DataFrame([list("aab"), list("bab")])
    strings = np.array(list("aabab"), np.dtypes.StringDType())
    for own in walks, walks.set_axis(["ann", "bob"]), ["a > a > b", "b > a > b"], strings:
        assert hedgewalk.fit(own).counts == want
    moves = pd.DataFrame({"was": list("aaba"), "now": list("abab")})
    for own in moves.groupby(["was", "now"]).size(), moves.value_counts():
        assert hedgewalk.fit(own).counts == want
    flags = [True, True, False, True, False]
    for own in flags, np.array(flags), pd.Series(flags), pd.DataFrame({"state": flags}):
        assert hedgewalk.fit(own).counts["True"] == {"True": 1, "False": 2}
    assert hedgewalk.fit(["EU", "NA", "None", "EU"]).counts["NA"] == {"None": 1}
    assert hedgewalk.fit(["a", "b", None, "a", "a"]).counts == {"a": {"a": 1, "b": 1}, "b": {}}


@pytest.mark.filterwarnings("ignore::hedgewalk.InputWarning")
def test_whole_numbers_are_labels_too():
    shifted = pd.DataFrame([[0.5, 0.5], [0.75, 0.25]], [1, 2], [2, 3])
    assert steps(shifted) == 3
    assert solve(pd.DataFrame(LOANS, [7, 5, 3, 1])).start_states == ["7"]
    assert steps([[0.5, "1/2", 0], [0, 0.75, 0.25], [0, 0, 1]], start=1, format="matrix") == 4
    assert steps([[0.5, "1/2"], [0, 1]], start=0) == 2


@pytest.mark.filterwarnings("ignore::hedgewalk.InputWarning")
def test_a_missing_id_is_not_the_one_above():
    ids = ["ann", None, None, "bob", "bob"]
    log = pd.DataFrame({"id": ids, "time": [1, 2, 3, 1, 2], "state": list("abcaa")})
    assert hedgewalk.fit(log).counts == {"a": {"a": 1}}


def test_a_vector_of_chances_is_a_start():
    want = Fraction(285, 28)
    for start in [0.25, 0.75, 0, 0], np.array([0.25, 0.75, 0, 0]):
        assert steps(LOANS, start=start) == steps(matrix(), start=start) == want
    assert steps(matrix(), start=pd.Series({"Late": 0.75, "Current": 0.25})) == want
    assert steps(LOANS, start=[0, 1, 0, 0]) == steps(LOANS, start=1) == Fraction(65, 7)
    assert steps(LOANS, start=[0, 1]) == Fraction(155, 14)
    with pytest.raises(InputError, match="starts"):
        solve(LOANS, start=[1, 3, 0, 0])


def test_an_ambiguous_frame_names_the_keywords_that_settle_it():
    arms = pd.DataFrame({"arm": [1, 1, 2, 2], "from": "a", "to": list("abab"), "n": [3, 1, 1, 1]})
    with pytest.raises(InputError, match="where='arm=1'.*columns='from=from,to=to,count=n'"):
        solve(arms, normalize=True)
    assert steps(arms, normalize=True, where={"arm": 1}) == 4
    assert steps(arms, normalize=True, where={"arm": [1]}) == 4
    assert steps(arms, columns={"from": "from", "to": "to", "count": "n"}) == 3


def test_a_list_of_rewards_adds_up_by_heading(folder):
    coin = [[0.5, 0.5], [0, 1]]
    (folder / "fee.csv").write_text("state,value\n0,3\n")
    rewards = [folder / "fee.csv", "fee.csv", {0: 1}, "state,time\n0,1\n"]
    found = hedgewalk.solve(coin, reward=rewards, exact=True)
    assert dict(found.expected_rewards) == {"value": 14, "time": 2}
    assert hedgewalk.stationary(coin, reward=[{1: 2}, {1: 5}], exact=True).long_run_reward == 7
