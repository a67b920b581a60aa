"""`match`, from an environment that is not activated."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pytest

import gobeta


@pytest.fixture(autouse=True)
def _not_activated(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", os.defpath)


def test_keywords_become_settings() -> None:
    weak = {"command": "gobeta", "name": "weak", "option": {"Skill": 0}}
    settings: dict[str, Any] = {"games": 6, "nodes": 2000, "out": Path("my games")}
    settings |= {"passing": True, "first_turn_claims": False, "anchor": {"weak": -50}}
    engines: list[str | Mapping[str, object]] = [weak, "gobeta"]
    first, last = gobeta.match(engines, **settings)
    assert (first.name, first.rank, first.games, first.forfeits) == ("gobeta", 1, 6, 0)
    assert (last.name, last.losses, last.elo) == ("weak", first.wins, -50)
    lines = Path("my games/games.jsonl").read_text().splitlines()
    record = json.loads(lines[0])
    assert (record["passing"], record["first_turn_claims"]) == (True, False)

    assert gobeta.match(engines, **settings) == [first, last]
    assert Path("my games/games.jsonl").read_text().splitlines() == lines


def test_a_switch_that_is_off_is_never_ignored() -> None:
    own = {"command": "gobeta", "name": "own", "restart": False}
    gobeta.match(
        [own, "gobeta"], games=2, depth=1, restart=True, log=False, out="games"
    )
    engines = json.loads(Path("games/match.json").read_text())["settings"]["engines"]
    assert [engine.get("restart", False) for engine in engines] == [False, True]
    with pytest.raises(ValueError, match="cannot override config"):
        gobeta.match(config="match.toml", passing=False)


def test_an_undecided_test_still_has_standings() -> None:
    standings = gobeta.match(
        ["gobeta"] * 2, games=2, depth=1, sprt=(-5, 5), out="games"
    )
    assert [row.games for row in standings] == [2, 2]


@pytest.mark.parametrize(
    ("engine", "settings", "cause"),
    [
        ("./missing", {"depth": 1}, "missing"),
        ("gobeta", {}, "limit"),
        ("gobeta", {"movtime": 5}, "movtime(.|\n)*movetime"),
        ("gobeta", {"depth": 1, "games": -2}, "games"),
        ("gobeta", {"depth": 1, "option": {"Hash": 0}}, "Hash"),
    ],
)
def test_a_wrong_setting_is_named(
    engine: str, settings: dict[str, Any], cause: str
) -> None:
    with pytest.raises(gobeta.MatchError, match=cause):
        gobeta.match(["gobeta", engine], out="games", **settings)
