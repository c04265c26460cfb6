"""The rules, the sampler, tensors, policies and the solver as C functions, for ctypes, Numba and C.

    position = capi.position(state)
    capi.play(position, move)           # in Python
    capi.play(position.ctypes, move)    # in Numba

The calls are those of cardcore.h. A negative result other than `NOBODY` is an error code. From
Python each buffer's type and size are checked too, and from compiled code they are not. Nothing
can check a position whose bytes were edited.
"""

import ctypes
import weakref
from ctypes import (
    c_double,
    c_float,
    c_int,
    c_int8,
    c_int32,
    c_int64,
    c_uint8,
    c_uint32,
    c_uint64,
    c_void_p,
    py_object,
)
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardcore._basics.arguments import Seed
from cardcore._basics.numba_arrays import shared
from cardcore._bindings import capi as _capi
from cardcore._bindings.arguments import read_seed
from cardcore._bindings.state import State
from cardcore._bindings.tree_search import checked_temperature
from cardcore._bindings.view import View
from cardcore._learning.policy import Policy

__all__ = [
    "ABI",
    "BAD_ARGUMENT",
    "ILLEGAL_MOVE",
    "MAX_MOVES",
    "MAX_SEATS",
    "NOBODY",
    "PHASE_DOUBLE",
    "PHASE_FORK",
    "PHASE_HOOK",
    "PHASE_OVER",
    "PHASE_PASS",
    "PHASE_PLAY",
    "POSITION_SIZE",
    "TABLE",
    "copy",
    "hand",
    "key",
    "legal_mask",
    "legal_moves",
    "phase",
    "play",
    "player",
    "players",
    "playout",
    "policy",
    "policy_logits",
    "policy_move",
    "policy_values",
    "position",
    "random_move",
    "returns",
    "rng",
    "sample",
    "sampler",
    "scores",
    "solve",
    "tensor",
    "tensor_size",
    "trick",
]

POSITION_SIZE = 256
MAX_MOVES = 256
MAX_SEATS = 8

NOBODY = -1
ILLEGAL_MOVE = -2
BAD_ARGUMENT = -3

PHASE_PASS, PHASE_DOUBLE, PHASE_PLAY, PHASE_FORK, PHASE_HOOK, PHASE_OVER = range(6)

_capsule = _capi.capsule  # cardcore_import() in every compiled caller asks for this name

# The address of the table, a `const cardcore_api*`.
TABLE: int = _capi.address
ABI: int = c_uint32.from_address(TABLE).value

# The table's calls, in order. They come after its two 32-bit numbers.
_CALLS = (
    *("load", "open_sampler", "close_sampler", "copy", "sample", "play"),
    *("legal_moves", "legal_mask", "random_move", "players", "player", "phase", "hand", "trick"),
    *("scores", "returns", "key", "open_weighted_sampler", "open_policy", "close_policy"),
    *("tensor_size", "tensor", "policy_move", "playout"),
    *("policy_logits", "policy_values", "solve"),
)
_ADDRESSES = dict(zip(_CALLS, (c_void_p * len(_CALLS)).from_address(TABLE + 8), strict=True))
# All that a call reads of something that is not a sampler or a policy.
_HANDLE_SIZE = 8


def _array_of(buffer: Any) -> NDArray[Any]:
    # `array.ctypes` is taken too, so that code for Numba also runs without it.
    return np.asarray(memoryview(getattr(buffer, "_arr", buffer)))


def _buffer(name: str, item: Any, length: int, *, is_written: bool) -> Any:
    """Make a pointer type that Numba takes as any other, and that checks what Python passes."""
    dtype = np.dtype(item)

    def from_param(value: Any) -> Any:
        array = _array_of(value)
        if array.dtype != dtype or not array.flags.c_contiguous:
            raise TypeError(f"{name} must be a contiguous buffer of {dtype}")
        if array.size < length:
            raise ValueError(f"{name} needs room for {length} items, not {array.size}")
        if is_written and not array.flags.writeable:
            raise ValueError(f"{name} is read-only")
        return array.ctypes.data_as(c_void_p)

    members = {"_type_": item, "from_param": staticmethod(from_param)}
    plain: Any = ctypes.POINTER(item)
    return type(plain)(name, (plain,), members)


_Source = _buffer("position", c_uint8, POSITION_SIZE, is_written=False)
_Target = _buffer("position", c_uint8, POSITION_SIZE, is_written=True)
_Sampler = _buffer("sampler", c_uint8, _HANDLE_SIZE, is_written=False)
_Policy = _buffer("policy", c_uint8, _HANDLE_SIZE, is_written=False)
_Rng = _buffer("rng", c_uint64, 1, is_written=True)
_Moves = _buffer("moves", c_uint8, MAX_MOVES, is_written=True)
_Trick = _buffer("moves", c_uint8, MAX_SEATS, is_written=True)
_Scores = _buffer("scores", c_int32, MAX_SEATS, is_written=True)
_Returns = _buffer("returns", c_double, MAX_SEATS, is_written=True)
_Logits = _buffer("logits", c_float, MAX_MOVES, is_written=True)
_Bounds = _buffer("bounds", c_double, 2, is_written=True)
_Tensor = _buffer("tensor", c_int8, 0, is_written=True)


