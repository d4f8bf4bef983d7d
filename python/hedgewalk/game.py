"""Who wins the rook game, Nim or a subtraction game, and by which moves."""

from collections.abc import Iterable
from typing import Any, Literal, Unpack

from . import results
from ._call import Request
from ._flags import with_keywords
from ._settings import File, Options, Path, States, is_many

__all__ = ["rook", "take"]
_Measure = Literal["outcome", "grundy"]


@with_keywords("Rook")
def rook(
    *boards: File | list[File],
    start: States | None = None,
    misere: bool = False,
    table: _Measure | None = None,
    output: Path | None = None,
    **options: Unpack[Options],
) -> results.Game:
    """Move a rook left or up around obstacles; whoever cannot move loses.

    Args:
        *boards: Each is a path or a text of several lines. Several are played as a sum.
    """
    request = Request("Rook", locals())
    files = [request.file(own, f"board {at}") for at, own in enumerate(_flat(boards), 1)]
    request.settings["files"] = files
    return request.run(results.Game)


@with_keywords("Take")
def take(
    *piles: int | str | Iterable[int | str],
    moves: int | str | Iterable[int | str] | None = None,
    misere: bool = False,
    period: _Measure | None = None,
    table: _Measure | None = None,
    **options: Unpack[Options],
) -> results.Game:
    """Take objects from a pile; whoever cannot move loses.

    >>> take(3, 4, 5, moves="any").winning_moves
    [{'pile': 1, 'take': 2}]

    Args:
        *piles: The number of objects in each. Several are played as a sum.
    """
    return Request("Take", locals(), piles=_flat(piles)).run(results.Game)


def _flat(items: Iterable[Any]) -> list[Any]:
    """Several may also come in one list."""
    return [own for item in items for own in (item if _is_list(item) else [item])]


def _is_list(item: object) -> bool:
    return is_many(item) and not hasattr(item, "read")
