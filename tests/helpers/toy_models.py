"""Small models and views for testing searches. A row of an answer depends on its tensor alone."""

import numpy as np

import cardcore as cc
from support import endgame, every_position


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


def open_endgames(game, moves_left, count):
    """Views that hide nothing and whose moves differ, each with the solver's values."""
    for seed in range(count):
        state = endgame(game, seed, moves_left)
        view = state.view(state.player)
        if view.count_worlds() == 1:
            values = cc.solve(state).move_values
            if len(set(values.values())) > 1:
                yield view, values
