"""The game as NumPy arrays. An action, from 0 to 8, is a hole of the mover's side."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, SupportsIndex

from gobeta import _core
from gobeta._core import ACTIONS, OBSERVATION_SIZE, Game
from gobeta._extras import array, require
from gobeta._types import Player, Rules, Start

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack


def observe(game: Game, player: Player | None = None) -> NDArray[np.uint8]:
    """Return the position as `player` sees it, or else the mover.

    Items 0 to 17 are the beans, from that player's first hole on. Items 18 to 35 are 1
    where those holes are claimed. Item 36 is 1 in the race. Item 37 is the turns
    played, up to 200. It never shows p1's pick.
    """
    if not isinstance(game, Game):
        raise TypeError(f"game: expected a Game, found {type(game).__name__}")
    return array(_core.observe(game, game.turn if player is None else player), "uint8")


def action_mask(game: Game) -> NDArray[np.bool_]:
    """Return whether each of the mover's nine actions is legal."""
    return array(_core.action_mask(game), "bool")


def hole_of(game: Game, action: SupportsIndex) -> int:
    """Return the hole that an action of the mover lifts."""
    return _core.hole_of(game, action)


@dataclass(frozen=True, eq=False)
class Step:
    """The games of a batch after a step, with a row for each."""

    observations: NDArray[np.uint8]
    """The position that is now to be played, as its mover sees it."""
    masks: NDArray[np.bool_]
    players: NDArray[np.uint8]
    """Who is to move: 0 for p1, and 1 for p2."""
    done: NDArray[np.bool_]
    """Whether the move ended the game, so that this is the start of the next."""
    margins: NDArray[np.int8]
    """If so, the final lead in beans of the player who made that move, and else 0."""

    @property
    def rewards(self) -> NDArray[np.int8]:
        """1 where the move won the game for its player, -1 where it lost, else 0."""
        return self.margins.clip(-1, 1)


class Batch:
    """Many games that each take one move at a step, and start again when they end."""

    def __init__(
        self, games: int, *, start: Start = "simultaneous", **rules: Unpack[Rules]
    ) -> None:
        require("numpy")
        self._batch = _core.Batch(games, Game(start=start, **rules))

    def __len__(self) -> int:
        return len(self._batch)

    def reset(self) -> Step:
        """Start every game again."""
        return _step(self._batch.reset())

    def step(self, actions: ArrayLike) -> Step:
        """Take one action in each game. If any is illegal, no game changes."""
        values = require("numpy").asarray(actions)
        if values.shape != (len(self),):
            raise ValueError(
                f"actions: expected the shape ({len(self)},), found {values.shape}"
            )
        if values.dtype.kind not in "iu":
            raise TypeError(f"actions: expected whole numbers, found {values.dtype}")
        return _step(self._batch.step(values.astype("int64", copy=False).tobytes()))

    def game(self, index: int) -> Game:
        """Return a copy of one game's position, as its mover may know it."""
        return self._batch.game(index)


def _step(fields: dict[str, Any]) -> Step:
    return Step(
        observations=array(fields["observations"], "uint8", OBSERVATION_SIZE),
        masks=array(fields["masks"], "bool", ACTIONS),
        players=array(fields["players"], "uint8"),
        done=array(fields["done"], "bool"),
        margins=array(fields["margins"], "int8"),
    )
