"""Small models for tests. Each row of an answer depends on that row's tensor alone, exactly."""

import numpy as np

from support import every_position


def even(tensors, legal):
    return np.zeros(legal.shape, np.float32)


def highest(tensors, legal):
    """All but sure to make the highest legal move."""
    return np.broadcast_to(100.0 * np.arange(legal.shape[1]), legal.shape)


class Scrambled:
    """Logits and values that any entry of the tensor changes. It keeps what it was asked."""

    def __init__(self, game, with_values=True):
        rng = np.random.default_rng(0)
        self.weights = rng.integers(0, 1000, game.observation_shape)
        self.table = rng.normal(size=(1009, game.num_moves + game.players))
        self.with_values = with_values
        self.asked = []

    def __call__(self, tensors, legal):
        self.asked.append((tensors, legal))
        logits, values = np.hsplit(self.table[tensors @ self.weights % 1009], [legal.shape[1]])
        return (logits, values) if self.with_values else logits


def choices(state, seed):
    """The mover's view wherever it has a choice, in one random deal."""
    return [
        position.view(position.player)
        for position in every_position(state, seed)
        if len(position.legal_moves()) > 1
    ]
