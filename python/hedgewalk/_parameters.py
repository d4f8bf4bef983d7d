"""Dictionaries and frames as the tables of parameters, scenarios, strategies and jumps."""

import csv
import io
from collections.abc import Mapping
from typing import Any

from ._arrays import is_pandas
from ._errors import InputError
from ._settings import is_many, word

# The headings of the names, and of a lone value.
_HEADINGS = {
    "parameters": ("name", "value"),
    "scenarios": ("scenario", "value"),
    "follow": ("state", "action"),
    "allow": ("from", "to"),
}
KEYWORDS = tuple(_HEADINGS)


def table(keyword: str, source: Any) -> bytes:
    """The CSV of a row for each name."""
    first, lone = _HEADINGS[keyword]
    rows = [
        {word(key): _cell(own) for key, own in row.items()} for row in _rows(first, lone, source)
    ]
    text = io.StringIO()
    headings = dict.fromkeys(key for row in rows for key in row) or [first]
    writer = csv.DictWriter(text, headings, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def _rows(first: str, lone: str, source: Any) -> list[Mapping[Any, Any]]:
    if is_pandas(source) and source.ndim == 2:
        rows = source.astype(object).where(source.notna(), None).to_dict("records")
        if first in (word(heading).lower() for heading in source.columns):
            return list(rows)
        return [{first: name, **row} for name, row in zip(source.index, rows, strict=True)]
    if is_pandas(source) or isinstance(source, Mapping):
        return [
            {first: name, **(own if isinstance(own, Mapping) else {lone: own})}
            for name, own in source.items()
        ]
    if first == "from" and is_many(source):
        return [dict(zip((first, lone), jump, strict=True)) for jump in source]
    raise InputError(f"give a path, a dictionary or a frame, not this {type(source).__name__}")


def _cell(value: object) -> str:
    return "" if value is None else word(value)
