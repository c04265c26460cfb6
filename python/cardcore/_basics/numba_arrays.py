"""Arrays that Numba uses in place, even where they are globals or a closure's variables.

Numba compiles a read-only copy of a contiguous global array into its code. A copy of a sampler or
a policy is refused, and a write to the copy of a generator or a position ends the process. So these
arrays tell Numba that they may be strided, and it then takes their address.
"""

from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_Item = TypeVar("_Item", bound=np.generic)

# By id. Compiled code has only their addresses, and is never freed.
_in_compiled_code: dict[int, NDArray[Any]] = {}


class SharedArray(np.ndarray[Any, Any]):
    """What is computed from one, or unpickled, is a plain array."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else np.asarray(array)

    def __reduce__(self) -> Any:
        return np.asarray(self).__reduce__()


@cache
def _register() -> None:
    with suppress(ImportError):
        from numba.core.typing.typeof import Purpose, typeof_impl

        def typeof(array: SharedArray, context: Any) -> Any:
            plain = typeof_impl(np.asarray(array), context)
            if context.purpose != Purpose.constant:
                return plain
            _in_compiled_code[id(array)] = array
            return plain.copy(layout="A")

        typeof_impl.register(SharedArray, typeof)


def shared(array: NDArray[_Item]) -> NDArray[_Item]:
    """Return a view of the array that Numba never copies."""
    _register()
    return array.view(SharedArray)
