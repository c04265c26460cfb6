"""Random playouts of the trick games, which run in vector lanes."""

from collections.abc import Iterator, Sequence

import numpy as np

import cardcore as cc
from bench.deals import POSITIONS, positions
from bench.versus import peer
from bench.versus.timing import Comparison, Workload

EACH = 16_384
DEALT_HEARTS = "our Hearts from a dealt position"


def playouts(
    states: Sequence[cc.State], units_per_playout: int = 1, each: int = EACH, threads: int = 1
) -> Workload:
    out = np.empty((each, states[0].game.players), np.int16)

    def run() -> float:
        for state in states:
            state.playouts(each, seed=0, threads=threads, out=out)
        return len(states) * each * units_per_playout

    return run


def moves_in_playouts(game: cc.Game, after: int = 0) -> Workload:
    """For games whose deals all have `max_length` moves."""
    return playouts(positions(game, after), game.max_length - after)


def simulation(game: cc.Game) -> Workload:
    out = np.empty((4 * EACH, game.players), np.int16)
    return lambda: len(cc.simulate(game, len(out), seed=0, out=out))


def comparisons() -> Iterator[Comparison]:
    with_passing = cc.Hearts.preset("openspiel")
    hearts = with_passing.replace(passing=False)
    dealt = positions(hearts)
    yield Comparison(
        "Hearts playouts from a dealt position",
        "playouts",
        playouts(dealt),
        peer.ROLLOUTS,
        peer.rollouts(dealt),
        {"baseline": 150, "avx2": 400, "avx512": 700},
    )
    # Three deals in four have a pass. OpenSpiel is spared the shuffle.
    numbered = [with_passing.deal(number, number=number) for number in range(POSITIONS)]
    yield Comparison(
        "Hearts simulate, with shuffle and passing",
        "deals",
        simulation(with_passing),
        peer.ROLLOUTS,
        peer.rollouts(numbered),
        {"avx2": 100, "avx512": 100},
    )

    hearts_moves = moves_in_playouts(hearts)
    for work, ours in [
        ("with passing", moves_in_playouts(with_passing)),
        ("from the start of trick 8", moves_in_playouts(hearts, after=28)),
        ("from the middle of trick 7", moves_in_playouts(hearts, after=26)),
    ]:
        yield Comparison(f"Hearts playouts {work}", "moves", ours, DEALT_HEARTS, hearts_moves, 0.5)
    for players in (3, 5):
        ours = moves_in_playouts(hearts.replace(players=players))
        work = f"Hearts playouts, {players} seats"
        yield Comparison(work, "cards", ours, DEALT_HEARTS, hearts_moves, 0.7)
    for players in range(2, 7):
        ours = moves_in_playouts(cc.JinxHearts(players=players, passing=False))
        work = f"Jinx Hearts playouts, {players} seats"
        yield Comparison(work, "cards", ours, DEALT_HEARTS, hearts_moves, 0.7)
    # A first deal's quints cannot reach the default target, so every card is played.
    ours = moves_in_playouts(cc.Quinto())
    yield Comparison("Quinto playouts", "cards", ours, DEALT_HEARTS, hearts_moves, 0.7)

    yield Comparison(
        "Hearts playouts on two threads",
        "playouts",
        playouts(dealt[:1], each=64 * EACH, threads=2),
        "one thread",
        playouts(dealt[:1], each=64 * EACH),
        1.7,
    )
