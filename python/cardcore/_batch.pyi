from collections.abc import Iterable, Sequence
from typing import Self, SupportsIndex, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardcore._games.base import Game
from cardcore._state import State

MAX_SIZE: int

@final
class Batch:
    def __new__(
        cls,
        game: Game,
        size: SupportsIndex,
        seed: SupportsIndex | None = None,
        threads: SupportsIndex = 1,
        auto_reset: bool = True,
    ) -> Self: ...
    @staticmethod
    def from_states(
        states: Iterable[State],
        seed: SupportsIndex | None = None,
        threads: SupportsIndex = 1,
        auto_reset: bool = True,
    ) -> Batch: ...
    @property
    def game(self) -> Game: ...
    @property
    def size(self) -> int: ...
    @property
    def threads(self) -> int: ...
    @property
    def auto_reset(self) -> bool: ...
    @property
    def players(self) -> NDArray[np.int64]: ...
    def legal(self, out: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]: ...
    def observe(self, out: NDArray[np.int8] | None = None) -> NDArray[np.int8]: ...
    def hands(self, out: NDArray[np.int64] | None = None) -> NDArray[np.int64]: ...
    def step(
        self, moves: ArrayLike | Sequence[SupportsIndex | str | None]
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]: ...
    def state(self, i: SupportsIndex) -> State: ...
    def __len__(self) -> int: ...

def restored(states: object, seed: object, threads: object, auto_reset: object) -> Batch: ...
