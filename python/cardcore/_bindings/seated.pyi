from typing import final

from cardcore._bindings.engine import Engine
from cardcore._bindings.network import CompiledPolicy
from cardcore._bindings.state import State

@final
class SeatedPolicies:
    def __new__(
        cls, game: Engine, policies: tuple[CompiledPolicy | None, ...]
    ) -> SeatedPolicies: ...
    def play(self, state: State) -> State: ...
