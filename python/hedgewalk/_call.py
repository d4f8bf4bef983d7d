"""From a function's arguments to a request, and from its report to a result."""

import json
import os
import re
import warnings
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from . import _arrays, _native, _parameters
from ._errors import InputError, InputNote, InputWarning
from ._explore import Chain
from ._flags import flags_of, spell
from ._settings import Corridor, is_many, is_whole, path, word
from .results import Result

R = TypeVar("R", bound=Result)
KEPT_PICTURE, KEPT_TABLE, KEPT_TEXT = "<kept>.png", "<kept>.csv", "-"
_OF_STATES = ("start", "to", "avoid", "in_", "drop")


class Request:
    """The settings of one command, with what stands in place of its files."""

    def __init__(self, command: str, arguments: Mapping[str, Any], **instead: object) -> None:
        """From a function's `locals()`. Its arguments that are no flags are for it to pass on."""
        self.command, self.kept, self.flags = command, KEPT_TEXT, flags_of(command)
        self.settings: dict[str, object] = {}
        self.given: list[tuple[str, object]] = []
        self.labels: list[str] | None = None
        keywords = {name: value for name, value in arguments.items() if name in self.flags}
        keywords |= {**arguments["options"], **instead}
        if "set" in self.flags and "const" in keywords and keywords.get("set") is None:
            keywords["set"] = keywords.pop("const")
        digits = keywords.pop("digits", None)
        self.digits = None if digits == "all" else _count("digits", digits, 0, 255)
        self.threads = _count("threads", keywords.pop("threads", None), 0, 1024)
        for name in keywords.keys() - self.flags.keys():
            near = get_close_matches(name.replace("from", "start"), self.flags, 1, 0.8)
            hints = [f"; did you mean {own!r}?" for own in near]
            raise TypeError(f"{command.lower()}() has no keyword {name!r}{''.join(hints)}")
        # These two may be arrays, whose entries go by the model's labels.
        self.reward, self.starts = keywords.pop("reward", None), keywords.pop("starts", None)
        if (
            "starts" in self.flags
            and self.starts is None
            and _arrays.are_chances(keywords.get("start"))
        ):
            self.starts = keywords.pop("start")
        self.states = {own: keywords.pop(own) for own in _OF_STATES if own in keywords}
        for own in _parameters.KEYWORDS:
            if own in keywords and (source := keywords.pop(own)) is not None:
                contents = source if _is_file(source) else _parameters.table(own, source)
                self.settings[own] = self.file(contents, f"`{own}`")
        self.set(**keywords)

    def set(self, **keywords: object) -> "Request":
        for keyword, value in keywords.items():
            if value is not None:
                flag = self.flags[keyword]
                self.settings[flag.key] = flag.setting(value)
        return self

    def model(self, model: Any) -> "Request":
        if isinstance(model, Chain):
            self.settings["file"] = self._explored(model)
            model = None
        for keyword, value in {**self.states, "reward": self.reward}.items():
            if callable(value):
                raise InputError(
                    f"`{keyword}` takes a function only with a chain from `hedgewalk.explore`",
                    "usage",
                )
        self.labels = _arrays.labels(model)
        if self.starts is not None:
            self.settings["starts"] = self._source("`starts`", self.starts, "start")
        if self.reward is not None:
            self.settings["reward"] = self._rewards(self.reward)
        if isinstance(model, Corridor):
            return self.set(corridor=model.n, inlets=model.inlets)
        if _is_file(model):
            self.settings["file"] = self.file(model)
        elif model is not None:
            is_list = str(self.settings.get("format")).startswith("edge")
            is_list |= "columns" in self.settings
            is_observed = self.command == "Fit" or self.settings.get("observed") is True
            is_observed |= "records" in self.settings
            self.settings["file"] = self._give(*_arrays.model(model, is_list, is_observed))
        return self

    def _explored(self, chain: Chain) -> str:
        """Sets of its states become its labels, and values of them its rewards."""
        labels, rewards = [], {}
        for keyword, states in self.states.items():
            numbers = None if states is None else chain._select(keyword, states)
            if numbers is not None:
                self.states[keyword] = f"<{keyword.rstrip('_')}>"
                labels.append((self.states[keyword], numbers))
        sources = list(self.reward) if isinstance(self.reward, list | tuple) else [self.reward]
        for place, source in enumerate(sources):
            if (values := chain._values(source)) is not None:
                name = getattr(source, "__name__", "<lambda>").replace("<lambda>", "reward")
                sources[place] = name if name not in rewards else f"{name} {place + 1}"
                rewards[sources[place]] = values
                self.reward = sources
        if isinstance(self.starts, Mapping) and all(map(chain._has, self.starts)):
            self.starts = {chain.names[chain._numbers[s]]: w for s, w in self.starts.items()}
        if chain.has_rates:
            self.settings["rates"] = True
        elif chain._are_whole and not self.settings.get("rates"):
            self.settings["normalize"] = True
        choices = [(at, "" if own is None else word(own)) for at, own in chain._choices]
        return self._give(
            "the chain", (chain.names, choices, *chain._entries, labels, list(rewards.items()))
        )

    def file(self, file: Any, name: str = "the text") -> str:
        """The name by which the request finds it."""
        if not _is_file(file):
            raise InputError(f"give a path or a file's contents, not this {type(file).__name__}")
        if isinstance(file, os.PathLike) or (isinstance(file, str) and "\n" not in file):
            return str(path(file))
        contents = file if isinstance(file, str | bytes) else file.read()
        return self._give(name, contents.encode() if isinstance(contents, str) else contents)

    def properties(self, file: Any) -> "Request":
        """A text with a bracket is taken as properties, unless a file has that name."""
        if isinstance(file, str) and "[" in file and not os.path.exists(file):
            file += "\n"
        if file is not None:
            self.settings["properties"] = self.file(file, "the properties")
        return self

    def _rewards(self, rewards: Any) -> list[str]:
        """One source of rewards, or a list of them."""
        if isinstance(rewards, list | tuple) and rewards and all(map(_is_source, rewards)):
            return [self._source(f"`reward[{at}]`", own, "value") for at, own in enumerate(rewards)]
        return [self._source("`reward`", rewards, "value")]

    def _source(self, name: str, values: Any, heading: str) -> str:
        if _is_file(values):
            return self.file(values, name)
        if is_many(values):
            return self._give(name, _arrays.by_state(values, heading, self.labels))
        return word(values)

    def keep(self, key: str, name: str) -> "Request":
        """Has an output handed back, unless a file is named for it."""
        self.kept = name
        self.settings.setdefault(key, name)
        return self

    def _give(self, name: str, contents: object) -> str:
        self.given.append((name, contents))
        return name

    def run(self, kind: type[R]) -> R:
        settings = json.dumps(self.set(**self.states).settings, default=repr)
        try:
            found = _native.run(self.command, settings, self.given, self.kept, self.threads, spell)
        except _native.BadSetting as error:
            key, fault = error.args
            raise InputError(
                f"{spell(key, None, '').removesuffix('=True')}: {fault}", "usage"
            ) from None
        except _native.Failure as error:
            message, name, file, line = error.args
            raise InputError(
                message, re.sub(r"\B(?=[A-Z])", "_", name).lower(), file, line
            ) from None
        for text, is_note in found.warnings:
            warnings.warn(text, InputNote if is_note else InputWarning, stacklevel=3)
        if found.disagrees:
            warnings.warn("the simulation and the solver disagree", RuntimeWarning, stacklevel=3)
        return kind(found, self.digits)


def _is_file(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike) or (
        hasattr(value, "read") and not _arrays.is_pandas(value)
    )


def _is_source(value: object) -> bool:
    return _is_file(value) or isinstance(value, Mapping) or _arrays.is_pandas(value)


def _count(keyword: str, value: Any, default: int, most: int) -> int:
    if value is not None and not (is_whole(value) and 1 <= value <= most):
        raise InputError(f"{keyword}={value!r} is no whole number from 1 to {most}", "usage")
    return default if value is None else int(value)
