"""Sulus Aidi, a three-row Ethiopian mancala: the game, an engine, a solver, a referee.

`Batch`, `label`, `selfplay` and `observe` need NumPy, and `env` needs PettingZoo.
"""

from gobeta._batch import Batch, Step, action_mask, hole_of, observe
from gobeta._core import ACTIONS, OBSERVATION_SIZE, VERSION, Game, IllegalMoveError
from gobeta._engine import Engine, Line
from gobeta._env import env
from gobeta._labels import Labels, SelfPlay, label, selfplay
from gobeta._match import MatchError, Standing, match, program
from gobeta._solve import Solution, solve
from gobeta._types import Player, Result, Rules, Start

__version__ = VERSION

__all__ = [
    "ACTIONS",
    "OBSERVATION_SIZE",
    "Batch",
    "Engine",
    "Game",
    "IllegalMoveError",
    "Labels",
    "Line",
    "MatchError",
    "Player",
    "Result",
    "Rules",
    "SelfPlay",
    "Solution",
    "Standing",
    "Start",
    "Step",
    "action_mask",
    "env",
    "hole_of",
    "label",
    "match",
    "observe",
    "program",
    "selfplay",
    "solve",
]
