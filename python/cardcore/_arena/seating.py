"""Who sits where in each play of each deal."""

import math
import random
from functools import lru_cache
from itertools import combinations, permutations
from typing import NamedTuple

from cardcore._games.base import Game

SEATINGS = ("fixed", "mixed")

# For each seat, the place of its player among the players.
Places = tuple[int, ...]


class Arrangement(NamedTuple):
    """The plays of one deal, which between them give every player every seat."""

    plays: tuple[Places, ...]
    turns: tuple[tuple[tuple[int, int], ...], ...]  # for each player, every (play, seat) it has


def sides_of(game: Game) -> int:
    """How many players an arena takes: one for each seat, or for each team."""
    return game._sides


@lru_cache(maxsize=16)
def cycle_of(game: Game, players: int, seating: str, seed: int) -> tuple[Arrangement, ...]:
    """Deal n has item `n % len(cycle)`. A cycle has each arrangement once with each dealer.

    The direction of the pass goes round with the dealer. Fewer players than sides make a duel.
    """
    seats = game.players
    if players < sides_of(game):
        halves = _halves(seats) if seating == "mixed" else [tuple(range(0, seats, 2))]
        arrangements = [_swapped(half, seats) for half in halves]
    else:
        others = range(1, players)
        orders = permutations(others) if seating == "mixed" else [tuple(others)]
        arrangements = [_rotated((0, *order), seats) for order in orders]
    # In a random order, part of a cycle favours nobody. Only `random()` is the same in all Pythons.
    draws = random.Random(seed)
    arrangements.sort(key=lambda _: draws.random())
    count = len(arrangements)
    # Each deal takes the next arrangement, and one is skipped when the pairs would repeat.
    lap = math.lcm(count, seats)
    return tuple(arrangements[(n + n // lap) % count] for n in range(count * seats))


def _halves(seats: int) -> list[tuple[int, ...]]:
    """Each way to split the table in two, given by one of its parts."""
    return [half for half in combinations(range(seats), seats // 2) if seats % 2 or 0 in half]


def _swapped(half: tuple[int, ...], seats: int) -> Arrangement:
    first = tuple(int(seat not in half) for seat in range(seats))
    second = tuple(1 - place for place in first)
    # Both sides add up seat by seat, so that equal play rounds to equal returns.
    turns = tuple(tuple(zip(plays, range(seats), strict=True)) for plays in (first, second))
    return Arrangement((first, second), turns)


def _rotated(order: Places, seats: int) -> Arrangement:
    sides = len(order)
    plays = tuple(
        tuple(order[(seat - rotation) % sides] for seat in range(seats))
        for rotation in range(sides)
    )
    cells = [(play, seat) for play in range(sides) for seat in range(seats)]
    turns = tuple(
        tuple((play, seat) for play, seat in cells if plays[play][seat] == place)
        for place in range(sides)
    )
    return Arrangement(plays, turns)
