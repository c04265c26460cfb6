from typing import final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from cardcore._bindings.view import View

@disjoint_base
class Reading:
    def sample_hands(self, count: int, seed: int) -> NDArray[np.uint64]: ...

@final
class SwapReading(Reading):
    def __new__(cls, view: View, policy: object) -> SwapReading: ...

@final
class SiftReading(Reading):
    def __new__(
        cls, view: View, seed: int, policy: object, moves: int, nanoseconds: int
    ) -> SiftReading: ...
    def weights(self) -> NDArray[np.float64]: ...
