"""Scores `view.infer` by how well it foretells the hidden cards: python -m bench.inference"""

import argparse
import random
import time
from collections.abc import Callable

import numpy as np

import cardcore as cc

WORLDS = 300
# So much of the rules' own chances is mixed in, so that no card has the chance 0.
SMOOTHING = 0.03
TARGETS = {"policy": 3.8, "heuristic": -0.2, "random": -0.2}  # in nats
TARGET_PLAYOUTS = 1200


def positions(game: cc.Game, rival: Callable[[cc.View], int], deals: range) -> list[cc.State]:
    """A seat that plays by the policy is to move, in the second to the tenth trick of 13."""
    policy, states = cc.Policy.default(game), []
    for deal in deals:
        rng, state = random.Random(deal), game.deal(deal, deal)
        seat, size = rng.randrange(game.players), len(state.hand(0))
        left = round(size * rng.randint(4, 12) / 13)
        while state.player is not None:
            view = state.view(state.player)
            if view.seat == seat and view.phase == "play" and len(view.hand) <= left:
                states.append(state)
                break
            state.play((policy if view.seat == seat else rival)(view))
    return states


def score(state: cc.State, view: cc.View, worlds: cc.Batch) -> float:
    """The sum over the unseen cards of log(chance of the true holder / its chance by the rules)."""
    cards = np.arange(state.game.num_cards)
    inferred = (worlds.hands()[:, :, None] >> cards & 1).mean(axis=0)
    truth = cc.Batch.from_states([state]).hands()[0, :, None] >> cards & 1
    ratios = inferred[truth == 1] / view.marginals()[truth == 1]
    return float(np.log((1 - SMOOTHING) * ratios + SMOOTHING).sum())


def measure(states: list[cc.State]) -> tuple[float, float, float]:
    """The mean score, its standard error, and the time of a call in playouts of whole deals."""
    game, policy = states[0].game, cc.Policy.default(states[0].game)
    scores, inferring, playing = [], 0.0, 0.0
    for seed, state in enumerate(states):
        view = state.view(state.player or 0)
        start = time.thread_time()
        worlds = view.infer(policy, WORLDS, seed)
        middle = time.thread_time()
        cc.simulate(game, 128, seed, policy=policy)
        inferring += middle - start
        playing += (time.thread_time() - middle) / 128
        scores.append(score(state, view, worlds))
    return float(np.mean(scores)), np.std(scores) / len(scores) ** 0.5, inferring / playing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=1000)
    count = parser.parse_args().positions
    print(f"Hearts, {WORLDS} worlds, in the time of at most {TARGET_PLAYOUTS:,} policy playouts")
    for name, target in TARGETS.items():
        rival = cc.bots.make(name, seed=1)
        mean, error, cost = measure(positions(cc.Hearts(), rival, range(10**6, 10**6 + count)))
        print(f"{name:10} {mean:+.2f} ± {error:.2f} nats (target {target:+}), {cost:,.0f} playouts")


if __name__ == "__main__":
    main()
