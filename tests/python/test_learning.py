"""The environment, `Batch`, `label` and `selfplay`, each against `Game`."""

import json
import subprocess
from typing import Any

import numpy as np
import pytest
from common import ENDING, OVER, random_positions
from pettingzoo.test.api_test import api_test
from pettingzoo.test.seed_test import seed_test

import gobeta
from gobeta import Game, IllegalMoveError

VARIANTS: list[dict[str, Any]] = [
    {},
    {"leftovers": "owner"},
    {"start": "alternating", "passing": True, "first_turn_claims": False},
]


def lead(game: Game, player: str) -> int:
    p1, p2 = game.score()
    return p1 - p2 if player == "p1" else p2 - p1


def test_an_observation_is_from_the_players_side() -> None:
    game = Game(start="alternating")
    game.push(9)
    p1 = [3] * 8 + [0]
    p2 = [4, 4, 4] + [3] * 6
    claim = [0, 0, 1] + [0] * 6
    assert gobeta.observe(game).tolist() == [*p2, *p1, *claim, *[0] * 9, 0, 1]
    assert gobeta.observe(game, "p1").tolist() == [*p1, *p2, *[0] * 9, *claim, 0, 1]
    actions = np.flatnonzero(gobeta.action_mask(game))
    assert [gobeta.hole_of(game, action) for action in actions] == game.legal_moves()
    assert gobeta.observe(Game())[36] == 1


def test_an_observation_has_every_count_in_every_hole() -> None:
    for hole in range(18):
        for cell in ("54", "54*", "41", "0*"):
            cells = ["0"] * hole + [cell] + ["0"] * (17 - hole)
            game = Game(f"{','.join(cells[:9])}/{','.join(cells[9:])} p1 1000")
            claims = [number in game.claims() for number in range(1, 19)]
            expected = [*game.beans().values(), *claims, 0, 200]
            assert gobeta.observe(game).tolist() == expected


# The advice is on forms that PettingZoo's own board games have too.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("variant", VARIANTS)
def test_pettingzoos_own_tests(variant: dict[str, Any]) -> None:
    api_test(gobeta.env(**variant), num_cycles=300)
    seed_test(lambda: gobeta.env(**variant))


def test_p2_never_sees_the_pick() -> None:
    seen = set()
    for action in range(9):
        env = gobeta.env(render_mode="ansi")
        env.step(action)
        assert env.agent_selection == "p2"
        seen.add(repr([env.last(), env.render(), env.game, env.game.moves]))
    assert len(seen) == 1


def test_the_environment_rewards_the_winner() -> None:
    env = gobeta.env()
    game = Game()
    with pytest.raises(IllegalMoveError, match="from 0 to 8, found 9"):
        env.step(9)
    rewards = {}
    for agent in env.agent_iter():
        _, rewards[agent], is_over, _, _ = env.last()
        assert is_over == game.is_over()
        if is_over:
            env.step(None)
            continue
        assert agent == game.turn
        hole = game.legal_moves()[-1]
        game.push(hole)
        env.step((hole - 1) % 9)
    assert game.result() != "draw"
    assert rewards == {agent: np.sign(lead(game, agent)) for agent in ("p1", "p2")}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_batch_plays_as_single_games_do(variant: dict[str, Any]) -> None:
    dice = np.random.default_rng(1)
    batch = gobeta.Batch(16, **variant)
    games = [Game(**variant) for _ in range(16)]
    step = batch.reset()
    ended = 0
    for _ in range(200):
        actions = (dice.uniform(1, 2, step.masks.shape) * step.masks).argmax(axis=1)
        step = batch.step(actions)
        for index, game in enumerate(games):
            mover = game.turn
            game.push(gobeta.hole_of(game, actions[index]))
            margin = lead(game, mover) if game.is_over() else 0
            assert step.done[index] == game.is_over()
            assert (step.margins[index], step.rewards[index]) == (
                margin,
                np.sign(margin),
            )
            if game.is_over():
                ended += 1
                game = games[index] = Game(**variant)
            assert batch.game(index) == game.sealed()
            assert ["p1", "p2"][step.players[index]] == game.turn
            assert (step.observations[index] == gobeta.observe(game)).all()
            assert (step.masks[index] == gobeta.action_mask(game)).all()
    assert ended > 16


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([0, 2], "game 1: .* hole 12: the hole is claimed"),
        ([0, 9], "game 1: expected an action from 0 to 8, found 9"),
        ([-1, 0], "game 0: .* found -1"),
        ([0], r"shape \(2,\), found \(1,\)"),
        ([0.0, 1.5], "whole numbers"),
    ],
)
def test_a_wrong_step_changes_no_game(actions: list[float], cause: str) -> None:
    batch = gobeta.Batch(2, start="alternating")
    batch.step([8, 8])
    before = batch.game(0)
    with pytest.raises((ValueError, TypeError), match=cause):
        batch.step(actions)
    assert batch.game(0) == before


