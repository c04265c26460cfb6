from typing import final

import numpy as np
from numpy.typing import NDArray

from cardcore._view import View

@final
class Reading:
    def __new__(
        cls, view: View, seed: int, policy: object, moves: int, nanoseconds: int
    ) -> Reading: ...
    def weights(self) -> NDArray[np.float64]: ...
    def sample_hands(self, count: int, seed: int) -> NDArray[np.uint64]: ...
