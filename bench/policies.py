"""Print the strength of the policies and of search with them: `python -m bench.policies`.

A lead is in points a seat a deal, from a duel. The status is 1 if a row misses its target.
"""

import argparse
import doctest
import functools
import math
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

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


@functools.cache
def names_in_manual() -> dict[str, Any]:
    """What the examples of docs/own-search.md define."""
    page = (Path(__file__).parents[1] / "docs" / "own-search.md").read_text("utf-8")
    names: dict[str, Any] = {}
    for example in doctest.DocTestParser().get_examples(page):
        exec(example.source, names)
    return names


def search_of_step(step: int, view: cc.View) -> int:
    """The search of docs/own-search.md after so many of its steps."""
    if len(moves := view.distinct_moves()) == 1:
        return moves[0]
    names = names_in_manual()
    if step == 0:
        return int(names["search"](view, seed=view.key()))
    score = names["penalised"] if step > 1 else lambda view, moves, table: table.mean(axis=0)
    return int(names["halving"](view, score, names["winning" if step > 2 else "points"]))


def public_parts() -> Iterator[Row]:
    def after(step: int) -> Callable[[], Player]:
        return lambda: functools.partial(search_of_step, step)

    game, rival = cc.Hearts(), ("`policy`", cc.bots.make("policy"))
    yield Row(game, "the six-line search", after(0), *rival, 1000, 1.3)
    yield Row(game, "step 1", after(1), *rival, 1000, None)
    yield Row(game, "step 2", after(2), *rival, 1000, None)
    # In so short a match, every deal is near the end.
    yield Row(cc.Hearts(target=15), "step 3", after(3), "step 2", after(2)(), 1000, 0, matches=True)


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
