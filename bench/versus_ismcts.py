"""Play Hearts against OpenSpiel's C++ ISMCTSBot at equal time: `python -m bench.versus_ismcts`.

Two seats of each side play every deal four times, with the seats rotated. There is no pass, since
OpenSpiel 2.0's bot crashes when it is asked to pick for a seat whose giver has picked already.
"""

import argparse
import contextlib
import functools
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field

import pyspiel

import cardcore as cc
from bench.versus.peer import mirror, our_card, spiel_card
from cardcore.bots._ismcts import IsmctsBot
from cardcore.bots._pimc import PimcBot

GAME = cc.Hearts(passing=False)
BOTS = {"pimc": PimcBot, "ismcts": IsmctsBot}
# In points. It chooses about equally well with anything from 10 to 40, and worse with less.
PEER_UCT = 20.0
RETRIES = 3


@dataclass
class Side:
    """What one side did in the rotations of one deal."""

    scores: list[int] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)  # for each move that was not forced


def peer_bot(seed: int, uct: float, simulations: int, seconds: float = -1) -> pyspiel.ISMCTSBot:
    """One rollout for each simulation, a new world each time, and the most visited move."""
    return pyspiel.ISMCTSBot(
        seed,
        pyspiel.RandomRolloutEvaluator(1, seed),
        uct,
        simulations,
        final_policy_type=pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
        max_wall_clock_time=seconds,
    )


def peer_move(peer: pyspiel.ISMCTSBot, twin: pyspiel.State) -> int:
    """It raises if its time ends before its second simulation, as on a busy machine: ask again."""
    for _ in range(RETRIES):
        with contextlib.suppress(pyspiel.SpielError):
            return our_card(peer.step(twin))
    return our_card(peer.step(twin))


def play_deal(options: argparse.Namespace, number: int) -> tuple[Side, Side]:
    bot = BOTS[options.bot](options.seed, seconds=options.ms / 1000)
    peer = peer_bot(number, options.uct, 10**9, options.ms / 1000)
    ours, theirs = Side(), Side()
    for rotation in range(4):
        side_of = [ours if (seat + rotation) % 4 < 2 else theirs for seat in range(4)]
        state = GAME.deal(options.seed, number)
        twin = mirror(state)
        while (seat := state.player) is not None:
            moves = state.legal_moves()
            assert moves == sorted(map(our_card, twin.legal_actions()))
            move = moves[0]
            if len(moves) > 1:
                start = time.perf_counter()
                move = bot(state.view(seat)) if side_of[seat] is ours else peer_move(peer, twin)
                side_of[seat].seconds.append(time.perf_counter() - start)
            state.play(move)
            twin.apply_action(spiel_card(move))
        assert [26 - score for score in state.scores()] == twin.returns()
        for side, score in zip(side_of, state.scores(), strict=True):
            side.scores.append(score)
    return ours, theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bot", choices=BOTS, default="pimc")
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--ms", type=float, default=20, help="for each move")
    parser.add_argument("--uct", type=float, default=PEER_UCT, help="OpenSpiel's constant")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2, help="processes; at most one for each core")
    options = parser.parse_args()
    if options.deals < 2:
        parser.error("a standard error needs at least two deals")
    with ProcessPoolExecutor(options.jobs) as pool:
        deals = list(pool.map(functools.partial(play_deal, options), range(options.deals)))

    print("| bot | points a deal | measured ms a move |")
    print("|---|--:|--:|")
    for index, name in enumerate([f"cardcore's {options.bot}", "OpenSpiel's ISMCTSBot"]):
        points = statistics.fmean(score for deal in deals for score in deal[index].scores)
        seconds = statistics.fmean(spent for deal in deals for spent in deal[index].seconds)
        print(f"| {name} | {points:.2f} | {1000 * seconds:.2f} |")
    margins = [statistics.fmean(peer.scores) - statistics.fmean(own.scores) for own, peer in deals]
    margin, error = statistics.fmean(margins), statistics.stdev(margins) / len(margins) ** 0.5
    print(f"\nMargin: {margin:.2f} ± {error:.2f} points a deal, over {len(margins)} deals.")


if __name__ == "__main__":
    main()
