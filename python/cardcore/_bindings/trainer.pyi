from collections.abc import Iterable
from typing import Any, Self, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from cardcore._bindings.network import CompiledPolicy
from cardcore._bindings.state import State
from cardcore._games.base import Game

_FixedPolicy: TypeAlias = tuple[CompiledPolicy | None, float]

@final
class Trainer:
    def __new__(cls, games: Iterable[Game], seed: int, threads: SupportsIndex) -> Self: ...
    @property
    def policy(self) -> NDArray[np.float32]: ...
    @property
    def critic(self) -> NDArray[np.float32]: ...
    @property
    def steps(self) -> NDArray[np.uint16]: ...
    def play(
        self,
        first: int,
        deals: int,
        *,
        entropy_bonus: float,
        pull: float,
        trace_decay: float,
        least_slope: float,
        match_share: float = 0,
        rivals: tuple[_FixedPolicy | None, ...] = (),
        rotates: bool = False,
    ) -> None: ...
    def imitate_policy(
        self,
        first: int,
        deals: int,
        teacher: _FixedPolicy,
        *,
        pull: float,
        least_slope: float,
        match_share: float,
    ) -> tuple[int, int]: ...
    def played_deals(self, first: int, deals: int, *, match_share: float) -> list[State]: ...
    def choices_in(self, state: State, seats: int) -> tuple[list[State], list[int]]: ...
    def imitate(
        self,
        first: int,
        states: Iterable[State],
        wanted: NDArray[np.floating[Any]],
        *,
        pull: float = 0,
        least_slope: float = 0,
        is_held_out: bool = False,
    ) -> tuple[int, int]: ...
    def climb(self, rate: float) -> None: ...
    def leads(
        self, one: CompiledPolicy | None, other: CompiledPolicy | None, deals: int
    ) -> NDArray[np.float64]: ...
    def workings(self) -> tuple[list[dict[str, Any]], NDArray[np.float64]]: ...
