"""`Game`, against the vectors of the rules and with wrong arguments."""

import copy
import pickle
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest
from common import ENDING, vectors

from gobeta import Game, IllegalMoveError, Rules


def perft(game: Game, depth: int) -> int:
    if depth == 0:
        return 1
    paths = 0
    for hole in game.legal_moves():
        game.push(hole)
        paths += perft(game, depth - 1)
        assert game.pop() == hole
    return paths


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("turns", {}),
        ("passing-turns", {"passing": True}),
        ("first-turn", {"first_turn_claims": False}),
    ],
)
def test_turns(name: str, rules: Rules) -> None:
    for row in vectors(name):
        game = Game(row["position"], **rules)
        game.push(int(row["move"]))
        assert game.fen() == row["after"]
        if "result" in row:
            assert (game.result() or "none") == row["result"]


def test_races() -> None:
    for row in vectors("race"):
        game = Game()
        game.push(int(row["p1_pick"]))
        game.push(int(row["p2_pick"]))
        assert game.fen() == row["position"]
        assert game.turn == row["position"].split()[1]


def test_endings() -> None:
    for row in vectors("endings"):
        plain = Game(row["position"])
        owner = Game(row["position"], leftovers="owner")
        for game, suffix in [(plain, ""), (owner, "_leftovers_owner")]:
            assert game.is_over()
            assert game.legal_moves() == []
            assert game.result() == row["result" + suffix]
            assert "{} {}".format(*game.score()) == row["score" + suffix]


def test_perft() -> None:
    rows = [row for row in vectors("perft") if int(row["nodes"]) < 200_000]
    assert len(rows) > 5
    for row in rows:
        assert perft(Game(row["position"]), int(row["depth"])) == int(row["nodes"])


def test_copies_and_pickles_keep_the_rules_and_the_moves() -> None:
    game = Game(leftovers="owner", passing=True, first_turn_claims=False)
    game.push(1)
    game.push(np.int64(12))
    twins = [game.copy(), copy.copy(game), copy.deepcopy(game)]
    for protocol in range(2, pickle.HIGHEST_PROTOCOL + 1):
        twins.append(pickle.loads(pickle.dumps(game, protocol)))
    for twin in twins:
        assert twin == game
        assert twin.rules == game.rules
        assert [twin.pop(), twin.pop()] == [12, 1]
        assert twin != game
    assert game.moves == [1, 12]
    assert pickle.loads(pickle.dumps(Game())) == Game()
    assert eval(repr(game)) == game.sealed()


def test_a_sealed_pick() -> None:
    game = Game()
    game.push("?")
    assert pickle.loads(pickle.dumps(game)).moves == ["?"]
    with pytest.raises(IllegalMoveError, match="sealed pick"):
        game.push(10)
    assert game.pop() == "?"
    game.push(4)
    assert game.sealed().fen().endswith("race:? 0")


def test_the_board_and_the_laps() -> None:
    game = Game(start="alternating")
    assert game.laps(9) == [(9, 3, 12, "new_claim")]
    game.push(9)
    assert game.claims() == {12: "p1"}
    assert [game.beans()[hole] for hole in (8, 9, 10)] == [3, 0, 4]
    assert str(game).splitlines()[0].split() == ["3", "3", "3", "4*", "4", "4"]
    svg = ElementTree.fromstring(game._repr_svg_())
    assert len(svg.findall(".//{*}circle")) == 18
    assert "4*" in svg.itertext()


@pytest.mark.parametrize(
    ("move", "error", "cause"),
    [
        (2, IllegalMoveError, "the hole is empty"),
        (10, IllegalMoveError, "not on p1's side"),
        (0, IllegalMoveError, "from 1 to 18, found 0"),
        (-1, IllegalMoveError, "found -1"),
        (257, IllegalMoveError, "found 257"),
        (10**30, IllegalMoveError, "from 1 to 18"),
        ("e2e4", IllegalMoveError, "found 'e2e4'"),
        (1.0, TypeError, "found 1.0"),
        (True, TypeError, "found True"),
        (None, TypeError, "found None"),
    ],
)
def test_a_wrong_move_changes_nothing(
    move: object, error: type[Exception], cause: str
) -> None:
    game = Game(ENDING)
    with pytest.raises(error, match=cause):
        game.push(move)  # type: ignore[arg-type]
    assert game == Game(ENDING)
    with pytest.raises(IndexError, match="no move"):
        game.pop()


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"fen": "1,2/3 p1"}, "fen: expected a board of nine counts"),
        ({"start": "late"}, "start: expected simultaneous or alternating"),
        ({"leftovers": "mine"}, "leftovers: expected uncounted or owner"),
        ({"fen": ENDING, "start": "alternating"}, "found both"),
        ({"passing": "no"}, "passing"),
        ({"pasing": True}, "pasing"),
    ],
)
def test_a_wrong_argument_is_named(keywords: dict[str, Any], cause: str) -> None:
    with pytest.raises((ValueError, TypeError), match=cause):
        Game(**keywords)
