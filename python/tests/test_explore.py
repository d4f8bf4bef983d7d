"""Chains from functions, and properties."""

from fractions import Fraction

import pytest

import hedgewalk
from hedgewalk import InputError, InputWarning


def ruin(weights=(1, 1)):
    return hedgewalk.explore(3, lambda n: zip((n + 1, n - 1), weights) if 0 < n < 10 else None)


@pytest.mark.parametrize("weights", [(1, 1), (0.5, 0.5), (Fraction(1, 2), 0.5), (3.0, 3)])
def test_weights_are_counts_or_probabilities(weights):
    result = hedgewalk.solve(ruin(weights), exact=True)
    assert (result.expected_steps, result.absorption[10]) == (21, Fraction(3, 10))


def test_states_are_given_by_value_or_by_a_function():
    chain = ruin()
    for to in [10, [10], "10", lambda n: n > 9]:
        assert hedgewalk.solve(chain, to=to, exact=True).reach_probability == Fraction(3, 10)
    result = hedgewalk.solve(chain, start=5, to=10, avoid=lambda n: n < 3, exact=True)
    assert result.reach_probability == Fraction(3, 8)
    assert hedgewalk.solve(chain, start={1: 0.5, 5: 0.5}, exact=True).expected_steps == 17
    assert hedgewalk.stationary(
        chain, start=4, in_=lambda n: n > 5, exact=True
    ).share_in == Fraction(2, 5)


def test_tuples_are_states_and_rewards_are_functions_of_them():
    def moves(state):
        x, y = state
        return {(x + 1, y): 1, (x, y + 1): 1} if x + y < 2 else {}

    def height(state):
        return Fraction(state[1], 3)

    chain = hedgewalk.explore((0, 0), moves)
    assert hedgewalk.solve(chain, to=(1, 1), exact=True).reach_probability == Fraction(1, 2)
    assert hedgewalk.solve(chain, reward={(0, 1): 8}, exact=True).expected_reward == 4
    both = hedgewalk.solve(chain, reward=[height, lambda state: state[0] == 0], exact=True)
    assert dict(both.expected_rewards) == {"height": Fraction(1, 6), "reward": Fraction(3, 2)}


def test_states_that_look_alike_stay_apart():
    chain = hedgewalk.explore(1, lambda state: {1: {"1": 1}, "1": {(): 1}}.get(state))
    assert (chain.names, hedgewalk.solve(chain, to=()).expected_steps) == (["1", "'1'", "()"], 2)


def test_whole_rates_are_not_rescaled():
    def moves(working):
        return {working - 1: 2 * working}

    for chain, options in [
        (hedgewalk.explore(2, moves, rates=True), {}),
        (hedgewalk.explore(2, moves), {"rates": True}),
    ]:
        assert hedgewalk.solve(chain, exact=True, **options).expected_time == Fraction(3, 4)


@pytest.mark.parametrize(
    ("work", "words"),
    [
        (lambda: hedgewalk.solve(ruin((0.5, 0.3))), "0.8"),
        (lambda: ruin((2, -1)), "from 3 to 2 has the weight -1"),
        (lambda: ruin((1, float("nan"))), "weight nan"),
        (lambda: hedgewalk.explore(0, lambda n: [1, 2]), "a move of 0 is 1"),
        (lambda: hedgewalk.explore(0, lambda n: [([1], 1)]), "hashable"),
        (lambda: hedgewalk.explore(0, lambda n: {n + 1: 1}, limit=99), "limit of 99"),
        (lambda: hedgewalk.solve(ruin(), to=11), "11, which is no state"),
        (lambda: hedgewalk.solve("examples/loans.csv", to=lambda state: True), "explore"),
    ],
)
def test_a_fault_is_named(work, words):
    with pytest.raises(InputError, match=words):
        work()


def test_a_property_without_an_answer_warns_and_leaves_the_others():
    with pytest.warns(InputWarning, match="set='T=VALUE'"):
        results = hedgewalk.check(
            "examples/plant.sm", "examples/plant.props", property=[2, 6]
        ).results
    assert "'T' has no value" in results[0].error
    assert results[1].value is True
    assert hedgewalk.check(ruin(), 'P=? [ F "10" ]', exact=True).results[0].value == Fraction(3, 10)


def test_a_function_may_offer_actions():
    def actions(state):
        return {"safe": {"home": 1}, "bold": {"home": 1, "lost": 1}} if state == "away" else None

    def fare(state, action):
        return {"safe": 4, "bold": 1}[action]

    trip = hedgewalk.explore("away", actions)
    cheap = hedgewalk.solve(trip, best="min", reward=fare, exact=True)
    assert (cheap.optimum, dict(cheap.strategy)) == (1, {"away": "bold"})
    assert hedgewalk.solve(trip, best="min", reward=fare, to="home", exact=True).optimum == 4
    followed = hedgewalk.solve(trip, follow=cheap.strategy, to="home", exact=True)
    assert followed.reach_probability == Fraction(1, 2)
    with pytest.raises(InputError, match="best='min'"):
        hedgewalk.solve(trip)
