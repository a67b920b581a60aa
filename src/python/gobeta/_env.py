"""Makes the environment, and imports PettingZoo only then."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from gobeta._core import Game
from gobeta._extras import require
from gobeta._types import Rules, Start

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from gobeta._pettingzoo import SulusAidiEnv


def env(
    *,
    start: Start = "simultaneous",
    render_mode: Literal["ansi", "human"] | None = None,
    **rules: Unpack[Rules],
) -> SulusAidiEnv:
    """Return a PettingZoo environment, in which p2 never sees p1's pick."""
    require("pettingzoo")
    from gobeta._pettingzoo import SulusAidiEnv

    return SulusAidiEnv(Game(start=start, **rules), render_mode)
