"""The engine, in this process."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypedDict

from gobeta import _core
from gobeta._core import Game

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Options(TypedDict, total=False):
    """The protocol's options. Case and underscores make no difference to a name."""

    hash: int
    threads: int
    multipv: int
    seed: int
    own_book: bool
    skill: int
    eval_file: str | os.PathLike[str]


@dataclass(frozen=True)
class Line:
    """What a search believes about one move."""

    move: int
    score: int
    """The mover's final lead, in hundredths of a bean."""
    wdl: tuple[int, int, int]
    """The thousandths of such games that the mover wins, draws and loses."""
    pv: list[int]
    """The move, and the play expected after it."""
    exact: bool
    """Whether the score is proved."""
    depth: int
    nodes: int
    """The nodes of the whole search."""


class Engine:
    """Chooses and scores moves, and remembers what it learned from one to the next.

    A search needs a limit: `movetime` in milliseconds, `depth` or `nodes`. It ends at
    the first that it reaches, lets other threads run, and stops on Ctrl-C.
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        settings = []
        for name, value in options.items():
            text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
            settings.append((name.replace("_", ""), text))
        self._engine = _core.Engine(settings)

    def play(
        self,
        game: Game,
        *,
        movetime: int | None = None,
        depth: int | None = None,
        nodes: int | None = None,
    ) -> int:
        """Return the hole to play, without playing it."""
        return self._engine.play(game, (movetime, depth, nodes))

    def analyse(
        self,
        game: Game,
        *,
        movetime: int | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        multipv: int | None = None,
    ) -> list[Line]:
        """Return the best `multipv` moves, the one to play first."""
        lines = self._engine.analyse(game, (movetime, depth, nodes), multipv)
        return [Line(move=line["pv"][0], **line) for line in lines]

    def clear(self) -> None:
        """Forget earlier searches, as `uginewgame` does."""
        self._engine.clear()
