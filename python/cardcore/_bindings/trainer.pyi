from collections.abc import Iterable
from typing import Any, Self, SupportsIndex, final

import numpy as np
from numpy.typing import NDArray

from cardcore._bindings.network import CompiledPolicy
from cardcore._games.base import Game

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
    ) -> None: ...
    def climb(self, rate: float) -> None: ...
    def leads(
        self, one: CompiledPolicy | None, other: CompiledPolicy | None, deals: int
    ) -> NDArray[np.float64]: ...
    def workings(self) -> tuple[list[dict[str, Any]], NDArray[np.float64]]: ...
