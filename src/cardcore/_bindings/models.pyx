"""Calls the user's model on batches of positions, and checks its answers."""

import inspect

import numpy as np

cimport cython
from cpython.buffer cimport PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, expf, isfinite
from libc.stdint cimport int64_t, int8_t, uint8_t
from libc.string cimport memset

from cardcore._bindings.arguments cimport Output, as_array, open_output
from cardcore._bindings.engine cimport Engine
from cardcore.base.bits cimport Mask, has_bit
from cardcore.base.clock cimport clock_now
from cardcore.base.compiler cimport prefetch
from cardcore.base.moveset cimport MAX_MOVES, MoveSet, count_moves, pop_move
from cardcore.games.history cimport World
from cardcore.parts.turn cimport left_of
from cardcore.policies.priors cimport Priors
from cardcore.policies.profile cimport Request, mover_of

from cardcore.errors import quote

# No finite logit counts as further below the best than this, so that its probability is above 0.
cdef double MAX_GAP = 80


class OutOfTime(Exception):
    """A search's time ended before this call of its model."""


@cython.final
@cython.internal
cdef class Matrix:
    """A checked array of rows, of float32 or float64, with any strides."""

    cdef Py_buffer buffer

    def __dealloc__(self):
        PyBuffer_Release(&self.buffer)

    cdef inline double at(self, Py_ssize_t row, int column) noexcept:
        cdef const char* item = <const char*>self.buffer.buf
        item += row * self.buffer.strides[0] + column * self.buffer.strides[1]
        return (<float*>item)[0] if self.buffer.itemsize == sizeof(float) else (<double*>item)[0]


@cython.final
cdef class Model:
    """A model, and how its errors name a row."""

    cdef int raise_error(self) except -1:
        error, self.error = self.error, None
        if error is not None:
            raise error
        return 0


cdef bint call_model(void* model, Request* requests, int count, Mask seats) noexcept nogil:
    with gil:
        try:
            answer_requests(<Model>model, requests, count, seats)
        except BaseException as error:
            (<Model>model).error = error
            return False
    return True


cdef int answer_requests(Model model, Request* requests, Py_ssize_t total, Mask seats) except -1:
    cdef Output pointers = reserve(total, sizeof(Request*))
    cdef Request** asked = <Request**>pointers.data
    cdef Py_ssize_t row, count = 0
    for row in range(total):
        asked[count] = &requests[row]
        count += has_bit(seats, mover_of(&requests[row]))
    # A model that is compiled code would never look for Ctrl-C.
    PyErr_CheckSignals()
    if count == 0:
        return 0
    if model.deadline and clock_now() >= model.deadline:
        raise OutOfTime
    tensors, legal = inputs_of(model, asked, count)
    try:
        answer = model.function(tensors, legal)
    except Exception as error:
        if isinstance(error, TypeError) and takes_one_argument(model.function):
            raise TypeError(
                f"{quote(model.function)} is a player, which takes a view. cardcore was "
                "calling model(tensors, legal): give a model, or as `policy` a cardcore.Policy"
            ) from None
        error.add_note(f"cardcore was calling model(tensors, legal) on {count:,} rows")
        raise
    logits, values = split_answer(answer, count * model.engine.shape.num_moves)
    read_logits(model, asked, matrix_of(logits, "logits", (count, model.engine.shape.num_moves)))
    for row in range(count):
        asked[row].has_values = values is not None
    if values is not None:
        read_values(model, asked, matrix_of(values, "values", (count, model.engine.shape.players)))
    return 0


cdef bint takes_one_argument(object function) except -1:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return False
    return [each.kind != each.VAR_POSITIONAL for each in parameters] == [True]


