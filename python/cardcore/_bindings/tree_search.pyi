from collections.abc import Iterable
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardcore._basics.arguments import Seed
from cardcore._bindings.view import View
from cardcore._games.base import Game

MOST_SIMULATIONS: int

def most_roots(game: Game, simulations: SupportsIndex, has_beliefs: bool) -> int: ...
def check_room(game: Game, count: int, simulations: int, has_beliefs: bool) -> None: ...
def checked_temperature(temperature: float) -> float: ...
def search(
    roots: Iterable[View],
    model: object,
    simulations: SupportsIndex,
    seed: Seed | None,
    beliefs: object,
    threads: SupportsIndex,
    policy: object,
    temperature: float,
    streams: list[int] | None = None,
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64], NDArray[np.float64]]: ...
