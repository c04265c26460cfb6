from cardcore._bindings.network import CompiledPolicy
from cardcore._bindings.state import State

def play_policies(state: State, policies: tuple[CompiledPolicy | None, ...]) -> State: ...
