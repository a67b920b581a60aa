"""Matches, which the wheel's own program referees.

The referee is a process of its own. So its sandbox hides gobeta and not Python, and no
thread of the caller can disturb its clocks.
"""

import contextlib
import importlib.metadata
import json
import numbers
import os
import shlex
import subprocess
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Scalar = bool | int | float | str | os.PathLike[str]
Setting = Scalar | Sequence[Scalar] | Mapping[str, Scalar] | None

# The exit codes of a match that has standings, whatever its verdict.
PLAYED = (0, 1, 3, 4)
# The settings whose list is one value with commas, and not the flag several times.
JOINED = ("sprt", "affinity", "cores")


class MatchError(Exception):
    """The match was refused, or has no result. The message is the referee's."""


@dataclass(frozen=True)
class Standing:
    """One engine's results in a match."""

    name: str
    rank: int | None
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    points: float
    score: float | None
    """Its share of the points, from 0 to 1."""
    elo: float | None
    """Its rating, fitted to all the games. `anchor` fixes the scale."""
    elo_margin: float | None
    """Half the width of that rating's 95% interval."""


def program() -> Path:
    """Return the path of the `gobeta` program that was installed with this package."""
    for file in importlib.metadata.files("gobeta") or []:
        if file.name in ("gobeta", "gobeta.exe"):
            path = Path(os.path.normpath(file.locate()))
            if path.is_file():
                return path
    raise FileNotFoundError(
        "the gobeta program is not where the wheel put it; install the wheel again"
    )


def match(
    engines: Iterable[str | Mapping[str, object]] = (), **settings: Setting
) -> list[Standing]:
    """Play a match as `gobeta match` does, and return the standings, the best first.

    An engine is a command, or a dict of its `command` and its own keys. Each keyword is
    a flag, with `_` for `-`. A dict is the `NAME=VALUE` pairs of `option`, `env` or
    `anchor`. After Ctrl-C, the same call with the same `out` goes on with the match.
    """
    if isinstance(engines, str | Mapping):
        raise TypeError("engines: expected a list of engines, found a single one")
    arguments = ["match", "--json"]
    for engine in engines:
        arguments += ["--engine", *_engine_words(engine)]
    for name, value in settings.items():
        arguments += _flags(name, value, has_config=settings.get("config") is not None)
    results = json.loads(_run(arguments))
    return [_standing(row) for row in results["standings"]]


def _flags(name: str, value: Setting, has_config: bool) -> list[str]:
    """A switch's flag takes no value, and so can only turn it on."""
    if not isinstance(value, bool):
        return [f"--{word}" for word in _words(name, value)]
    is_on = value
    flag = name.replace("_", "-")
    if name == "first_turn_claims":
        is_on = not value
        flag = "no-first-turn-claims"
    if has_config and not is_on:
        raise ValueError(f"{name}={value} cannot override config; set it in that file")
    return [f"--{flag}"] if is_on else []


def _engine_words(engine: str | Mapping[str, object]) -> list[str]:
    if isinstance(engine, str):
        return [f"cmd={engine}"]
    if not isinstance(engine, Mapping):
        raise TypeError(f"engines: expected a command or a dict, found {engine!r}")
    keys = dict(engine)
    if "command" not in keys:
        raise ValueError(f"engines: expected the key 'command' in {engine!r}")
    words = _words("cmd", keys.pop("command"))
    for name, value in keys.items():
        words += _words(name, value)
    return words


def _words(name: str, value: object) -> list[str]:
    """Return a setting as `KEY=VALUE` words."""
    key = "option" if name == "options" else name.replace("_", "-")
    if value is None:
        return []
    if isinstance(value, Mapping):
        return [f"{key}={item}={_text(name, value[item])}" for item in value]
    if isinstance(value, list | tuple):
        texts = [_text(name, item) for item in value]
        if key in JOINED:
            return [f"{key}={','.join(texts)}"]
        if key == "args":
            return [f"{key}={shlex.join(texts)}"]
        return [f"{key}={text}" for text in texts]
    return [f"{key}={_text(name, value)}"]


def _text(name: str, value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, str | numbers.Real):
        return str(value)
    raise TypeError(f"{name}: expected a number, a text or a path, found {value!r}")


def _run(arguments: list[str]) -> str:
    """Run the program, and return what it prints."""
    referee = program()
    # As in an activated environment, `gobeta` and `python3` are those of this one.
    path = os.pathsep.join([str(referee.parent), *os.get_exec_path()])
    with subprocess.Popen(
        [referee, *arguments],
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            output, log = _wait(process)
        except BaseException:
            # Asked to end, the referee keeps its games and ends its engines.
            process.terminate()
            process.communicate()
            raise
    for line in log.splitlines():
        if line.startswith("warning: "):
            warnings.warn(line.removeprefix("warning: "), stacklevel=3)
    if process.returncode not in PLAYED:
        raise MatchError(_cause(log, process.returncode))
    return output


def _wait(process: subprocess.Popen[str]) -> tuple[str, str]:
    """A signal that came to another thread is handled only when this one wakes."""
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=0.1)


def _cause(log: str, code: int) -> str:
    """Return the referee's error, without its progress before or its usage after."""
    _, found, error = f"\n{log}".partition("\nerror: ")
    if not found:
        return f"the referee ended with code {code}:\n{log[-1000:].strip()}"
    return (
        error.partition("\nUsage: ")[0].partition("\nFor more information")[0].strip()
    )


def _standing(row: dict[str, Any]) -> Standing:
    return Standing(
        name=row["name"],
        rank=row.get("rank"),
        games=row["games"],
        wins=row["wins"],
        draws=row["draws"],
        losses=row["losses"],
        forfeits=row["forfeits"],
        points=row["points"],
        score=row["score"],
        elo=row["fitted"]["elo"],
        elo_margin=row["fitted"]["elo_margin"],
    )
