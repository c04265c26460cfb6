"""Reads what Python hands to a batch: rows, seats, moves and logits."""

import sys
from collections.abc import Iterable, Sequence
from itertools import islice
from numbers import Real

import numpy as np

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyObject_GetBuffer
from cpython.object cimport PyObject_IsInstance
from libc.stdint cimport int64_t
from libc.string cimport memcmp

from cardcore._bindings.arguments cimport Output, as_array, open_output
from cardcore._bindings.engine cimport Engine, read_move, read_seat
from cardcore._bindings.public_state cimport PublicState

from cardcore._basics.arguments import MAX_BATCH_SIZE
from cardcore.errors import IllegalMove, NotationError, quote


cdef bint read_flag(object value, str name) except -1:
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError(f"{name} must be True or False, not {quote(value)}")
    return value


cdef list read_of_one_game(object items, type kind, str place, int most):
    """States or views of one game, in a list that nothing else holds."""
    plural = f"{kind.__name__.lower()}s"
    if not PyObject_IsInstance(items, Iterable):
        raise TypeError(f"{plural} must be a list of {plural}, not {type(items).__name__}")
    cdef list listed = []
    cdef Engine game, first = None
    for index, item in enumerate(islice(items, most + 1)):
        if type(item) is not kind:
            raise TypeError(
                f"{place} {index}: expected a {kind.__name__}, not {type(item).__name__}"
            )
        game = (<PublicState>item).engine
        if first is None:
            first = game
        elif not is_same_game(game, first):
            raise ValueError(f"{place} {index} is a deal of {game!r}, but {place} 0 of {first!r}")
        listed.append(item)
    if not 1 <= len(listed) <= most:
        raise ValueError(f"there must be from 1 to {most:,} {plural}")
    return listed


cdef bint is_same_game(Engine game, Engine other) except -1:
    """The kernels rely on equal options, whatever a subclass of a game calls equal."""
    if game is other:
        return True
    return game == other and memcmp(&game.blank, &other.blank, sizeof(game.blank)) == 0


cdef Output own_ints(object array):
    """A copy that no other thread can change between its check and its use."""
    return open_output(np.array(array, np.int64, order="C"), array.shape, np.int64)


cdef Output read_rows(object rows, int size, bint may_repeat):
    """The numbers of the rows that are named by numbers or by a mask."""
    given = as_array(rows, "rows", MAX_BATCH_SIZE)
    if given.ndim != 1:
        raise (TypeError if given.ndim == 0 else ValueError)(
            f"rows must be a flat array of row numbers or of bools, not {quote(rows)}"
        )
    if len(given) > MAX_BATCH_SIZE:
        raise ValueError(f"there must be from 1 to {MAX_BATCH_SIZE:,} rows, not {len(given):,}")
    given = np.array(given)
    if given.dtype == np.bool_:
        if len(given) != size:
            raise ValueError(f"a mask of rows must have {size:,} entries, not {len(given):,}")
        return own_ints(given.nonzero()[0])
    if given.dtype.kind not in "iu" and len(given):
        raise TypeError(f"rows must be ints or bools, not {given.dtype}")
    cdef Output numbers = own_ints(given)
    cdef const int64_t* number = <const int64_t*>numbers.data
    cdef bint is_ascending = True
    cdef Py_ssize_t entry
    for entry in range(len(given)):
        if not 0 <= number[entry] < size:
            raise IndexError(f"there is no row {given[entry]}: the rows are 0 to {size - 1}")
        is_ascending &= entry == 0 or number[entry - 1] < number[entry]
    if not (is_ascending or may_repeat):
        ordered = np.sort(given)
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        if len(repeated):
            raise ValueError(f"rows must be distinct, but row {repeated[0]} is named twice")
    return numbers


