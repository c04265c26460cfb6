"""One learner's seat at each of many tables, over one batch."""

from collections.abc import Callable, Sequence
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import error, spaces
from numpy.typing import ArrayLike, NDArray

from cardcore import bots
from cardcore._bindings.arguments import read_int
from cardcore._bindings.batch import MAX_SIZE, Batch
from cardcore._bindings.view import View
from cardcore._games import read_game
from cardcore._games.base import Game
from cardcore._learning.policy import Policy
from cardcore._pickles import give_stable_names
from cardcore.errors import quote

Player = Callable[[View], SupportsIndex | str]
Opponents = Player | str | Sequence[Player | str | None] | None
Flags = NDArray[np.bool_]


def seated(game: Game, opponents: Opponents, seat: int) -> list[Player | None]:
    """A player for each seat, and None for the learner's."""
    if isinstance(opponents, str) or not isinstance(opponents, Sequence):
        other = Policy.default(game) if opponents is None else opponents
        opponents = [None if place == seat else other for place in range(game.players)]
    if [player is None for player in opponents] != [place == seat for place in range(game.players)]:
        raise ValueError(
            f"opponents must be one player, or a list of {game.players} "
            f"with None in the learner's seat, {seat}, and in no other"
        )
    # With a fixed seed, an episode depends on the environment's seed alone.
    return [bots.make(player, 0) if isinstance(player, str) else player for player in opponents]


class Tables:
    """A finished episode stays in its row, to be looked at, until the row is restarted."""

    def __init__(
        self,
        game: Game | str,
        size: SupportsIndex,
        opponents: Opponents,
        seat: SupportsIndex,
        strict: bool,
        **settings: Any,
    ) -> None:
        self.game = read_game(game)
        if not isinstance(strict, bool):
            raise TypeError(f"strict must be True or False, not {quote(strict)}")
        self.size = read_int(size, "size", 1, MAX_SIZE)
        self.seat = read_int(seat, "seat", 0, self.game.players - 1)
        self.strict = strict
        self.settings: dict[str, Any] = dict(settings)
        self.settings["opponents"] = seated(self.game, opponents, self.seat)
        self.observation_space = spaces.Box(-127, 127, self.game.observation_shape, np.int8)
        self.action_space: spaces.Discrete[np.int64] = spaces.Discrete(self.game.num_moves)
        self._batch: Batch | None = None
        # A wrong setting should fail now, not at the first reset.
        Batch(self.game, 1, 0, **self.settings)

    @property
    def batch(self) -> Batch:
        if self._batch is None:
            raise error.ResetNeeded("call reset() first")
        return self._batch

    def reset(self, seed: int | None) -> None:
        """Start over with a seed, or without one go on to each row's next deal."""
        if seed is None and self._batch is not None:
            self._batch.reset()
        else:
            self._batch = Batch(self.game, self.size, seed, auto_reset=False, **self.settings)
        self.restart_finished()

    def restart_finished(self) -> None:
        """An episode may end before the learner has had a choice, so this can take several goes."""
        while (is_over := self.batch.players < 0).any():
            self.batch.reset(is_over)

    def observe(self) -> NDArray[np.int8]:
        return self.batch.observe(seat=self.seat)

    def read_actions(self, actions: ArrayLike) -> NDArray[np.integer[Any]]:
        moves: NDArray[Any] = np.asarray(actions)
        if moves.dtype.kind not in "iu":
            raise TypeError(f"an action must be an int, the id of a move, not {quote(actions)}")
        if moves.shape != (self.size,):
            raise ValueError(f"actions must have shape ({self.size},), not {moves.shape}")
        return moves

    def step(
        self, moves: NDArray[np.integer[Any]], rows: Flags | None = None
    ) -> tuple[NDArray[np.float64], Flags, Flags]:
        """Return the learner's rewards, which episodes ended, and which moves were replaced."""
        batch, is_replaced = self.batch, np.zeros(len(moves), bool)
        if not self.strict:
            # An id that is no move at all is left for the batch to refuse.
            (entries,) = np.nonzero((moves >= 0) & (moves < self.game.num_moves))
            is_replaced[entries] = ~batch.legal(rows=rows)[entries, moves[entries]]
            if is_replaced.any():
                moves = np.where(is_replaced, batch.choose(rows=rows), moves.astype(np.int64))
        returns, done = batch.step(moves, rows=rows)
        return returns[:, self.seat], done, is_replaced


give_stable_names()
