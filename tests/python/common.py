"""What several test files use."""

import csv
import random
from pathlib import Path

import gobeta

ROOT = Path(__file__).resolve().parents[2]
# Playing 9 wins 4 to 0. Playing 1 is the 200th turn with no claim, and so draws.
ENDING = "1,0,0,0,0,0,0,0,1/3,0,0,0,0,0,0,0,0 p1 199"
OVER = "20*,0,0,0,0,0,0,0,0/19*,0,0,0,0,0,0,0,0 p1 40"
# Long enough for the most loaded machine, in seconds. Only a failing test waits for it.
PATIENCE = 120


def vectors(name: str) -> list[dict[str, str]]:
    """Return the rows of one of the files that define the rules."""
    text = (ROOT / "fixtures" / "rules" / f"{name}.tsv").read_text()
    rows = list(csv.DictReader(text.splitlines(), delimiter="\t"))
    assert rows
    return rows


def random_positions(count: int, seed: int = 1) -> list[str]:
    """Return the position before each move of some random games."""
    dice = random.Random(seed)
    game = gobeta.Game()
    fens: list[str] = []
    while len(fens) < count:
        fens.append(game.fen())
        game.push(dice.choice(game.legal_moves()))
        if game.is_over():
            game = gobeta.Game()
    return fens
