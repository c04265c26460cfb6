from collections.abc import Iterable, Iterator
from typing import Any

from numpy.typing import NDArray

from cardcore._bindings.state import State

def dataset(states: Iterable[State]) -> Iterator[dict[str, NDArray[Any]]]: ...
def chunks_of(states: Iterator[State]) -> Iterator[dict[str, NDArray[Any]]]: ...
