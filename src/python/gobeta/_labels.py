"""Data to learn from: labelled positions, and games of self-play."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from gobeta import _core
from gobeta._core import ACTIONS, OBSERVATION_SIZE, Game
from gobeta._extras import array, require
from gobeta._types import Rules, Start

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False)
class Labels:
    """Positions with the score of each action. Every field has a row for each."""

    fens: list[str] = field(repr=False)
    observations: NDArray[np.uint8]
    masks: NDArray[np.bool_]
    scores: NDArray[np.float32]
    """The mover's final lead in hundredths of a bean, or -inf for an illegal action."""
    exact: NDArray[np.bool_]
    """Whether each score is proved."""
    nodes: NDArray[np.uint64]
    """What the position's search took."""

    def __len__(self) -> int:
        return len(self.fens)


@dataclass(frozen=True, eq=False)
class SelfPlay(Labels):
    """The position before each move of some games, in the order of play."""

    games: NDArray[np.uint32]
    """The number of the position's game, from 0."""
    actions: NDArray[np.uint8]
    """The action that was played."""
    margins: NDArray[np.int8]
    """The mover's lead in beans at the end of that game."""


def label(
    positions: Iterable[Game | str],
    *,
    movetime: int | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    threads: int | None = None,
    hash: int | None = None,
    **rules: Unpack[Rules],
) -> Labels:
    """Score every legal move of each position.

    A limit is for a whole position, and the default is 10,000 nodes. It uses all cores
    unless `threads` is given, each with `hash` MiB. A `Game` has its own rules, and
    `rules` are for the positions that are given as text.
    """
    require("numpy")
    if isinstance(positions, str | Game):
        raise TypeError("positions: expected a list of positions, found a single one")
    effort = ((movetime, depth, nodes), threads, hash)
    # Every other keyword of `Game` is taken here, so `rules` can hold only rules.
    first = Game(None, start=None, **rules)
    return Labels(**_label_arrays(_core.label(positions, first, effort)))


def selfplay(
    games: int,
    *,
    temperature: float = 1.0,
    seed: int | None = None,
    movetime: int | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    threads: int | None = None,
    hash: int | None = None,
    start: Start = "simultaneous",
    **rules: Unpack[Rules],
) -> SelfPlay:
    """Play so many games, no two alike, and label each position as `label` does.

    Each move is drawn by its score. One that scores `temperature` beans less than
    another is e times less likely. A `seed` gives the same games each time, unless
    there is a `movetime`.
    """
    require("numpy")
    first = Game(start=start, **rules)
    effort = ((movetime, depth, nodes), threads, hash)
    fields = _core.selfplay(games, first, temperature, seed, effort)
    return SelfPlay(
        **_label_arrays(fields["labels"]),
        games=array(fields["games"], "uint32"),
        actions=array(fields["actions"], "uint8"),
        margins=array(fields["margins"], "int8"),
    )


def _label_arrays(fields: dict[str, Any]) -> dict[str, Any]:
    return {
        "fens": fields["fens"],
        "observations": array(fields["observations"], "uint8", OBSERVATION_SIZE),
        "masks": array(fields["masks"], "bool", ACTIONS),
        "scores": array(fields["scores"], "float32", ACTIONS),
        "exact": array(fields["exact"], "bool", ACTIONS),
        "nodes": array(fields["nodes"], "uint64"),
    }
