"""A chain from a function that gives each state's moves."""

import inspect
from array import array
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from . import _arrays
from ._errors import InputError
from ._settings import is_many, is_whole, word

S = TypeVar("S", bound=Hashable)
Moves = Mapping[S, Any] | Iterable[tuple[S, Any]] | Mapping[Any, Any] | None


@dataclass(frozen=True, eq=False, repr=False)
class Chain:
    """What `explore` has found. Every function takes it as a model."""

    states: Sequence[Any]
    """In the order of their finding, so the start is first."""
    names: Sequence[str]
    """What results call them."""
    has_rates: bool
    _numbers: Mapping[Any, int]
    _entries: tuple[_arrays.Array, _arrays.Array, _arrays.Column]
    _are_whole: bool
    _choices: Sequence[tuple[int, Any]]
    """In a decision process, the state and the action of each row of the entries."""

    def __repr__(self) -> str:
        return f"<a chain of {len(self.states):,} states and {len(self._entries[0]):,} transitions>"

    def _has(self, state: object) -> bool:
        try:
            return state in self._numbers
        except TypeError:
            return False

    def _select(self, keyword: str, states: Any) -> list[int] | None:
        """Their numbers, or None for a text that may list names."""
        if callable(states) and not self._has(states):
            return [number for number, state in enumerate(self.states) if states(state)]
        if isinstance(states, str) and not self._has(states):
            return None
        listed = list(states) if is_many(states) and not self._has(states) else [states]
        for state in listed:
            if not self._has(state):
                shown = states if isinstance(states, tuple) else state
                raise InputError(
                    f"`{keyword}` has {shown!r}, which is no state that the moves reach"
                )
        return [self._numbers[state] for state in listed]

    def _values(self, values: Any) -> _arrays.Column | None:
        """One for each state or choice, or None if `values` is no function nor mapping of those."""
        if self._choices and callable(values) and _takes_two(values):
            taken = [(self.states[at], action) for at, action in self._choices]
            return _arrays.numbers([0 if own[1] is None else values(*own) for own in taken])
        if isinstance(values, Mapping) and all(map(self._has, values)):
            return _arrays.numbers([values.get(state, 0) for state in self.states])
        return _arrays.numbers(list(map(values, self.states))) if callable(values) else None


def explore(
    start: S, moves: Callable[[S], Moves[S]], *, rates: bool = False, limit: int = 2_000_000
) -> Chain:
    """The chain of all states that `moves` reaches from `start`.

    >>> from hedgewalk import solve
    >>> heads = explore(0, lambda run: {run + 1: 1, 0: 1} if run < 3 else {})
    >>> solve(heads, to=lambda run: run == 3, exact=True).expected_steps
    14

    With such a chain, `start`, `to`, `avoid`, `in_` and `reward` also take functions of the state.

    Args:
        start: A state is any hashable value.
        moves: It gives {next: weight} or pairs, and nothing where the walk ends. If all weights are
            whole numbers, they are in proportion. Otherwise they are probabilities.
            For a decision process it gives {action: such moves}, and `reward` may then be a function
            of the state and the action.
        rates: The weights are rates, in continuous time.
        limit: The most states, so that moves without an end are refused.
    """
    states, numbers = [start], {start: 0}
    sources, targets, weights = array("I"), array("I"), []
    choices: list[tuple[int, Any]] = []

    def add(row: dict[Any, Any]) -> None:
        for target, weight in row.items():
            if target not in numbers:
                if len(states) >= limit:
                    raise InputError(
                        f"the moves reach more states than the limit of {limit:,}, such as "
                        f"{target!r}; let the walk end somewhere, or raise `limit`",
                        "limit",
                    )
                numbers[target] = len(states)
                states.append(target)
            sources.append(len(choices))
            targets.append(numbers[target])
            weights.append(weight)

    for source, state in enumerate(states):
        for action, own in _actions(moves(state)).items():
            row = _row(state, own)
            if action is not None and not row:
                raise InputError(
                    f"the action {action!r} of {state!r} leads nowhere; give it a move"
                )
            add(row)
            choices.append((source, action))
    if all(action is None for _, action in choices):
        choices.clear()
    entries = np.array(sources, np.uint32), np.array(targets, np.uint32), _arrays.numbers(weights)
    are_whole = all(map(_is_count, weights))
    return Chain(states, _names(states), rates, numbers, entries, are_whole, choices)


def _actions(moves: Any) -> Mapping[Any, Any]:
    """Plain moves are the one action None."""
    has_actions = isinstance(moves, Mapping) and moves and all(map(is_many, moves.values()))
    return moves if has_actions else {None: moves}


def _takes_two(function: Callable[..., Any]) -> bool:
    """Whether it cannot be called with the state alone."""
    try:
        inspect.signature(function).bind(None)
    except (TypeError, ValueError) as error:
        return isinstance(error, TypeError)
    return False


def _row(state: object, moves: Any) -> dict[Any, Any]:
    """The positive weight of each next state."""
    row: dict[Any, Any] = {}
    for move in moves.items() if isinstance(moves, Mapping) else () if moves is None else moves:
        try:
            target, weight = move
            is_usual = 0 <= weight < float("inf")
            if is_usual and weight:
                row[target] = row[target] + weight if target in row else weight
        except (TypeError, ValueError):
            raise InputError(
                f"a move of {state!r} is {move!r}; give a hashable state and its weight"
            ) from None
        if not is_usual:
            raise InputError(
                f"the move from {state!r} to {target!r} has the weight {weight!r}; use 0 or more"
            )
    return row


def _is_count(weight: Any) -> bool:
    return is_whole(weight) or weight == int(weight)


def _names(states: Sequence[object]) -> list[str]:
    """As a person would type them, if that tells them apart."""
    for spell in word, repr:
        names = list(map(spell, states))
        if all(names) and len(set(names)) == len(names):
            return names
    return [f"{name} #{number}" for number, name in enumerate(names)]