def test_both_doors_give_the_same_labels_on_any_number_of_threads() -> None:
    fens = [*random_positions(300), OVER]
    labels = gobeta.label(iter(fens), nodes=1000, threads=3)
    command = [str(gobeta.program()), "analyse", "--file", "-", "--json"]
    command += ["--nodes", "1000", "--threads", "1"]
    output = subprocess.check_output(command, input="\n".join(fens), text=True)
    rows = [json.loads(line) for line in output.splitlines()]
    assert labels.fens == [row["fen"] for row in rows] == fens
    assert (np.isfinite(labels.scores) == labels.masks).all()
    assert labels.exact.any()
    for index, row in enumerate(rows):
        assert len(row["moves"]) == labels.masks[index].sum()
        for move in row["moves"]:
            action = (move["move"] - 1) % 9
            assert labels.scores[index, action] == move["score"]
            assert labels.exact[index, action] == move["exact"]


def test_an_exact_label_is_what_the_solver_proves() -> None:
    labels = gobeta.label(random_positions(200), nodes=3000, leftovers="owner")
    assert labels.exact.sum() > 20
    for index, action in np.argwhere(labels.exact):
        game = Game(labels.fens[index], leftovers="owner")
        sign = 1 if game.turn == "p1" else -1
        game.push(gobeta.hole_of(game, action))
        margin = gobeta.solve(game, hash=4).margin
        assert margin == sign * labels.scores[index, action] / 100


def test_label_takes_games_and_names_what_it_cannot_take() -> None:
    labels = gobeta.label([Game(ENDING), Game(ENDING, leftovers="owner")])
    assert labels.scores[:, 8].tolist() == [400, 500]
    assert gobeta.label([]).scores.shape == (0, 9)
    with pytest.raises(ValueError, match=r"positions\[1\]: expected a board"):
        gobeta.label([ENDING, "nonsense"])
    with pytest.raises(TypeError, match="a single one"):
        gobeta.label(ENDING)
    with pytest.raises(ValueError, match="threads: expected a whole number"):
        gobeta.label([ENDING], threads=0)


@pytest.mark.parametrize("variant", VARIANTS)
def test_selfplay_gives_whole_games_and_none_twice(variant: dict[str, Any]) -> None:
    data = gobeta.selfplay(40, depth=1, temperature=0.05, seed=1, **variant)
    games = set()
    for number in range(40):
        game = Game(**variant)
        rows = np.flatnonzero(data.games == number)
        movers = []
        for row in rows:
            assert data.fens[row] == game.sealed().fen()
            movers.append(game.turn)
            game.push(gobeta.hole_of(game, data.actions[row]))
        assert game.is_over()
        assert data.margins[rows].tolist() == [lead(game, mover) for mover in movers]
        games.add(tuple(game.moves))
    assert len(games) == data.games[-1] + 1 == 40


def test_the_seed_decides_the_games_and_the_temperature_their_care() -> None:
    def play(seed: int, temperature: float, threads: int) -> gobeta.SelfPlay:
        return gobeta.selfplay(
            10, nodes=100, seed=seed, temperature=temperature, threads=threads
        )

    def mean_cost(data: gobeta.SelfPlay) -> float:
        played = data.scores[np.arange(len(data)), data.actions]
        return float((data.scores.max(axis=1) - played).mean())

    careful = play(1, 0.5, threads=1)
    assert careful.fens == play(1, 0.5, threads=3).fens != play(2, 0.5, threads=1).fens
    assert (gobeta.label(careful.fens, nodes=100).scores == careful.scores).all()
    assert 0 < 3 * mean_cost(careful) < mean_cost(play(1, 20, threads=1))


def test_selfplay_refuses_what_it_cannot_give() -> None:
    for temperature in (0, -1, float("nan")):
        with pytest.raises(ValueError, match="a temperature above 0"):
            gobeta.selfplay(1, temperature=temperature)
    with pytest.raises(ValueError, match="raise the temperature"):
        gobeta.selfplay(400, depth=1, temperature=1e-9, seed=1, start="alternating")
