"""Dealing Hearts under constraints, with the making of the table, beside plain shuffles."""

from collections.abc import Iterator
from functools import partial

import cardcore as cc
from bench.versus.timing import Comparison

DEALS = 300_000
SIZE = 1024
GAME = cc.Hearts()

Where = list[tuple[int, str, int | range]]
CASES: dict[str, Where] = {
    "three given cards, a void and two long suits": [
        (0, "QS AH KH", 3),
        (1, "C", 0),
        (2, "D", range(7, 14)),
        (3, "S", range(6, 14)),
    ],
    "all 16 suit lengths from 1 to 9": [
        (seat, suit, range(1, 10)) for seat in range(4) for suit in "CDHS"
    ],
}


def sample(where: Where) -> float:
    return len(GAME.sample_hands(DEALS, 0, where=where))


def comparisons() -> Iterator[Comparison]:
    for name, where in CASES.items():
        yield Comparison(
            work=f"Hearts sample_hands of {DEALS:,} deals with {name}",
            unit="deals",
            ours=partial(sample, where),
            against=f"our new Batch of {SIZE:,}",
            peer=lambda: len(cc.Batch(GAME, SIZE, 0)),
            target=0.2,
        )
