#!/usr/bin/env python3
"""A bot for Sulus Aidi: the rules, a shallow search and the UGI protocol.

To make it stronger, start with `evaluate`. Holes are 0 to 17 in here, and 1 to 18
in the protocol. Player 0 is p1, whose side is the first nine holes.
"""

from __future__ import annotations

import math
import random
import sys
import time
from dataclasses import dataclass, replace

NAME = "Python starter"
MAX_DEPTH = 4

SIDE = 9
HOLES = 18
MAX_LAPS = 1000
MAX_TURNS_UNCLAIMED = 200
START = "3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 race 0"


# ======================== IMPROVE THIS FUNCTION ========================
def evaluate(position: Position) -> float:
    """Guess by how many beans the player to move will win."""
    return position.lead()


# The rules


@dataclass(frozen=True)
class Position:
    """The board, and whose turn it is."""

    beans: tuple[int, ...]
    claims: frozenset[int]  # A claim belongs to the player from the other side.
    mover: int
    played: int
    racing: bool = False
    pick: int | None = None  # p1's pick in the race, if it is made and not sealed

    def moves(self) -> list[int]:
        """List the legal holes. There are none when the game is over."""
        if self.played >= MAX_TURNS_UNCLAIMED and not self.claims:
            return []
        side = range(self.mover * SIDE, (self.mover + 1) * SIDE)
        return [hole for hole in side if self.beans[hole] and hole not in self.claims]

    def lead(self) -> int:
        """Count the beans in the mover's claims, less those in the opponent's."""
        return sum(
            -self.beans[hole] if hole // SIDE == self.mover else self.beans[hole]
            for hole in self.claims
        )

    def play(self, hole: int) -> Position:
        """Return the position after a legal move."""
        if not self.racing:
            return self._sow(hole)
        if self.mover == 0:
            return replace(self, mover=1, pick=hole)
        if self.pick is None:
            raise ValueError("no move can follow a sealed pick")
        return self._race(self.pick, hole)

    def _sow(self, hole: int) -> Position:
        beans, claims = list(self.beans), self.claims
        for _ in range(MAX_LAPS):
            hand, beans[hole] = beans[hole], 0
            for _ in range(hand):
                hole = (hole + 1) % HOLES
                beans[hole] += 1
            if beans[hole] == 1 or hole in claims:
                break
            if beans[hole] == 4 and hole // SIDE != self.mover:
                claims |= {hole}
                break
        return Position(tuple(beans), claims, 1 - self.mover, self.played + 1)

    def _race(self, first: int, second: int) -> Position:
        """Sow both picks in step. Whoever stops first takes the first turn."""
        beans, at, laps = list(self.beans), [first, second], [1, 1]
        hands = [beans[first], beans[second]]
        beans[first] = beans[second] = 0
        stopped = []
        while any(hands):
            for player in (0, 1):
                if not hands[player]:
                    continue
                hole = at[player] = (at[player] + 1) % HOLES
                beans[hole] += 1
                hands[player] -= 1
                if hands[player]:
                    continue
                if beans[hole] == 1 or laps[player] == MAX_LAPS:
                    stopped.append(player)
                else:
                    hands[player], beans[hole] = beans[hole], 0
                    laps[player] += 1
        return Position(tuple(beans), self.claims, stopped[0], 0)


def perft(position: Position, depth: int) -> int:
    """Count the ways to play `depth` moves, which tests the rules."""
    if depth <= 0:
        return 1
    return sum(perft(position.play(hole), depth - 1) for hole in position.moves())


# The search


def search(
    position: Position, depth: int, alpha: float, beta: float, deadline: float
) -> float:
    """Find the position's value for its mover, by negamax with alpha-beta."""
    moves = position.moves()
    if not moves:
        return position.lead()
    if depth == 0:
        return evaluate(position)
    if time.monotonic() > deadline:
        raise TimeoutError
    for hole in moves:
        value = -search(position.play(hole), depth - 1, -beta, -alpha, deadline)
        alpha = max(alpha, value)
        if alpha >= beta:
            break
    return alpha


def choose(position: Position, max_depth: int, deadline: float) -> int:
    """Search one turn deeper at a time, and return the last finished choice."""
    moves = position.moves()
    if position.racing:
        return random.choice(moves)
    choice = moves[0]
    for depth in range(1, max_depth + 1):
        best, alpha = choice, -math.inf
        try:
            for hole in moves:
                after = position.play(hole)
                value = -search(after, depth - 1, -math.inf, -alpha, deadline)
                if value > alpha:
                    best, alpha = hole, value
        except TimeoutError:
            break
        choice = best
        say(f"info depth {depth} score cp {round(100 * alpha)} pv {choice + 1}")
    return choice


# The protocol


def say(line: str) -> None:
    """Send a line. Without the flush, the referee would never see it."""
    print(line, flush=True)


def read_position(words: list[str]) -> Position:
    """Read what follows `position`: `startpos` or `fen F`, and any `moves`."""
    end = words.index("moves") if "moves" in words else len(words)
    board, turn, *played = START.split() if "startpos" in words else words[1:end]
    counts = board.replace("/", ",").split(",")
    pick = turn.partition(":")[2]
    position = Position(
        beans=tuple(int(count.rstrip("*")) for count in counts),
        claims=frozenset(hole for hole in range(HOLES) if "*" in counts[hole]),
        mover=0 if turn in ("p1", "race") else 1,
        played=int(played[0]) if played else 0,
        racing=turn.startswith("race"),
        pick=int(pick) - 1 if pick.isdigit() else None,
    )
    for word in words[end:]:
        if word == "?":
            position = replace(position, mover=1)
        elif word != "moves":
            if int(word) - 1 not in position.moves():
                raise ValueError(f"{word} is not a legal move")
            position = position.play(int(word) - 1)
    return position


def go(position: Position, words: list[str]) -> None:
    """Answer `go`, within half of a movetime and a twentieth of a clock."""

    def limit(name: str) -> float:
        return int(words[words.index(name) + 1]) if name in words else math.inf

    millis = min(limit("movetime") / 2, limit(f"p{position.mover + 1}time") / 20)
    deadline = time.monotonic() + millis / 1000
    depth = int(min(limit("depth"), MAX_DEPTH))
    move = choose(position, depth, deadline) + 1 if position.moves() else "none"
    say(f"bestmove {move}")


def query(position: Position, question: str) -> str:
    """Answer a runner that does not know the rules, such as cutegames."""
    if question == "p1turn":
        return "true" if position.mover == 0 else "false"
    if question == "gameover":
        return "false" if position.moves() else "true"
    if question != "result" or position.moves():
        return "none"
    if position.lead() == 0:
        return "draw"
    return "p1win" if (position.lead() > 0) == (position.mover == 0) else "p2win"


def main() -> None:
    """Answer commands until `quit`, and pass over those that we do not know."""
    position = read_position(["startpos"])
    for line in sys.stdin:
        command, *words = line.split() or [""]
        if command == "ugi":
            say(f"id name {NAME}\nugiok")
        elif command == "isready":
            say("readyok")
        elif command == "position":
            position = read_position(words)
        elif command == "go":
            go(position, words)
        elif command == "query":
            say(f"response {query(position, words[0])}")
        elif command == "perft":
            say(f"response {perft(position, int(words[-1]))}")
        elif command == "quit":
            break


if __name__ == "__main__":
    main()
