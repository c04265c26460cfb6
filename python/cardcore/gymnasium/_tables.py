"""One learner's seat at each of many tables, over one batch."""

import pickle
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import error, spaces
from numpy.typing import ArrayLike, NDArray

from cardcore import bots
from cardcore._basics.episodes import NUM_DEAL_NUMBERS, first_number, read_options
from cardcore._bindings.arguments import as_array, read_int, read_seed
from cardcore._bindings.batch import MAX_SIZE, Batch
from cardcore._bindings.state import State
from cardcore._bindings.view import View
from cardcore._games import read_game
from cardcore._games.base import Game
from cardcore._learning.policy import Policy
from cardcore._pickles import give_stable_names
from cardcore.errors import quote

Player = Callable[[View], SupportsIndex | str]
Opponents = Player | str | Sequence[Player | str | None] | None
Flags = NDArray[np.bool_]


def opponents_by_seat(game: Game, opponents: Opponents, seat: int) -> list[Player | None]:
    """A player for each seat, and None for the learner's."""
    if isinstance(opponents, str) or not isinstance(opponents, Sequence):
        other = Policy.default(game) if opponents is None else opponents
        opponents = [None if place == seat else other for place in range(game.players)]
    is_learner = [place == seat for place in range(game.players)]
    if [player is None for player in islice(opponents, game.players + 1)] != is_learner:
        raise ValueError(
            f"opponents must be one player, or a list of {game.players} "
            f"with None in the learner's seat, {seat}, and in no other"
        )
    # With a fixed seed, an episode depends on the environment's seed alone.
    return [bots.make(player, 0) if isinstance(player, str) else player for player in opponents]


def read_number(options: object) -> int | None:
    """The deal number in the options of a `reset`, if they have one."""
    number = read_options(options, ("number",)).get("number")
    return None if number is None else read_int(number, "number", 0, NUM_DEAL_NUMBERS - 1)


class Tables:
    """A finished episode stays in its row, to be looked at, until the row is restarted."""

    # The rows whose episode an illegal action has ended. In the batch their deals are unfinished.
    _forfeited: Flags | np.bool_ = np.False_
    # The state in which the last reset left the environment's `np_random`.
    _generator_state: bytes | None = None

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
        self.settings["opponents"] = opponents_by_seat(self.game, opponents, self.seat)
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

    @property
    def finished(self) -> Flags:
        return (self.batch.players < 0) | self._forfeited

    def reset(self, seed: int | None, number: int | None, generator: np.random.Generator) -> None:
        """Go on to each row's next deal, or start over if the seed, number or generator is new."""
        is_same_generator = self._generator_state in (None, _state_of(generator))
        if seed is None and number is None and is_same_generator and self._batch is not None:
            self._batch.reset()
        else:
            # Always drawn, so that a fresh generator of the same seed counts as new.
            drawn = read_seed(generator)
            # An `np_random_seed` that Gymnasium drew itself has 128 bits.
            seed = drawn if seed is None or seed >= 2**64 else seed
            first = first_number(seed, self.game.players) if number is None else number
            self._batch = Batch.from_states(
                self._deals(seed, first), seed, auto_reset=False, **self.settings
            )
            self._generator_state = _state_of(generator)
        self._forfeited = np.False_
        self.restart_finished()

    def _deals(self, seed: int, first: int) -> list[State]:
        """The deals that a batch with this seed has in each row i at the number `first + i`."""
        rows = range(self.size)
        previous = [self.game.deal(0, (first + row - 1) % NUM_DEAL_NUMBERS) for row in rows]
        batch = Batch.from_states(previous, seed)
        batch.reset()
        return [batch.state(row) for row in rows]

    def restart_finished(self) -> None:
        """An episode may end before the learner has had a choice, so this can take several goes."""
        while (finished := self.finished).any():
            self.batch.reset(finished)
            self._forfeited = np.False_

    def legal(self) -> Flags:
        masks: Flags = self.batch.legal()
        masks[self._forfeited] = False
        return masks

    def observe(self) -> NDArray[np.int8]:
        return self.batch.observe(seat=self.seat)

    def read_actions(self, actions: ArrayLike) -> NDArray[np.integer[Any]]:
        moves = as_array(actions, "actions", self.size)
        if moves.dtype.kind not in "iu":
            raise TypeError(f"an action must be an int, the id of a move, not {quote(actions)}")
        if moves.shape != (self.size,):
            raise ValueError(f"actions must have shape ({self.size},), not {moves.shape}")
        return moves

    def step(
        self, moves: NDArray[np.integer[Any]], rows: Flags | np.bool_ = np.True_
    ) -> tuple[NDArray[np.float64], Flags, Flags]:
        """Move in these rows. Return the rewards, which episodes ended, and which by a forfeit."""
        is_illegal = np.zeros(self.size, bool)
        if not self.strict:
            # An id that is no move at all is left for the batch to refuse.
            (entries,) = np.nonzero(rows & (moves >= 0) & (moves < self.game.num_moves))
            is_illegal[entries] = ~self.batch.legal()[entries, moves[entries]]
        moving = rows & ~is_illegal
        # A lost match is worth no share of the win, less the table's mean.
        least = -1 / self.game.players if self.settings["matches"] else self.game.min_return
        rewards, done = np.where(is_illegal, float(least), 0.0), is_illegal.copy()
        returns, done[moving] = self.batch.step(moves[moving], rows=moving)
        rewards[moving] = returns[:, self.seat]
        self._forfeited = is_illegal.copy()
        return rewards, done, is_illegal


def _state_of(generator: np.random.Generator) -> bytes:
    # Some generators' states hold arrays, which `==` cannot compare.
    return pickle.dumps(generator.bit_generator.state)


give_stable_names()
