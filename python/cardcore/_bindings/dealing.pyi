from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

@final
class DealTable:
    def __new__(
        cls, sizes: list[int], constraints: Sequence[tuple[int, int, int]], classes: list[int]
    ) -> Self: ...
    @property
    def count(self) -> int: ...
    def sample(self, n: int, seed: int) -> NDArray[np.int64]: ...
