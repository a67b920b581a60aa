"""`Engine` and `solve`, and how long work meets threads and Ctrl-C."""

import subprocess
import sys
from typing import Any

import pytest
from common import ENDING, OVER, PATIENCE, ROOT, random_positions, vectors

import gobeta
from gobeta import Engine, Game


@pytest.mark.parametrize("options", [{}, {"Skill": 7}, {"OwnBook": False, "Hash": 2}])
def test_it_plays_as_the_program_does(options: dict[str, Any]) -> None:
    fens = random_positions(50)
    script = [f"setoption name {name} value {value}" for name, value in options.items()]
    script.append("setoption name Seed value 5")
    engine = Engine(seed=5, **options)
    moves = []
    for fen in fens:
        script += ["uginewgame", f"position fen {fen}", "go nodes 2000"]
        engine.clear()
        moves.append(f"bestmove {engine.play(Game(fen), nodes=2000)}")
    output = subprocess.check_output(
        gobeta.program(), input="\n".join(script), text=True
    )
    assert moves == [line for line in output.splitlines() if line.startswith("best")]


def test_analysis_gives_a_line_for_each_move() -> None:
    win, draw = Engine().analyse(Game(ENDING), nodes=10_000, multipv=9)
    assert (win.move, win.score, win.exact, win.pv) == (9, 400, True, [9])
    assert (win.wdl, draw.wdl) == ((1000, 0, 0), (0, 1000, 0))

    game = Game(start="alternating")
    assert len(Engine().analyse(game, movetime=5)) == 1
    lines = Engine(multipv=3, threads=2).analyse(game, depth=6)
    assert [line.depth for line in lines] == [6, 6, 6]
    assert lines[0].score >= lines[1].score >= lines[2].score
    for hole in lines[0].pv:
        game.push(hole)
    assert Engine().analyse(Game(OVER), depth=1) == []


def test_another_net_gives_other_scores() -> None:
    game = Game(start="alternating")
    old = Engine(eval_file=ROOT / "fixtures" / "nets" / "v1.net")
    assert old.analyse(game, depth=2, multipv=9) != Engine().analyse(
        game, depth=2, multipv=9
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"hash": 0}, "hash: expected a whole number from 1"),
        ({"hash": 1 << 20}, "memory"),
        ({"skill": 2.5}, "found '2.5'"),
        ({"thraeds": 2}, "found 'thraeds'"),
        ({"eval_file": "missing.net"}, "missing.net"),
        ({"first_turn_claims": False}, "give it to Game"),
    ],
)
def test_a_wrong_option_is_named(options: dict[str, Any], cause: str) -> None:
    with pytest.raises((ValueError, MemoryError), match=cause):
        Engine(**options)


@pytest.mark.parametrize(
    ("fen", "limits", "cause"),
    [
        (ENDING, {}, "expected a limit"),
        (ENDING, {"nodes": -1}, "nodes: expected a whole number"),
        (ENDING, {"movetime": 0.05}, "movetime: .* found 0.05"),
        (ENDING, {"depth": "3"}, "depth: .* found '3'"),
        (OVER, {"depth": 1}, "the game is over"),
    ],
)
def test_a_wrong_search_is_named(fen: str, limits: dict[str, Any], cause: str) -> None:
    with pytest.raises((ValueError, TypeError), match=cause):
        Engine().play(Game(fen), **limits)


@pytest.mark.parametrize("name", ["solved", "passing-solved"])
def test_solve_proves_the_margins_of_the_vectors(name: str) -> None:
    rows = [row for row in vectors(name) if int(row["live_beans"]) <= 10]
    assert len(rows) > 3
    for row in rows:
        game = Game(row["position"], passing=name == "passing-solved")
        solution = gobeta.solve(game, hash=16)
        assert (solution.solved, solution.margin) == (True, int(row["margin"]))
        assert gobeta.solve(game, wdl=True, hash=16).result == solution.result
        assert solution.pv[0] in game.legal_moves()


def test_solve_claims_no_more_than_it_proved() -> None:
    solution = gobeta.solve(Game(), movetime=10, hash=16)
    assert (solution.solved, solution.margin, solution.pv) == (False, None, [])
    assert solution.lower < solution.upper
    assert gobeta.solve(Game(OVER)).margin == -1


# The timer's thread can only send the signal if the work has let go of the GIL.
INTERRUPTED = """
import signal, threading, gobeta, numpy
signal.signal(signal.SIGINT, signal.default_int_handler)
game = gobeta.Game(start="alternating")
engine = gobeta.Engine()
try:
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    {call}
except KeyboardInterrupt:
    print("interrupted", engine.play(game, depth=1) in game.legal_moves())
"""


@pytest.mark.parametrize(
    "call",
    [
        "engine.play(game, movetime=10**8)",
        "engine.analyse(game, nodes=10**15, multipv=9)",
        "gobeta.solve(gobeta.Game())",
        "gobeta.label([game] * 1000, nodes=10**15)",
        "gobeta.selfplay(1000, nodes=10**15)",
        "gobeta.match(['gobeta', 'gobeta'], games=10**5, nodes=10**7, out='games')",
    ],
)
def test_long_work_lets_threads_run_and_stops_on_ctrl_c(call: str) -> None:
    command = [sys.executable, "-c", INTERRUPTED.format(call=call)]
    output = subprocess.check_output(command, text=True, timeout=PATIENCE)
    assert output == "interrupted True\n"
