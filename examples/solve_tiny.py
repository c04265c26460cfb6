"""Solves tiny Jinx Hearts with OpenSpiel's CFR+, and measures how exploitable other players are.

Exploitability is what a best response wins from a player, in points a deal, averaged over both
seats. It is 0 at an equilibrium. The whole game tree is walked, so no figure is an estimate.
"""

from collections.abc import Callable, Mapping
from typing import Any

from open_spiel.python.algorithms import cfr, exploitability
from open_spiel.python.policy import TabularPolicy

import cardcore as cc
import cardcore.openspiel

ITERATIONS = 30
TRAINING_DEALS = 50_000


def tabulated(game: Any, chances: Callable[[cc.View], Mapping[int, float]]) -> Any:
    """Ask a player for its chance of each move in every information state."""
    table = TabularPolicy(game)
    for state, row in zip(table.states, table.action_probability_array, strict=True):
        row[:] = 0
        for move, chance in chances(state.deal.view(state.current_player())).items():
            row[move] = chance
    return table


def main() -> None:
    rules = cc.JinxHearts.preset("tiny")
    game = cardcore.openspiel.load(rules)
    solver = cfr.CFRPlusSolver(game)
    for _ in range(ITERATIONS):
        solver.evaluate_and_update_policy()
    policy = cc.train(rules, deals=TRAINING_DEALS, seed=1)
    # With a seed, a bot always makes the same move in the same view.
    expert = cc.bots.make("expert", seed=1)
    players = {
        "random moves": TabularPolicy(game),
        f"CFR+, {ITERATIONS} iterations": solver.average_policy(),
        f"a policy, {TRAINING_DEALS:,} deals": tabulated(game, policy.chances),
        "expert": tabulated(game, lambda view: {expert(view): 1}),
    }
    for name, table in players.items():
        print(f"{name:<24} exploitability {exploitability.nash_conv(game, table) / 2:.4f}")


if __name__ == "__main__":
    main()