cdef Output read_seats(Engine game, object seat, int size):
    """A seat for each row, from one for all or from an array."""
    given = as_array(seat, "seat", size)
    if given.ndim == 0:
        return own_ints(np.full(size, read_seat(game, seat)))
    if given.shape != (size,):
        raise ValueError(f"seat must be an int or have shape ({size},), not {given.shape}")
    given = np.array(given)
    if size:
        if given.dtype.kind not in "iu":
            raise TypeError(f"seat must be an int or an array of ints, not of {given.dtype}")
        read_seat(game, given.min())
        read_seat(game, given.max())
    return own_ints(given)


cdef Output read_streams(object streams, int size):
    given = as_array(streams, "streams", size)
    if given.shape != (size,):
        raise ValueError(f"streams must have shape ({size},), one for each row, not {given.shape}")
    if given.dtype.kind not in "iu" and size:
        raise TypeError(f"streams must be ints of at most 64 bits, not {given.dtype}")
    return own_ints(given)


@cython.boundscheck(True)  # reading one item may shorten the list
cdef object copy_of_moves(Engine game, object moves, int size, dict unreadable):
    """An array of ints that no other thread can change between the check and the step.

    An item that is no move becomes -1, and its error waits in `unreadable`: its deal may be over.
    """
    if hasattr(moves, "__array__"):
        moves = np.asarray(moves)
        if moves.shape != (size,):
            raise ValueError(f"moves must have shape ({size},), one to a row, not {moves.shape}")
        if moves.dtype.kind in "iu":
            return np.array(moves, order="C")
        if moves.dtype.kind not in "OUT" and size:
            raise TypeError(f"row 0 and all after it: moves must be ints, not {moves.dtype}")
    elif isinstance(moves, (str, bytes)) or not PyObject_IsInstance(moves, Sequence):
        raise TypeError(f"moves must be an array or a list, not {type(moves).__name__}")
    elif len(moves) != size:
        raise ValueError(f"there must be {size:,} moves, one to a row, not {len(moves):,}")
    cdef Output ids = open_output(None, (size,), np.int64)
    cdef int index
    for index in range(size):
        try:
            (<int64_t*>ids.data)[index] = read_move(game, moves[index])
        except (IllegalMove, NotationError, TypeError) as error:
            (<int64_t*>ids.data)[index] = -1
            unreadable[index] = error
    return ids.array


cdef object in_row(int index, object error, str who=""):
    for kind in (IllegalMove, NotationError, TypeError, ValueError):
        if isinstance(error, kind):
            return kind(f"row {index}: {who}{error}")


cdef object illegal_move_error(object state, object move):
    """The error that a single state has for an illegal move."""
    try:
        state.play(move)
    except IllegalMove as error:
        return error


cdef list one_for_each_row(object given, str name, tuple shape):
    """The entries of an argument with this shape. It is empty if there is one for all rows."""
    array = as_array(given, name, np.prod(shape))
    if array.ndim < len(shape):
        return []
    if array.shape != shape:
        raise ValueError(
            f"{name} must be one for all rows or have shape {shape}, not {array.shape}"
        )
    return array.tolist()


cdef Output read_logits(Engine game, object logits, int size):
    """Floats or doubles, which may be read-only."""
    given = as_array(logits, "logits", <Py_ssize_t>size * game.shape.num_moves)
    if given.dtype.kind not in "fiub":
        raise TypeError(
            f"logits must be an array of numbers, a policy or a bot, not {quote(logits)}"
        )
    shape = (size, game.shape.num_moves)
    if given.shape != shape:
        raise ValueError(
            f"logits must have shape {shape}, a row of all moves for each row, not {given.shape}"
        )
    cdef Output values = Output.__new__(Output)
    values.array = np.require(given, np.float32 if given.dtype == np.float32 else np.float64, "CA")
    PyObject_GetBuffer(values.array, &values.buffer, PyBUF_C_CONTIGUOUS)
    values.data = values.buffer.buf
    return values


cdef double read_temperature(object temperature) except -1:
    if isinstance(temperature, bool) or not PyObject_IsInstance(temperature, Real):
        raise TypeError(f"temperature must be a number, not {type(temperature).__name__}")
    if not 0 <= temperature <= sys.float_info.max:
        raise ValueError(f"temperature must be finite and not negative, not {quote(temperature)}")
    return temperature
