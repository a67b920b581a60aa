"""Proofs of what a position is worth."""

from dataclasses import dataclass

from gobeta import _core
from gobeta._core import Game
from gobeta._types import Result


@dataclass(frozen=True)
class Solution:
    """What is proved of a position under best play."""

    solved: bool
    """Whether the question was answered in full."""
    result: Result | None
    margin: int | None
    """p1's final score less p2's, in beans, if that is proved."""
    lower: int
    upper: int
    """The proved bounds on the margin."""
    pv: list[int]
    """A best move, and play that may follow it. It is empty unless solved."""


def solve(
    game: Game, *, wdl: bool = False, movetime: int | None = None, hash: int = 256
) -> Solution:
    """Prove the final margin, or with `wdl` only the result, which is far quicker.

    After `movetime` milliseconds it returns what it has. `hash` is its memory in MiB.
    """
    fields = _core.solve(game, wdl, movetime, hash)
    margin = fields["lower"] if fields["lower"] == fields["upper"] else None
    return Solution(margin=margin, **fields)
