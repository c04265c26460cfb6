from typing import final

from cardcore._state import State
from cardcore.cpython._engine import Engine
from cardcore.cpython._network import CompiledPolicy

@final
class SeatedPolicies:
    def __new__(
        cls, game: Engine, policies: tuple[CompiledPolicy | None, ...]
    ) -> SeatedPolicies: ...
    def play(self, state: State) -> State: ...
