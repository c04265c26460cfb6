"""Print the strength of the policies and of search with them: `python -m bench.policies`.

A lead is in points a seat a deal, from a duel. The status is 1 if a row misses its target.
"""

import argparse
import functools
import math
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np

import cardcore as cc
from cardcore._arena.turns import Player
from cardcore.cli._output import describe_game

TRAINING_SECONDS = 60
SECONDS_A_MOVE = 0.02
CLEAR_LEAD = 3  # standard errors
GAMES = [
    cc.Hearts(),
    cc.Hearts.preset("omnibus"),
    cc.JinxHearts(),
    cc.JinxHearts(players=2),
    cc.JinxHearts(players=6),
    cc.Quinto(),
    cc.Quinto.preset("hoyle"),
    cc.FourAFour(),
]


class Row(NamedTuple):
    game: cc.Game
    label: str
    player: Callable[[], Player]
    rival_label: str
    rival: Player
    deals: int
    target: float | None  # in points; None asks for a clear lead
    matches: bool = False  # in place of deals. The lead is then in wins
    baseline: Player | None = None  # whose lead in the same deals is taken off
    errors: int = CLEAR_LEAD  # in a clear lead


def over_heuristic() -> Iterator[Row]:
    shipped = "`policy`", functools.partial(cc.bots.make, "policy")
    rival = "`heuristic`", cc.bots.make("heuristic", 1)
    for game in GAMES:
        yield Row(game, *shipped, *rival, 300, None)
    for players in 3, 5:
        yield Row(cc.Hearts(players=players), *shipped, *rival, 600, None, errors=5)


def briefly_trained() -> Iterator[Row]:
    game, label = cc.Hearts(), f"trained for {TRAINING_SECONDS} s on one core"
    trained = functools.partial(cc.train, game, seconds=TRAINING_SECONDS, seed=1)
    yield Row(game, label, trained, "`heuristic`", cc.bots.make("heuristic", 1), 2000, 2.5)


def timed(name: str, seconds: float) -> tuple[str, Callable[..., Player]]:
    bot = functools.partial(cc.bots.make, name, 0, seconds=seconds)
    return f"`{name}` at {1000 * seconds:g} ms", bot


def expert_over_policy() -> Iterator[Row]:
    rival = cc.bots.make("policy")
    yield Row(cc.Hearts(), *timed("expert", SECONDS_A_MOVE), "`policy`", rival, 1000, 1.5)


def six_line_search(view: cc.View) -> int:
    """As in docs/own-search.md."""
    policy = cc.Policy.default(view.game)
    moves, n = view.legal_moves(), 200
    worlds = np.repeat(np.arange(n), len(moves))
    trial = view.infer(policy, n, view.key()).take(worlds)
    trial.step(np.tile(moves, n))
    trial.play_out(policy, horizon=16, streams=worlds)
    return moves[int(trial.values(policy)[:, view.seat].reshape(n, -1).mean(axis=0).argmax())]


def public_parts() -> Iterator[Row]:
    rival = "`policy`", cc.bots.make("policy")
    yield Row(cc.Hearts(), "the six-line search", lambda: six_line_search, *rival, 1000, 1.3)


def over_strangers() -> Iterator[Row]:
    game, shipped = cc.Hearts(), cc.bots.make("policy")
    strangers = {
        "`heuristic`": cc.bots.make("heuristic", 1),
        "a policy of 20,000 deals": cc.train(game, deals=20_000, seed=1),
    }
    for rival in strangers.items():
        label, expert = timed("expert", SECONDS_A_MOVE)
        yield Row(game, f"{label}, less `policy`", expert, *rival, 1000, 0.7, baseline=shipped)


def blind_to_totals(view: cc.View) -> int:
    """The shipped policy, as if no one had scored yet."""
    seen = view.game.from_view(
        view.seat,
        view.dealt,
        view.history(),
        passed=view.passed,
        received=view.received,
        number=view.number,
    )
    return cc.Policy.default(view.game)(seen)


def in_matches() -> Iterator[Row]:
    shipped = functools.partial(cc.bots.make, "policy")
    rival = "itself, blind to the totals", blind_to_totals
    yield Row(cc.Hearts(), "`policy` in matches", shipped, *rival, 20_000, None, matches=True)


PARTS = {
    "heuristic": over_heuristic,
    "training": briefly_trained,
    "search": expert_over_policy,
    "parts": public_parts,
    "strangers": over_strangers,
    "matches": in_matches,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--deals", type=int, help="for every row, in place of its own")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    print("| game | player | against | deals | lead | standard error |")
    print("|---|---|---|--:|--:|--:|")
    misses = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for row in (row for part in options.parts for row in PARTS[part]()):
            deals = options.deals or row.deals
            players = row.player(), row.rival
            result = cc.duel(row.game, *players, deals, options.seed, pool, matches=row.matches)
            lead, error = result.margin(0, 1)
            if row.baseline is not None:
                other = cc.duel(row.game, row.baseline, row.rival, deals, options.seed, pool)
                gains = (result.returns - other.returns) @ [1, -1]
                lead, error = gains.mean(), gains.std(ddof=1) / math.sqrt(deals)
            cells = f"{describe_game(row.game)} | {row.label} | {row.rival_label}"
            print(f"| {cells} | {deals} | {lead:+.3f} | {error:.3f} |", flush=True)
            least = row.errors * error if row.target is None else row.target
            if lead < least:
                misses.append(cells)
    for cells in misses:
        print(f"below its target: {cells}", file=sys.stderr)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
