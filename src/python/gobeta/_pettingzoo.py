"""The game as a PettingZoo environment, in which the agents take turns."""

from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from gobeta._batch import action_mask, hole_of, observe
from gobeta._core import ACTIONS, Game
from gobeta._types import Player

Observation = dict[str, NDArray[Any]]

AGENTS: list[Player] = ["p1", "p2"]
RENDER_MODES = ["ansi", "human"]
# The most that each item of an observation can be: beans, claims, race and turns.
HIGHEST = np.array([54] * 18 + [1] * 18 + [1, 200], dtype=np.uint8)
REWARDS = {"p1win": (1, -1), "p2win": (-1, 1), "draw": (0, 0), None: (0, 0)}


class SulusAidiEnv(AECEnv[Player, Observation, SupportsIndex | None]):
    """Each game starts as `first` stands. A win is worth 1, and a loss -1."""

    def __init__(self, first: Game, render_mode: str | None = None) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise ValueError(
                f"render_mode: expected ansi or human, found {render_mode!r}"
            )
        self.metadata = {
            "name": "sulus_aidi_v0",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.possible_agents = list(AGENTS)
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in AGENTS}
        self.observation_spaces = {agent: _observation_space() for agent in AGENTS}
        self._first = first
        self.reset()

    @property
    def game(self) -> Game:
        """A copy of the position as the mover may know it, which an `Engine` takes."""
        return self._game.sealed()

    def observation_space(self, agent: Player) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: Player) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> None:
        """Start a new game. It has no chance in it, so the seed changes nothing."""
        self._game = self._first.copy()
        self.agents = list(AGENTS)
        self.agent_selection = self._game.turn
        self.rewards = dict.fromkeys(AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos = {agent: {} for agent in AGENTS}

    def observe(self, agent: Player) -> Observation:
        """Only the agent whose turn it is has a legal action."""
        mask = action_mask(self._game) & (agent == self._game.turn)
        return {
            "observation": observe(self._game, agent),
            "action_mask": mask.astype(np.int8),
        }

    def step(self, action: SupportsIndex | None) -> None:
        """An illegal action raises IllegalMoveError, and changes nothing."""
        if not self.agents:
            raise RuntimeError("both agents are done; call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError(
                f"action: expected a number, found None; {agent} is to move"
            )
        self._game.push(hole_of(self._game, action))
        self.rewards = dict(zip(AGENTS, REWARDS[self._game.result()], strict=True))
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(AGENTS, self._game.is_over())
        self.agent_selection = self._game.turn
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """Print the board in the mode "human", and otherwise return it."""
        if self.render_mode == "human":
            print(self._game)
            return None
        return str(self._game)

    def close(self) -> None:
        """There is nothing to release."""


def _observation_space() -> spaces.Space[Any]:
    return spaces.Dict(
        {
            "observation": spaces.Box(0, HIGHEST, dtype=np.uint8),
            "action_mask": spaces.Box(0, 1, (ACTIONS,), dtype=np.int8),
        }
    )
