from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardcore._basics.arguments import Seed
from cardcore._bindings.view import View
from cardcore._games.base import Game

MOST_SIMULATIONS: int

def most_roots(
    game: Game, simulations: SupportsIndex, has_beliefs: bool, has_sampler: bool
) -> int: ...
def check_room(
    game: Game, count: int, simulations: int, has_beliefs: bool, has_sampler: bool
) -> None: ...
def checked_temperature(temperature: float) -> float: ...
def search(
    views: list[View],
    model: object,
    simulations: SupportsIndex,
    seed: Seed | None,
    beliefs: object,
    sampler: object,
    threads: SupportsIndex,
    policy: object,
    temperature: float,
    streams: list[int] | None = None,
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64], NDArray[np.float64]]: ...
def ismcts(
    view: View,
    seed: int,
    simulations: SupportsIndex,
    nanoseconds: SupportsIndex,
    exploration: float,
    max_bytes: SupportsIndex,
    policy: object = "uniform",
    beliefs: object = None,
    sampler: object = None,
) -> tuple[dict[int, tuple[int, float]], int]: ...