def _call(usage: str, result: Any, *arguments: Any) -> Any:
    """Wrap the call that `usage` starts by naming. The usage becomes its docstring."""
    name = usage.partition("(")[0]
    function: Any = ctypes.CFUNCTYPE(result, *arguments)(_ADDRESSES[name])
    function.__doc__ = usage
    return function


copy = _call("copy(target, source): copy a position", c_int, _Target, _Source)
sample = _call("sample(target, sampler, rng): draw a world", c_int, _Target, _Sampler, _Rng)
play = _call("play(position, move): return the next legal mask", c_int64, _Target, c_int64)
legal_moves = _call("legal_moves(position, moves): list and count them", c_int, _Source, _Moves)
legal_mask = _call("legal_mask(position): a bit for each move, but not in 4A4", c_int64, _Source)
random_move = _call("random_move(position, rng): a uniform legal move", c_int, _Source, _Rng)
players = _call("players(position): the number of seats", c_int, _Source)
player = _call("player(position): the seat to move, or NOBODY", c_int, _Source)
phase = _call("phase(position): one of the PHASE constants", c_int, _Source)
hand = _call("hand(position, seat): the seat's cards as a mask", c_int64, _Source, c_int64)
trick = _call("trick(position, moves): list and count the moves in it", c_int, _Source, _Trick)
scores = _call("scores(position, scores): write each seat's score", c_int, _Source, _Scores)
returns = _call("returns(position, returns): write each seat's return", c_int, _Source, _Returns)
key = _call("key(position): as State.key()", c_int64, _Source)
tensor_size = _call("tensor_size(position): the number of entries in a tensor", c_int, _Source)
policy_move = _call("policy_move(position, policy, rng): its move", c_int, _Source, _Policy, _Rng)
playout = _call(
    "playout(position, policy, rng, returns): finish a copy, and write each seat's return",
    *(c_int, _Source, _Policy, _Rng, _Returns),
)
policy_logits = _call(
    "policy_logits(position, policy, logits): write each move's log probability, and count them",
    *(c_int, _Source, _Policy, _Logits),
)
policy_values = _call(
    "policy_values(position, policy, returns): write each seat's expected return, by the critic",
    *(c_int, _Source, _Policy, _Returns),
)
solve = _call(
    "solve(position, seat, bounds, max_nodes): replace a window with bounds on the seat's value",
    *(c_int, _Source, c_int64, _Bounds, c_int64),
)
_Plain: Any = ctypes.CFUNCTYPE(c_int, _Source, c_int64, _Tensor)


class _TensorCall(_Plain):  # type: ignore[misc]
    """tensor(position, seat, tensor): write what the seat knows, and return its size"""

    _flags_, _restype_, _argtypes_ = _Plain._flags_, _Plain._restype_, _Plain._argtypes_

    def __call__(self, position: Any, seat: int, tensor: Any) -> Any:
        # The room needed depends on another argument. Numba goes straight to the address.
        if (room := _array_of(tensor).size) < (size := tensor_size(position)):
            raise ctypes.ArgumentError(f"tensor needs room for {size} items, not {room}")
        return super().__call__(position, seat, tensor)


tensor: Any = _TensorCall(_ADDRESSES["tensor"])

# These keep the GIL, and raise what the call raises.
_load = ctypes.PYFUNCTYPE(c_int, _Target, py_object)(_ADDRESSES["load"])
_open_sampler = ctypes.PYFUNCTYPE(c_void_p, py_object, py_object)(
    _ADDRESSES["open_weighted_sampler"]
)
_close_sampler = ctypes.PYFUNCTYPE(None, _Sampler)(_ADDRESSES["close_sampler"])
_open_policy = ctypes.PYFUNCTYPE(c_void_p, py_object, c_double)(_ADDRESSES["open_policy"])
_close_policy = ctypes.PYFUNCTYPE(None, _Policy)(_ADDRESSES["close_policy"])


def _handle(address: int, close: Any) -> NDArray[np.uint8]:
    """Return a read-only array at an address, which is closed when the array goes."""
    window = c_uint8 * _HANDLE_SIZE
    owner = window.from_address(address)
    # A daemon thread may still be using it when the interpreter exits.
    weakref.finalize(owner, close, window.from_address(address)).atexit = False
    return shared(np.frombuffer(memoryview(owner).toreadonly(), np.uint8))


def position(state: State) -> NDArray[np.uint8]:
    """Return a new array of `POSITION_SIZE` bytes that holds a copy of a state's position."""
    array = np.zeros(POSITION_SIZE, np.uint8)
    _load(array, py_object(state))
    return shared(array)


def sampler(view: View, *, weights: ArrayLike | None = None) -> NDArray[np.uint8]:
    """Return a view's sampler, as a read-only array that keeps it alive.

    The array's address is the `cardcore_sampler*`, so a copy of the array is no sampler. `weights`
    is as in `View.sample`.
    """
    return _handle(_open_sampler(py_object(view), py_object(weights)), _close_sampler)


def policy(policy: Policy | None, *, temperature: float = 1.0) -> NDArray[np.uint8]:
    """Return a policy, or uniform play for None, as an array like a sampler's.

    At temperature 1 it draws each move by the policy's chances, and at 0 it makes the best.
    """
    return _handle(_open_policy(py_object(policy), checked_temperature(temperature)), _close_policy)


def rng(seed: Seed | None = None) -> NDArray[np.uint64]:
    """Return a generator for the calls that draw: an array of one word, the seed."""
    return shared(np.array([read_seed(seed)], np.uint64))
