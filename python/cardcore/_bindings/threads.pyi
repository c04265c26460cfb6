from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")

def call_on_large_stack(
    function: Callable[[*_Arguments], _Result], *arguments: *_Arguments
) -> _Result: ...
def usable_cpus() -> int: ...
