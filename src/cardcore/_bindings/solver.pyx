"""Runs the double-dummy solver for Python: on one state, or on the rows of a batch."""

from numbers import Real

import numpy as np

cimport cython
from cpython.object cimport PyObject_IsInstance
from cpython.pythread cimport (
    NOWAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t, uint64_t

from cardcore._bindings.arguments cimport Output, open_output, read_int
from cardcore._bindings.batch_input cimport read_seats
from cardcore._bindings.cpu cimport kernel_vtable
from cardcore._bindings.engine cimport Engine, read_seat
from cardcore._bindings.public_state cimport snapshot
from cardcore._bindings.state cimport State, list_of_moves
from cardcore._bindings.threads cimport run_in_chunks
from cardcore.base.clock cimport clock_now
from cardcore.base.compiler cimport fetch_and_add, load_counter
from cardcore.base.moveset cimport MAX_MOVES, MoveSet
from cardcore.batch.vtable cimport BatchCall, row_number
from cardcore.games.history cimport History
from cardcore.games.position cimport AnyPosition
from cardcore.solver.vtable cimport OUT_OF_MEMORY, OUT_OF_NODES, Query, Solving, new_query

from cardcore.errors import SearchLimit, quote

cdef extern from "Python.h":
    # Not `except -1`: the exception waits in the thread until the solver has returned.
    int run_signal_handlers "PyErr_CheckSignals"() noexcept
    void* raise_pending "PyErr_Occurred"() except *
    unsigned long this_thread "PyThread_get_thread_ident"() noexcept nogil
    bint acquire_within "PyThread_acquire_lock_timed"(
        PyThread_type_lock lock, long long microseconds, int interruptible
    ) noexcept nogil

cdef enum:
    # Taking the GIL can mean a wait of 5 ms.
    MICROSECONDS_BETWEEN_CHECKS = 50_000

# One solve can take hours, so every thread of a call must hear of Ctrl-C in the middle of it.
cdef struct CancelToken:
    uint64_t is_set
    unsigned long caller  # the thread that answers Ctrl-C
    int64_t last_check

cdef struct SolveWork:
    const Solving* kernel
    const BatchCall* batch
    const Query* query
    const int64_t* seats
    double* low
    double* high
    uint64_t size
    uint64_t taken
    uint64_t done
    uint64_t out_of_memory
    PyThread_type_lock unfinished  # held until all rows are done
    CancelToken token


cdef CancelToken new_token() noexcept:
    return CancelToken(False, this_thread(), clock_now())


cdef bint is_cancelled(void* context) noexcept nogil:
    cdef CancelToken* token = <CancelToken*>context
    if (
        this_thread() == token.caller
        and not token.is_set
        and clock_now() - token.last_check > 1000 * MICROSECONDS_BETWEEN_CHECKS
    ):
        with gil:
            fetch_and_add(&token.is_set, run_signal_handlers() < 0)
        token.last_check = clock_now()
    return load_counter(&token.is_set)


cdef int64_t read_max_nodes(object max_nodes) except -1:
    return INT64_MAX if max_nodes is None else read_int(max_nodes, "max_nodes", 0, INT64_MAX)


cdef tuple read_window(object window):
    if window is None:
        return -INFINITY, INFINITY
    try:
        low, high = window
    except (TypeError, ValueError):
        low = high = None
    if not (PyObject_IsInstance(low, Real) and PyObject_IsInstance(high, Real)):
        raise TypeError(f"window must be a pair of numbers (a, b), not {quote(window)}")
    if not low < high:
        raise ValueError(
            f"window (a, b) must have a < b, not {quote(window)}; "
            "(0, 0.01) asks whether the value is above 0"
        )
    try:
        return float(low), float(high)
    except OverflowError:
        raise ValueError(f"window must fit in floats, unlike {quote(window)}") from None


def solve(State state not None, seat, max_nodes):
    """Return the seat's value, the value of each legal move, and the nodes searched."""
    cdef int hero = read_seat(state.engine, seat)
    cdef Query query = new_query(hero, -INFINITY, INFINITY, read_max_nodes(max_nodes))
    cdef const History* history = snapshot(state)
    cdef AnyPosition position = history.position
    cdef MoveSet legal = history.legal
    cdef const Solving* kernel = <const Solving*>kernel_vtable("solver", position.turn.kind)
    cdef double players = position.turn.players
    cdef CancelToken token = new_token()
    cdef int values[MAX_MOVES]
    query.move_values, query.is_cancelled, query.context = &values[0], is_cancelled, &token
    with nogil:
        kernel.solve(&position, &query)
    raise_pending()
    if query.failure == OUT_OF_NODES:
        raise SearchLimit(f"the position is not solved within max_nodes={query.max_nodes:,}")
    if query.failure == OUT_OF_MEMORY:
        raise MemoryError("there is no memory for the solver's positions")
    return query.low, {move: values[move] / players for move in list_of_moves(legal)}, query.nodes


cdef void solve_rows(void* context, uint64_t first, uint64_t count) noexcept nogil:
    """One thread's share. Rows differ widely in their work, so it takes one at a time."""
    cdef SolveWork* work = <SolveWork*>context
    cdef const BatchCall* batch = work.batch
    cdef uint64_t entry
    cdef Query query
    while not is_cancelled(&work.token):
        entry = fetch_and_add(&work.taken, 1)
        if entry >= work.size:
            break
        query = work.query[0]
        query.hero, query.is_cancelled, query.context = work.seats[entry], is_cancelled, &work.token
        work.kernel.solve(&batch.rows[row_number(batch.chosen, entry)].history.position, &query)
        work.low[entry], work.high[entry] = query.low, query.high
        if query.failure == OUT_OF_MEMORY:
            fetch_and_add(&work.out_of_memory, 1)
        if fetch_and_add(&work.done, 1) == work.size - 1:
            PyThread_release_lock(work.unfinished)
    # The caller waits for the other threads here, since a join would not answer Ctrl-C. They wait
    # too, so that none takes the caller's share.
    while not is_cancelled(&work.token):
        if acquire_within(work.unfinished, MICROSECONDS_BETWEEN_CHECKS, False):
            PyThread_release_lock(work.unfinished)
            return


@cython.final
cdef class BatchSolve:
    """The checked arguments of `Batch.solve`, for `size` rows."""

    def __cinit__(self, Engine game not None, int size, seat, window, max_nodes):
        self.seats = read_seats(game, seat, size)
        low, high = read_window(window)
        self.query = new_query(0, low, high, read_max_nodes(max_nodes))

    cdef tuple run(self, const BatchCall* batch, int threads):
        """Return the bounds of the chosen rows, which the caller has claimed."""
        cdef int size = len(self.seats.array)
        cdef Output low = open_output(None, (size,), np.float64)
        cdef Output high = open_output(None, (size,), np.float64)
        cdef const Solving* kernel = <const Solving*>kernel_vtable(
            "solver", batch.options.turn.kind
        )
        cdef SolveWork work = SolveWork(
            kernel, batch, &self.query, <int64_t*>self.seats.data, <double*>low.data,
            <double*>high.data, size, 0, 0, 0, PyThread_allocate_lock(), new_token(),
        )
        if work.unfinished == NULL:
            raise MemoryError
        PyThread_acquire_lock(work.unfinished, NOWAIT_LOCK)
        try:
            run_in_chunks(solve_rows, &work, min(threads, size), 1, threads, False)
        finally:
            PyThread_free_lock(work.unfinished)
        raise_pending()
        if work.out_of_memory:
            raise MemoryError("there is no memory for the solver's positions")
        return low.array, high.array
