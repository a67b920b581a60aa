"""Measures the figures of docs/python.md. It needs `pip install open_spiel`.

Each figure is by CPU time, and is the median of rounds in which all take turns.
"""

import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyspiel
from common import random_positions
from numpy.typing import NDArray

import gobeta

ROUNDS = 9
GAMES = 4000
BATCH = 4096
STEPS = 400
POSITIONS = 100_000
NODES = 1000


def cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def rate(work: Callable[[], int]) -> float:
    """Return what the work counts, for each second of CPU."""
    before = cpu_seconds()
    count = work()
    return count / (cpu_seconds() - before)


def openspiel_games() -> int:
    mancala = pyspiel.load_game("mancala")
    moves = 0
    for _ in range(GAMES):
        state = mancala.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            moves += 1
    return moves


def gobeta_games() -> int:
    moves = 0
    for _ in range(GAMES):
        game = gobeta.Game()
        while not game.is_over():
            game.push(random.choice(game.legal_moves()))
            moves += 1
    return moves


def batch_games(played: list[NDArray[np.intp]]) -> int:
    """Play random games, with the actions drawn by NumPy and kept in `played`."""
    dice = np.random.default_rng()
    batch = gobeta.Batch(BATCH)
    step = batch.reset()
    played.clear()
    for _ in range(STEPS):
        lots = dice.integers(1, 1 << 32, step.masks.shape, dtype=np.uint32)
        played.append((lots * step.masks).argmax(axis=1))
        step = batch.step(played[-1])
    return BATCH * STEPS


def batch_steps(played: list[NDArray[np.intp]]) -> int:
    """Play those games again, which takes only the batch's own time."""
    batch = gobeta.Batch(BATCH)
    for actions in played:
        batch.step(actions)
    return BATCH * STEPS


def long_searches(fens: list[str]) -> int:
    """The search's own speed: so long that setting each up takes no time."""
    engine = gobeta.Engine()
    searches = (engine.analyse(gobeta.Game(fen), nodes=200_000) for fen in fens[:1000])
    return sum(lines[0].nodes for lines in searches)


def label_in_python(fens: list[str]) -> int:
    return int(gobeta.label(fens, nodes=NODES).nodes.sum())


def label_by_command(fens: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "positions.txt")
        file.write_text("\n".join(fens))
        command = [str(gobeta.program()), "analyse", "--file", str(file), "--json"]
        before = cpu_seconds()
        output = subprocess.check_output([*command, "--nodes", str(NODES)])
        seconds = cpu_seconds() - before
    nodes: int = sum(json.loads(line)["nodes"] for line in output.splitlines())
    return nodes / seconds


def compare(measures: dict[str, Callable[[], float]], rounds: int, unit: str) -> None:
    """Print each rate, and its ratio to the first."""
    table = [[measure() for measure in measures.values()] for _ in range(rounds)]
    for column, name in enumerate(measures):
        median = statistics.median(row[column] for row in table)
        ratio = statistics.median(row[column] / row[0] for row in table)
        print(f"{name:<24}{median:>12,.0f} {unit} a second{ratio:>8.2f} times")


def main() -> None:
    played: list[NDArray[np.intp]] = []
    moves: dict[str, Callable[[], float]] = {
        "OpenSpiel's mancala": partial(rate, openspiel_games),
        "Game": partial(rate, gobeta_games),
        "Batch, with the draw": partial(rate, partial(batch_games, played)),
        "Batch, steps alone": partial(rate, partial(batch_steps, played)),
    }
    compare(moves, ROUNDS, "moves")
    fens = random_positions(POSITIONS)
    nodes: dict[str, Callable[[], float]] = {
        "Long searches": partial(rate, partial(long_searches, fens)),
        "label": partial(rate, partial(label_in_python, fens)),
        "analyse --file": partial(label_by_command, fens),
    }
    compare(nodes, 1, "nodes")


if __name__ == "__main__":
    main()
