from collections.abc import Iterable
from typing import final

import numpy as np
from numpy.typing import NDArray

from cardcore._bindings.view import View

@final
class FlatSearch:
    def __new__(
        cls,
        view: View,
        seed: int,
        policy: object,
        beliefs: object,
        temperature: float,
        horizon: int,
    ) -> FlatSearch: ...
    @property
    def drawn(self) -> int: ...
    def chances(self) -> dict[int, float]: ...
    def totals(self) -> NDArray[np.int64]: ...
    def play_out(self, moves: Iterable[int], playouts: int, nanoseconds: int) -> None: ...
    def solve_world(self, max_nodes: int) -> int: ...
    def forget(self) -> None: ...