cdef Output reserve(Py_ssize_t count, size_t size):
    return open_output(None, (count, (size + 7) // 8), np.uint64)


cdef Model open_model(Engine engine, object function):
    cdef Model model = Model.__new__(Model)
    model.function, model.engine = function, engine
    return model


cdef tuple inputs_of(Model model, Request** asked, Py_ssize_t count):
    """The arrays are new for each call, so the model may keep them or write in them."""
    cdef Engine engine = model.engine
    cdef int size = engine.rules.tensor_size(&engine.blank)
    cdef int num_moves = engine.shape.num_moves
    cdef Output tensors = open_output(None, (count, size), np.int8)
    cdef Output legal = open_output(None, (count, num_moves), np.bool_)
    cdef const World* world
    cdef Priors* priors
    cdef MoveSet moves
    cdef Py_ssize_t row
    cdef int index
    memset(legal.data, 0, count * num_moves)
    for row in range(count):
        if row + 2 < count:
            prefetch(asked[row + 2].world, asked[row + 2].world + 1)
        world = asked[row].world
        engine.rules.write_tensor(
            &world.position, &world.facts, &world.deal, world.target, world.position.turn.player,
            <int8_t*>tensors.data + row * size,
        )
        moves = asked[row].legal
        priors = &asked[row].priors
        priors.count = count_moves(&moves)
        for index in range(priors.count):
            priors.moves[index] = pop_move(&moves)
            (<uint8_t*>legal.data)[row * num_moves + priors.moves[index]] = True
    return tensors.array, legal.array


@cython.boundscheck(True)  # reading one item may shorten the list
cdef tuple split_answer(object answer, Py_ssize_t num_logits):
    """Tell `[logits]` and `[logits, values]` from a list of one or two rows of logits."""
    if isinstance(answer, (tuple, list)) and 1 <= len(answer) <= 2:
        is_pair = len(answer) == 2
        first = as_numbers(answer[0], "logits", num_logits)
        if is_pair and (first.ndim > 1 or answer[1] is None):
            return first, answer[1]
        if first.ndim > 1:
            return first, None
    return answer, None


cdef object as_numbers(object given, str name, Py_ssize_t most):
    try:
        array = as_array(given, name, most)
    except Exception as error:
        raise TypeError(f"the model's {name} make no array: {error}") from error
    if array.dtype.kind not in "biuf":
        what = f"an array of {array.dtype}" if array.ndim else quote(given)
        raise TypeError(f"the model's {name} must be real numbers, not {what}")
    return array


cdef Matrix matrix_of(object given, str name, tuple shape):
    cdef Matrix matrix = Matrix.__new__(Matrix)
    array = as_numbers(given, name, shape[0] * shape[1])
    if array.shape != shape:
        raise ValueError(
            f"the model's {name} must have shape {shape}, a row for each tensor, not {array.shape}"
        )
    dtype = np.float32 if array.dtype == np.float32 else np.float64
    if array.dtype != dtype or not array.flags.aligned:
        array = array.astype(dtype)
    PyObject_GetBuffer(array, &matrix.buffer, PyBUF_STRIDES)
    return matrix


cdef str name_row(Model model, Request** asked, Py_ssize_t row):
    if model.owner_noun is None:
        return f"row {row}"
    cdef int64_t owner = model.first_owner + asked[row].owner
    if model.owner_numbers != NULL:
        owner = model.owner_numbers[owner]
    return f"row {row}, which is for {model.owner_noun} {owner}"


cdef int read_logits(Model model, Request** asked, Matrix logits) except -1:
    cdef double legal_logits[MAX_MOVES]
    cdef Priors* priors
    cdef double logit, top
    cdef float total
    cdef Py_ssize_t row
    cdef int index
    for row in range(logits.buffer.shape[0]):
        priors = &asked[row].priors
        top = -INFINITY
        for index in range(priors.count):
            logit = legal_logits[index] = logits.at(row, priors.moves[index])
            if not logit < INFINITY:
                name = model.engine.move_name(priors.moves[index])
                raise ValueError(
                    f"the model's logit for the legal move {name} is {spell(logit)} "
                    f"in {name_row(model, asked, row)}"
                )
            top = max(top, logit)
        if top == -INFINITY:
            raise ValueError(
                f"the model gave no finite legal logit in {name_row(model, asked, row)}"
            )
        total = 0
        for index in range(priors.count):
            logit = legal_logits[index]
            priors.chances[index] = expf(max(logit - top, -MAX_GAP)) if logit > -INFINITY else 0
            total += priors.chances[index]
        for index in range(priors.count):
            priors.chances[index] /= total
    return 0


cdef int read_values(Model model, Request** asked, Matrix values) except -1:
    cdef int players = model.engine.shape.players
    cdef Request* request
    cdef Py_ssize_t row
    cdef int place, seat
    for row in range(values.buffer.shape[0]):
        request = asked[row]
        seat = request.world.position.turn.player
        for place in range(players):
            request.values[seat] = values.at(row, place)
            if not isfinite(request.values[seat]):
                raise ValueError(
                    f"the model's values must be finite as float32, and one is "
                    f"{spell(values.at(row, place))} in {name_row(model, asked, row)}"
                )
            seat = left_of(seat, players)
    return 0


cdef str spell(double number):
    return "NaN" if number != number else repr(number)
