from typing import Final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from cardcore._games.base import Game

WEIGHT_SCALE: Final[int]
SECOND_LAYER: Final[int]

def layout_of(game: Game) -> tuple[int, tuple[int, int], tuple[int, int]]: ...

@disjoint_base
class CompiledPolicy:
    @property
    def _weights(self) -> NDArray[np.int16]: ...
    @property
    def _critic(self) -> NDArray[np.int16]: ...
    def _set_weights(
        self, game: Game, weights: NDArray[np.int16], critic: NDArray[np.int16]
    ) -> None: ...
    def _check_game(self, game: Game) -> None: ...
