"""Learn a game by self-play over a Batch, in NumPy alone, and then meet random players.

    python examples/self_play.py [GAME] [--rounds N] [--deals N] [--seed N]

One linear softmax policy plays every seat, and learns by REINFORCE with Adam. Returns add up to
zero over the seats, so random play is worth 0 and they need no baseline.
"""

import argparse

import numpy as np
from numpy.typing import NDArray

import cardcore as cc

Floats = NDArray[np.float32]
STEP_SIZE = 0.02
TEST_DEALS = 10_000


def features_of(tensors: NDArray[np.int8]) -> Floats:
    """Most entries are 0 or 1 already. Cut the counts and points down to match."""
    return (tensors > 0).astype(np.float32)


def chances_of(logits: Floats, legal: NDArray[np.bool_]) -> Floats:
    logits = np.where(legal, logits, np.float32(-1e9))
    odds: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def draw(odds: Floats | NDArray[np.bool_], rng: np.random.Generator) -> NDArray[np.intp]:
    """One move for each row, in proportion to its odds."""
    sums = odds.cumsum(axis=1)
    moves: NDArray[np.intp] = (sums > rng.random((len(sums), 1)) * sums[:, -1:]).argmax(axis=1)
    return moves


def gradient_of(batch: cc.Batch, weights: Floats, rng: np.random.Generator) -> Floats:
    """Play the batch out, and estimate how each weight would raise the movers' returns."""
    decisions = []
    done = np.zeros(batch.size, bool)
    while not done.all():
        legal = batch.legal()
        moves = legal.argmax(axis=1)
        # A forced move teaches nothing, and a finished deal has no move.
        rows = np.flatnonzero(legal.sum(axis=1) > 1)
        features = features_of(batch.observe()[rows])
        chances = chances_of(features @ weights, legal[rows])
        moves[rows] = draw(chances, rng)
        surprise = np.eye(batch.game.num_moves, dtype=np.float32)[moves[rows]] - chances
        decisions.append((rows, batch.players[rows], features, surprise))
        returns, done = batch.step(moves)
    gradient: Floats = np.zeros_like(weights)
    for rows, seats, features, surprise in decisions:
        gradient += features.T @ (surprise * returns[rows, seats, None].astype(np.float32))
    return gradient


def train(game: cc.Game, rounds: int, deals: int, rng: np.random.Generator) -> Floats:
    weights = np.zeros((*game.observation_shape, game.num_moves), np.float32)
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    for number in range(1, rounds + 1):
        batch = cc.Batch(game, deals, seed=rng.integers(2**63), auto_reset=False)
        gradient = gradient_of(batch, weights, rng)
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        spread = np.sqrt(square / (1 - 0.99**number)) + 1e-8
        weights += STEP_SIZE * mean / (1 - 0.9**number) / spread
        if number % 20 == 0:
            print(f"round {number} of {rounds}", flush=True)
    return weights


def meet_random(game: cc.Game, weights: Floats, rng: np.random.Generator) -> tuple[float, float]:
    """The learner's mean return in one seat among random players, and its standard error."""
    batch = cc.Batch(game, TEST_DEALS, seed=rng.integers(2**63), auto_reset=False)
    seats = rng.integers(game.players, size=batch.size)
    done = np.zeros(batch.size, bool)
    while not done.all():
        legal = batch.legal()
        moves = draw(legal, rng)
        rows = np.flatnonzero(batch.players == seats)
        chances = chances_of(features_of(batch.observe()[rows]) @ weights, legal[rows])
        moves[rows] = draw(chances, rng)
        returns, done = batch.step(moves)
    own = returns[np.arange(batch.size), seats]
    return own.mean(), own.std(ddof=1) / np.sqrt(batch.size)


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn a game by self-play.")
    parser.add_argument(
        "game", nargs="?", default="hearts", choices=["hearts", "jinx", "quinto", "4a4"]
    )
    parser.add_argument("--rounds", type=int, default=120, help="updates of the policy")
    parser.add_argument("--deals", type=int, default=1024, help="deals for each update")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    game, rng = cc.game(arguments.game), np.random.default_rng(arguments.seed)
    weights = train(game, arguments.rounds, arguments.deals, rng)
    mean, error = meet_random(game, weights, rng)
    print(f"mean return against random players: {mean:+.2f}, standard error {error:.2f}")


if __name__ == "__main__":
    main()
