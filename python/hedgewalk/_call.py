"""From a function's arguments to a request, and from its report to a result."""

import json
import os
import re
import warnings
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from . import _arrays, _native
from ._errors import InputError, InputNote, InputWarning
from ._settings import KEYWORDS, Corridor, Options, is_many, is_whole, path, setting, spell, word
from .results import Result

R = TypeVar("R", bound=Result)
KEPT_PICTURE, KEPT_TABLE, KEPT_TEXT = "<kept>.png", "<kept>.csv", "-"
_KEYS = {keyword: key for key, keyword in KEYWORDS.items()}


class Request:
    """The settings of one command, with what stands in place of its files."""

    def __init__(self, command: str, options: Mapping[str, Any], known: Any = Options) -> None:
        for name in options.keys() - known.__optional_keys__:
            near = get_close_matches(name.replace("from", "start"), known.__optional_keys__, 1, 0.8)
            hints = [f"; did you mean {own!r}?" for own in near]
            raise TypeError(f"{command.lower()}() has no keyword {name!r}{''.join(hints)}")
        self.command, self.kept = command, KEPT_TEXT
        self.settings: dict[str, object] = {}
        self.given: list[tuple[str, object]] = []
        options = dict(options)
        digits = options.pop("digits", None)
        self.digits = None if digits == "all" else _count("digits", digits, 0, 255)
        self.threads = _count("threads", options.pop("threads", None), 0, 1024)
        self.starts = options.pop("starts", None)
        if self.starts is None and _arrays.are_chances(options.get("start")):
            self.starts = options.pop("start")
        self.labels: list[str] | None = None
        self.set(**options)

    def set(self, **keywords: object) -> "Request":
        for keyword, value in keywords.items():
            if value is not None:
                self.settings[_KEYS.get(keyword, keyword)] = setting(keyword, value)
        return self

    def model(self, model: Any) -> "Request":
        self.labels = _arrays.labels(model)
        self.values("starts", self.starts, "start")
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

    def file(self, file: Any, name: str = "the text") -> str:
        """The name by which the request finds it."""
        if not _is_file(file):
            raise InputError(f"give a path or a file's contents, not this {type(file).__name__}")
        if isinstance(file, os.PathLike) or (isinstance(file, str) and "\n" not in file):
            return str(path(file))
        contents = file if isinstance(file, str | bytes) else file.read()
        return self._give(name, contents.encode() if isinstance(contents, str) else contents)

    def values(self, key: str, values: Any, heading: str) -> "Request":
        """Starts or one source of rewards: by name, in a file, or by state."""
        if values is not None:
            self.settings[key] = self._source(f"`{key}`", values, heading)
        return self

    def rewards(self, rewards: Any) -> "Request":
        """One source of rewards, or a list of them."""
        if not (isinstance(rewards, list | tuple) and rewards and all(map(_is_source, rewards))):
            return self.values("reward", rewards, "value")
        self.settings["reward"] = [
            self._source(f"`reward[{at}]`", own, "value") for at, own in enumerate(rewards)
        ]
        return self

    def _source(self, name: str, values: Any, heading: str) -> str:
        if _is_file(values):
            return self.file(values, name)
        if is_many(values):
            return self._give(name, _arrays.by_state(values, heading, self.labels))
        return word(values)

    def keep(self, key: str, name: str) -> "Request":
        """Has an output handed back instead of written."""
        self.settings[key] = self.kept = name
        return self

    def _give(self, name: str, contents: object) -> str:
        self.given.append((name, contents))
        return name

    def run(self, kind: type[R]) -> R:
        settings = json.dumps(self.settings, default=repr)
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
