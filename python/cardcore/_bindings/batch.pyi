from collections.abc import Callable, Iterable, Sequence
from typing import Self, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardcore._basics.arguments import Seed
from cardcore._bindings.state import State
from cardcore._bindings.view import View
from cardcore._games.base import Game
from cardcore._learning.policy import AnyPolicy

MAX_SIZE: int

_Player: TypeAlias = Callable[[View], SupportsIndex | str]
_Opponents: TypeAlias = Sequence[_Player | None] | None

@final
class Batch:
    def __new__(
        cls,
        game: Game,
        size: SupportsIndex,
        seed: Seed | None = None,
        threads: SupportsIndex = 1,
        auto_reset: bool = True,
        *,
        opponents: _Opponents = None,
        skip_forced: bool = False,
        matches: bool = False,
    ) -> Self: ...
    @staticmethod
    def from_states(
        states: Iterable[State],
        seed: Seed | None = None,
        threads: SupportsIndex = 1,
        auto_reset: bool = True,
        *,
        opponents: _Opponents = None,
        skip_forced: bool = False,
        matches: bool = False,
    ) -> Batch: ...
    @staticmethod
    def from_views(
        views: Iterable[View],
        worlds: SupportsIndex,
        seed: Seed | None = None,
        beliefs: Callable[[View], ArrayLike] | None = None,
        threads: SupportsIndex = 1,
        auto_reset: bool = True,
        *,
        opponents: _Opponents = None,
        skip_forced: bool = False,
        matches: bool = False,
    ) -> Batch: ...
    @staticmethod
    def from_hands(
        game: Game,
        hands: ArrayLike,
        seed: Seed | None = None,
        *,
        number: SupportsIndex | ArrayLike = 0,
        totals: ArrayLike | None = None,
        threads: SupportsIndex = 1,
    ) -> Batch: ...
    @staticmethod
    def from_worlds(
        view: View,
        hands: ArrayLike | Batch,
        seed: Seed | None = None,
        *,
        threads: SupportsIndex = 1,
    ) -> Batch: ...
    @property
    def game(self) -> Game: ...
    @property
    def size(self) -> int: ...
    @property
    def seed(self) -> int: ...
    @property
    def threads(self) -> int: ...
    @property
    def auto_reset(self) -> bool: ...
    @property
    def players(self) -> NDArray[np.int64]: ...
    def legal(
        self, out: NDArray[np.bool_] | None = None, *, rows: ArrayLike | None = None
    ) -> NDArray[np.bool_]: ...
    def observe(
        self,
        out: NDArray[np.int8] | None = None,
        *,
        rows: ArrayLike | None = None,
        seat: SupportsIndex | ArrayLike | None = None,
    ) -> NDArray[np.int8]: ...
    def hands(
        self, out: NDArray[np.int64] | None = None, *, rows: ArrayLike | None = None
    ) -> NDArray[np.int64]: ...
    def keys(self, *, rows: ArrayLike | None = None) -> NDArray[np.int64]: ...
    def scores(self, *, rows: ArrayLike | None = None) -> NDArray[np.int64]: ...
    def totals(self, *, rows: ArrayLike | None = None) -> NDArray[np.int64]: ...
    def history(
        self, *, rows: ArrayLike | None = None, seat: SupportsIndex | ArrayLike | None = None
    ) -> NDArray[np.int16]: ...
    def logits(
        self, policy: AnyPolicy, *, rows: ArrayLike | None = None
    ) -> NDArray[np.float32]: ...
    def values(
        self, policy: AnyPolicy, *, rows: ArrayLike | None = None
    ) -> NDArray[np.float64]: ...
    def log_likelihoods(
        self,
        policy: AnyPolicy | Sequence[AnyPolicy],
        *,
        temperature: float = 1.0,
        rows: ArrayLike | None = None,
    ) -> NDArray[np.float64]: ...
    def play_out(
        self,
        policy: AnyPolicy | Sequence[AnyPolicy],
        *,
        horizon: SupportsIndex | None = None,
        streams: ArrayLike | None = None,
        temperature: float = 1.0,
        seed: Seed | None = None,
        rows: ArrayLike | None = None,
    ) -> None: ...
    def choose(
        self,
        logits: ArrayLike | _Player | None = None,
        temperature: float = 1.0,
        *,
        rows: ArrayLike | None = None,
    ) -> NDArray[np.int64]: ...
    def solve(
        self,
        seat: ArrayLike,
        *,
        window: tuple[float, float] | None = None,
        max_nodes: SupportsIndex | None = None,
        rows: ArrayLike | None = None,
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]: ...
    def step(
        self,
        moves: ArrayLike | Sequence[SupportsIndex | str | None],
        *,
        rows: ArrayLike | None = None,
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]: ...
    def reset(self, rows: ArrayLike | None = None) -> None: ...
    def take(self, rows: ArrayLike) -> Batch: ...
    def state(self, i: SupportsIndex) -> State: ...
    def _views(self) -> list[View]: ...
    def __len__(self) -> int: ...

def inferred(
    view: View,
    policy: object,
    n: object,
    seed: object,
    weights: object,
    robust: object,
    threads: object,
) -> Batch: ...
def restored(
    states: object,
    seed: object,
    threads: object,
    auto_reset: object,
    opponents: object = None,
    skip_forced: object = False,
    matches: object = False,
    choices: int | None = None,
    takes: int = 0,
    progress: Iterable[object] = (),
) -> Batch: ...
