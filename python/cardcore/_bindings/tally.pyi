import numpy as np
from numpy.typing import NDArray

LOWEST_SCORE: int
SCORE_VALUES: int

def count_scores(scores: NDArray[np.int16], counts: NDArray[np.int64]) -> None: ...
