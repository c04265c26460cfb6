"""What a model is."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

# From tensors and masks of legal moves to logits, or to logits and values. A framework's own
# arrays will do, so the answer has no narrower type.
Model = Callable[[NDArray[np.int8], NDArray[np.bool_]], Any]
