from typing import Self, final

from cardcore._bindings.engine import Engine
from cardcore._bindings.state import State

@final
class BatchSolve:
    def __new__(
        cls, game: Engine, size: int, seat: object, window: object, max_nodes: object
    ) -> Self: ...

def solve(state: State, seat: object, max_nodes: object) -> tuple[float, dict[int, float], int]: ...
