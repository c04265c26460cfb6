"""Print how far each bot leads the one below it: `python -m bench.strength`.

Each row is a `cc.duel`, and its lead is in points a seat a deal. The status is 1 if any lead is
under three standard errors.
"""

import argparse
import os
import sys
import time
from concurrent.futures import Executor, ProcessPoolExecutor
from typing import NamedTuple

import cardcore as cc
from cardcore._games import GAMES

TARGET = 3  # standard errors


class Trial(NamedTuple):
    rival: str
    deals: int
    is_timed: bool


TRIALS = {
    "heuristic": Trial("random", 600, is_timed=False),
    "policy": Trial("heuristic", 2400, is_timed=False),
    "pimc": Trial("policy", 240, is_timed=True),
    "ismcts": Trial("policy", 240, is_timed=True),
    "expert": Trial("policy", 240, is_timed=True),
}


def print_row(game: cc.Game, bot: str, options: argparse.Namespace, pool: Executor) -> float:
    """Return the lead in standard errors."""
    trial = TRIALS[bot]
    budget = {"seconds": options.ms / 1000} if trial.is_timed else {}
    one, other = cc.bots.make(bot, 0, **budget), cc.bots.make(trial.rival, 1)
    start = time.perf_counter()
    result = cc.duel(game, one, other, options.deals or trial.deals, options.seed, pool)
    lead, error = result.margin(0, 1)
    ratio: float = lead / error if error else 0.0
    label = f"`{bot}`" + (f" at {options.ms:g} ms" if trial.is_timed else "")
    print(
        f"| {game.title} | {label} | `{trial.rival}` | {result.deals} | {lead:+.2f} "
        f"| {error:.2f} | {ratio:.1f} | {time.perf_counter() - start:.0f} |",
        flush=True,
    )
    return ratio


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES))
    parser.add_argument("--bots", nargs="+", choices=TRIALS, default=list(TRIALS))
    parser.add_argument("--deals", type=int, help="in place of each row's own number")
    parser.add_argument("--ms", type=float, default=20, help="a search bot's time for each move")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("| game | bot | against | deals | lead | standard error | ratio | seconds |")
    print("|---|---|---|--:|--:|--:|--:|--:|")
    misses = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for name in options.games:
            for bot in options.bots:
                if not print_row(cc.game(name), bot, options, pool) >= TARGET:
                    misses.append(f"{name}: {bot} does not lead {TRIALS[bot].rival}")
    for miss in misses:
        print(f"{miss} by {TARGET} standard errors", file=sys.stderr)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
