"""The types that several parts share."""

from typing import Literal, TypedDict

Player = Literal["p1", "p2"]
Result = Literal["p1win", "p2win", "draw"]
Start = Literal["simultaneous", "alternating"]
Leftovers = Literal["uncounted", "owner"]
Landing = Literal["relay", "empty", "new_claim", "old_claim", "limit"]


class Rules(TypedDict, total=False):
    """The keywords that choose the rules, as `Game` takes them."""

    leftovers: Leftovers
    passing: bool
    first_turn_claims: bool
