"""Train a PyTorch network by self-play with `cc.search`, take it to the arena, and distil it.

    python examples/train_torch.py [GAME] [--rounds N] [--deals N] [--curve FILE] ...

The network starts from nothing, and plays every seat. It learns its logits from the search's
targets, and its values from how the deals end. At the end it teaches a `cc.Policy`, which the
engine runs by itself, far faster and without PyTorch.
"""

import argparse
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from matplotlib.figure import Figure
from numpy.typing import NDArray
from torch import Tensor, nn

import cardcore as cc

LEARNING_RATE = 3e-3
MINIBATCH = 256
ROUNDS_KEPT = 3
# The weight of what came later, against the search's own estimate, in the mover's value target.
HINDSIGHT = 0.6
POINTS_ON_CURVE = 5


class Network(nn.Module):
    def __init__(self, game: cc.Game) -> None:
        super().__init__()
        self.sizes = [game.num_moves, game.players]
        self.layers = nn.Sequential(
            nn.Linear(*game.observation_shape, 96),
            nn.ReLU(),
            nn.Linear(96, 64),
            nn.ReLU(),
            nn.Linear(64, sum(self.sizes)),
        )
        self.spread = float(cc.simulate(game, 1000, seed=0).std())

    def forward(self, tensors: Tensor) -> tuple[Tensor, Tensor]:
        logits, values = self.layers(tensors.float()).split(self.sizes, dim=1)
        return logits, self.spread * values

    @torch.inference_mode()
    def model(self, tensors: NDArray[np.int8], legal: NDArray[np.bool_]) -> tuple[Tensor, Tensor]:
        """All that cardcore needs of the network."""
        return self.forward(torch.from_numpy(tensors))


class Examples(NamedTuple):
    """A row for each choice. Seats are counted from the mover."""

    tensors: Tensor
    legal: Tensor
    targets: Tensor
    values: Tensor


def joined(parts: list[Examples]) -> Examples:
    return Examples(*map(torch.cat, zip(*parts, strict=True)))


def self_play(
    game: cc.Game, network: Network, deals: int, simulations: int, rng: np.random.Generator
) -> Examples:
    batch = cc.Batch(game, deals, rng, auto_reset=False, skip_forced=True)
    returns = np.zeros((deals, game.players))
    steps = []
    while len(rows := np.flatnonzero(batch.players >= 0)):
        found = cc.search(batch.take(rows), network.model, simulations, rng, temperature=1)
        steps.append(
            (rows, batch.players[rows], batch.observe(rows=rows), batch.legal(rows=rows), found)
        )
        returns[rows], _ = batch.step(found.moves, rows=rows)

    parts = []
    for rows, movers, tensors, legal, found in reversed(steps):
        estimates = found.move_values[np.arange(len(rows)), found.moves]
        returns[rows, movers] += (1 - HINDSIGHT) * (estimates - returns[rows, movers])
        seats = (movers[:, None] + np.arange(game.players)) % game.players
        targets, values = np.float32(found.targets), np.float32(returns[rows[:, None], seats])
        parts.append(Examples(*map(torch.from_numpy, (tensors, legal, targets, values))))
    return joined(parts)


def learn(network: Network, optimiser: torch.optim.Optimizer, examples: Examples) -> None:
    network.train()
    for rows in torch.randperm(len(examples.legal)).split(MINIBATCH):
        tensors, legal, targets, values = (column[rows] for column in examples)
        logits, guesses = network(tensors)
        loss = nn.functional.cross_entropy(logits.masked_fill(~legal, -1e9), targets)
        loss = loss + 4 * ((guesses - values) / network.spread).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    # In training mode, layers such as BatchNorm and Dropout would make a row's answer vary.
    network.eval()


def draw_curve(curve: list[tuple[int, float, float]], title: str, path: str) -> None:
    deals, leads, errors = zip(*curve, strict=True)
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.axhline(0, color="grey", linewidth=1)
    axes.errorbar(deals, leads, errors, marker="o", capsize=3)
    axes.set(title=title, xlabel="deals of self-play", ylabel="lead, in points a seat a deal")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="4a4", type=cc.game)
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--deals", type=int, default=256, help="of self-play in each round")
    parser.add_argument("--simulations", type=int, default=8, help="for each move of self-play")
    parser.add_argument("--test-deals", type=int, default=300, help="for each duel at the end")
    parser.add_argument("--curve", default="learning-curve.png", help="where to draw the curve")
    parser.add_argument("--pupil-deals", type=int, default=3000, help="for the distillation")
    parser.add_argument("--pupil", default="pupil.npz", help="where to save the distilled policy")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    # The network is too small to gain from more.
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)
    rng = np.random.default_rng(args.seed)
    game, network = args.game, Network(args.game).eval()
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.1, args.rounds)
    players: dict[str, Callable[[cc.View], int]] = {
        "heuristic": cc.bots.make("heuristic", rng),
        "the network": cc.bots.from_model(network.model),
        "its search": cc.bots.from_model(network.model, simulations=32, seed=rng),
    }

    def lead(one: str, other: str, deals: int) -> tuple[float, float]:
        mean, error = cc.duel(game, players[one], players[other], deals, seed=rng).margin(0, 1)
        spent = f"{time.process_time():.0f} s of CPU"
        print(f"{one} over {other}: {mean:+.2f}, standard error {error:.2f} ({spent})", flush=True)
        return mean, error

    recent: deque[Examples] = deque(maxlen=ROUNDS_KEPT)
    curve = []
    for done in range(args.rounds + 1):
        if done:
            recent.append(self_play(game, network, args.deals, args.simulations, rng))
            learn(network, optimiser, joined(list(recent)))
            schedule.step()
        if done in np.linspace(0, args.rounds, POINTS_ON_CURVE, dtype=int):
            print(f"after {done * args.deals:,} deals,", end=" ")
            curve.append(
                (done * args.deals, *lead("the network", "heuristic", args.test_deals // 4))
            )
    draw_curve(curve, f"{game.title}: the bare network against heuristic", args.curve)

    lead("the network", "heuristic", args.test_deals)
    lead("its search", "heuristic", args.test_deals)
    lead("its search", "the network", args.test_deals)

    # At temperature 1 the network teaches its probabilities, and not only its best move.
    teacher = cc.bots.from_model(network.model, temperature=1)
    pupil = cc.train(game, args.pupil_deals, seed=rng, teacher=teacher)
    pupil.save(args.pupil)
    print(f"{args.pupil} foretells {pupil.training[-1]['accuracy']:.1%} of the network's choices")
    players["its pupil"] = pupil
    lead("its pupil", "the network", args.test_deals)


if __name__ == "__main__":
    main()
