"""The library's flags as keywords. A new flag needs nothing here."""

import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np

from . import _native
from ._settings import is_many, is_whole, path, word

F = TypeVar("F", bound=Callable[..., Any])
_RESERVED = {"from": "start", "in": "in_", "as": "as_"}


@dataclass(frozen=True)
class Flag:
    command: str
    key: str
    kind: str
    is_list: bool
    help: str | None

    def setting(self, value: Any) -> object:
        """What a request takes for a value. A wrong one is left for the request to refuse."""
        if self.kind == "switch":
            return bool(value) if isinstance(value, np.bool_ | Integral) else str(value)
        if self.kind == "number":
            return (
                int(value)
                if is_whole(value)
                else float(value)
                if isinstance(value, Real)
                else value
            )
        if self.kind == "path":
            return list(map(path, value)) if is_many(value) else self._listed(path(value))
        if isinstance(value, Mapping):
            return self._listed(",".join(self._pairs(value)))
        if self.key == "quantiles" and isinstance(value, str):
            return value.split(",")
        if not is_many(value) or self._is_cell(value):
            return self._listed(word(value))
        words = list(map(word, value))
        return words if self.is_list else ("x" if self.key == "tiles" else ",").join(words)

    def _listed(self, value: object) -> object:
        return [value] if self.is_list else value

    def _is_cell(self, value: object) -> bool:
        is_of_states = self.is_list and self.key not in (
            "quantiles",
            "property",
            "censored",
            "exact_entry",
        )
        return is_of_states and isinstance(value, tuple) and all(map(is_whole, value))

    def _pairs(self, pairs: Mapping[Any, Any]) -> list[str]:
        """A role takes its columns together, and a heading each of its values in turn."""
        lists = {word(name): _words(values) for name, values in pairs.items()}
        if self.key == "columns":
            return [f"{role}={':'.join(headings)}" for role, headings in lists.items()]
        return [f"{name}={value}" for name, values in lists.items() for value in values]


def _words(value: Any) -> list[str]:
    return list(map(word, value)) if is_many(value) else [word(value)]


_FLAGS = [Flag(**flag) for flag in _native.flags()]


def flags_of(command: str) -> dict[str, Flag]:
    """By their keywords."""
    return {_RESERVED.get(own.key, own.key): own for own in _FLAGS if own.command == command}


def spell(name: str, value: str | None, command: str) -> str:
    """A remedy, as a keyword or a function."""
    keyword = _RESERVED.get(name, name)
    if command:
        return f"`hedgewalk.{command.replace(' ', '.')}`"
    if value is not None:
        return f"{keyword}={value!r}"
    is_switch = any(flag.key == name and flag.kind == "switch" for flag in _FLAGS)
    return f"{keyword}=True" if is_switch else f"`{keyword}`"


def with_keywords(command: str) -> Callable[[F], F]:
    """Adds the help of the command's flags to a function's own."""

    def document(function: F) -> F:
        lines = [_line(name, flag.help) for name, flag in flags_of(command).items() if flag.help]
        function.__doc__ = "\n".join(
            [(function.__doc__ or "").rstrip(), "", "    Keywords:", *lines]
        )
        return function

    return document


def _line(keyword: str, text: str) -> str:
    text = re.sub(r"`--([\w-]+)`", lambda flag: spell(flag[1].replace("-", "_"), None, ""), text)
    return textwrap.fill(
        f"{keyword}: {text}.", 100, initial_indent=" " * 8, subsequent_indent=" " * 12
    )
