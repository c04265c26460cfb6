from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardcore._basics.arguments import Seed
from cardcore._games.base import Game
from cardcore._learning.policy import AnyPolicy

def simulate(
    game: Game,
    n: SupportsIndex,
    seed: Seed | None = None,
    threads: SupportsIndex = 1,
    out: NDArray[np.int16] | None = None,
    *,
    policy: AnyPolicy | None = None,
) -> NDArray[np.int16]: ...
def simulate_from(
    game: Game,
    first: SupportsIndex,
    n: SupportsIndex,
    seed: Seed | None = None,
    threads: SupportsIndex = 1,
    out: NDArray[np.int16] | None = None,
    *,
    policy: AnyPolicy | None = None,
) -> NDArray[np.int16]: ...

LOWEST_SCORE: int
SCORE_VALUES: int

def count_scores(scores: NDArray[np.int16], counts: NDArray[np.int64]) -> None: ...
