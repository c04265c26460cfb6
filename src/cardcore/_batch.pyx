"""Many deals of one game, stepped together.

A call reads its arguments first, which may run any Python code, and only then claims the rows.
"""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

cimport cython
from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp

from cardcore._cpu cimport kernel_table
from cardcore._kernels.batch_table cimport BatchCall, Row, RowJob, RowJobs, Span
from cardcore._state cimport State, state_from_history
from cardcore.base.moveset cimport has_move
from cardcore.cpython._arguments cimport (
    Output,
    open_output,
    read_int,
    read_seed,
    read_threads,
    whole_number,
)
from cardcore.cpython._engine cimport Engine, checked_engine, read_move
from cardcore.cpython._threads cimport run_in_chunks
from cardcore.parts.turn cimport PHASE_OVER

from cardcore.errors import IllegalMove, NotationError, quote

# The rows of so many deals take over 2 GB, and their observations more.
MAX_SIZE = 2**22

cdef enum:
    CHUNK = 1024
    # Fewer rows than this take less time than starting a thread for them does.
    ROWS_PER_THREAD = 4096
    # The same, for the jobs that only copy a few words out of each row.
    LIGHT_ROWS_PER_THREAD = 32768

cdef struct Work:
    RowJob job
    const BatchCall* call


cdef void do_rows(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef const Work* work = <const Work*>context
    work.job(&work.call.options, work.call, Span(first, count))


@cython.final
cdef class Batch:
    """Batch(game, size, seed=None, threads=1, auto_reset=True)\n--\n\nMany deals of one game.

    It keeps `size` deals, one to a row, that all make a move at each `step`.

    Row i starts with deal number i. With `auto_reset`, a deal that ends gives way to a new shuffle
    with the next number. A seed gives the same deals with any number of threads. A call made while
    another thread is using the batch raises `RuntimeError`, and changes nothing.
    """

    cdef Engine engine
    cdef const RowJobs* jobs
    cdef BatchCall context
    cdef int count
    cdef int most_threads
    cdef bint is_busy

    def __cinit__(self, game, size, seed=None, threads=1, auto_reset=True):
        self.engine = checked_engine(game)
        self.count = read_int(size, "size", 1, MAX_SIZE)
        self.most_threads = read_threads(threads)
        if not isinstance(auto_reset, (bool, np.bool_)):
            raise TypeError(f"auto_reset must be True or False, not {quote(auto_reset)}")
        cdef int kind = self.engine.blank.turn.kind
        self.jobs = <const RowJobs*>kernel_table("batch", kind)
        self.context.options = self.engine.blank
        self.context.seed = read_seed(seed)
        self.context.target = self.engine.match_target
        self.context.tensor_size = self.engine.rules.tensor_size(&self.engine.blank)
        self.context.auto_reset = auto_reset
        self.context.rows = <Row*>calloc(self.count, sizeof(Row))
        if self.context.rows == NULL:
            raise MemoryError(f"there is no room for a batch of {self.count:,} deals")
        self.run(self.jobs.deal, True)

    def __dealloc__(self):
        free(self.context.rows)

    @staticmethod
    def from_states(states, seed=None, threads=1, auto_reset=True):
        """Make a batch from copies of states of one game. `seed` serves the deals after them."""
        return restored(states, seed, threads, auto_reset)

    @property
    def game(self):
        """The game, with its options."""
        return self.engine

    @property
    def size(self):
        """The number of rows."""
        return self.count

    @property
    def threads(self):
        """The most threads that a call uses."""
        return self.most_threads

    @property
    def auto_reset(self):
        """Whether a deal that ends is replaced."""
        return self.context.auto_reset

    @property
    def players(self):
        """The seat to move in each deal, or -1 where it is over: int64, of shape (size,)."""
        return self.filled(self.jobs.players, None, (self.count,), np.int64)

    def legal(self, out=None):
        """Return which moves are legal in each deal: bools of shape (size, num_moves)."""
        cdef int num_moves = self.engine.shape.num_moves
        return self.filled(self.jobs.legal, out, (self.count, num_moves), np.bool_)

    def observe(self, out=None):
        """Return each mover's `view.tensor()`, one to a row. A deal that is over gives zeros."""
        return self.filled(self.jobs.observe, out, (self.count, self.context.tensor_size), np.int8)

    def hands(self, out=None):
        """Return all hands, then the face-down cards: int64 masks of shape (size, players + 1)."""
        cdef int piles = self.engine.shape.players + 1
        return self.filled(self.jobs.hands, out, (self.count, piles), np.int64)

    def step(self, moves):
        """Make one move in each deal, and return (returns, done) as they are after it.

        `returns` is float64 of shape (size, players), and zero where `done` is false. The move for
        a deal that is already over is ignored. One illegal move raises `IllegalMove`, which names
        its row, and then no deal changes.
        """
        cdef dict unreadable = {}
        given = copy_of_moves(self.engine, moves, self.count, unreadable)
        cdef Output ids = open_output(given.astype(np.int64, copy=False), (self.count,), np.int64)
        cdef Output returns = open_output(None, (self.count, self.engine.shape.players), np.float64)
        cdef Output done = open_output(None, (self.count,), np.bool_)
        cdef int wrong
        result = returns.array, done.array
        self.claim()
        try:
            self.context.moves = <const int64_t*>ids.data
            self.context.out = returns.data
            self.context.done = <uint8_t*>done.data
            with nogil:
                wrong = first_wrong_row(&self.context, self.count, self.engine.shape.num_moves)
            if wrong >= 0:
                if wrong in unreadable:
                    raise unreadable[wrong]
                raise refusal_of(self.state_at(wrong), given[wrong], wrong)
            # Ctrl-C waits for the end of the step, or it would leave some rows behind.
            self.run(self.jobs.step, False)
        finally:
            self.is_busy = False
        return result

    def state(self, i):
        """Return a copy of the deal in row i, as a `State`."""
        index = whole_number(i, "a row")
        if not 0 <= index < self.count:
            raise IndexError(f"there is no row {quote(index)}: the rows are 0 to {self.count - 1}")
        return self.states(index, index + 1)[0]

    def __len__(self):
        return self.count

    def __reduce__(self):
        states = self.states(0, self.count)
        return restored, (states, self.context.seed, self.most_threads, self.context.auto_reset)

    def __repr__(self):
        return f"<Batch of {self.count:,} deals of {self.engine!r}>"

    cdef int claim(self) except -1:
        """Keep other callers out until `is_busy` is cleared. The GIL makes this one step."""
        if self.is_busy:
            raise RuntimeError("this batch is in use by another call: give each thread its own")
        self.is_busy = True
        return 0

    cdef int run(self, RowJob job, bint interruptible) except -1:
        cdef bint is_light = job in (self.jobs.players, self.jobs.legal, self.jobs.hands)
        cdef int share = LIGHT_ROWS_PER_THREAD if is_light else ROWS_PER_THREAD
        cdef int threads = max(1, min(self.most_threads, self.count // share))
        cdef Work work = Work(job, &self.context)
        return run_in_chunks(do_rows, &work, self.count, CHUNK, threads, interruptible)

    cdef object filled(self, RowJob job, object out, tuple shape, object dtype):
        cdef Output output = open_output(out, shape, dtype)
        self.claim()
        try:
            self.context.out = output.data
            self.run(job, True)
        finally:
            self.is_busy = False
        return output.array

    cdef State state_at(self, int index):
        return state_from_history(self.engine, &self.context.rows[index].history)

    cdef list states(self, int first, int end):
        self.claim()
        try:
            return [self.state_at(index) for index in range(first, end)]
        finally:
            self.is_busy = False


cdef object copy_of_moves(Engine game, object moves, int size, dict unreadable):
    """An array of ints that no other thread can change between the check and the step.

    An item that is no move becomes -1, and its error waits in `unreadable`: its deal may be over.
    """
    if hasattr(moves, "__array__"):
        moves = np.array(np.asarray(moves), order="C")
        if moves.shape != (size,):
            raise ValueError(f"moves must have shape ({size},), one to a row, not {moves.shape}")
        if moves.dtype.kind in "iu":
            return moves
        if moves.dtype.kind not in "OUT":
            raise TypeError(f"row 0 and all after it: moves must be ints, not {moves.dtype}")
    elif isinstance(moves, (str, bytes)) or not isinstance(moves, Sequence):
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
            unreadable[index] = in_row(index, error)
    return ids.array


cdef int first_wrong_row(const BatchCall* batch, int size, int num_moves) noexcept nogil:
    """The first unfinished deal whose move is not legal, or -1."""
    cdef int64_t move
    cdef int index
    for index in range(size):
        move = batch.moves[index]
        if not (0 <= move < num_moves and has_move(&batch.rows[index].history.legal, move)):
            if batch.rows[index].history.position.turn.phase != PHASE_OVER:
                return index
    return -1


cdef object in_row(int index, object error):
    for kind in (IllegalMove, NotationError, TypeError):
        if isinstance(error, kind):
            return kind(f"row {index}: {error}")


cdef object refusal_of(State state, object move, int index):
    """The error that a single state has for an illegal move."""
    try:
        state.play(move)
    except IllegalMove as error:
        return in_row(index, error)


def restored(states, seed, threads, auto_reset):
    """Make a batch from states, checking everything. Pickles name this function."""
    if not isinstance(states, Iterable):
        raise TypeError(f"states must be a list of states, not {type(states).__name__}")
    cdef list listed = list(islice(states, MAX_SIZE + 1))
    if not 1 <= len(listed) <= MAX_SIZE:
        raise ValueError(f"there must be from 1 to {MAX_SIZE:,} states")
    cdef Batch batch = None
    cdef Engine game
    cdef int index
    for index, state in enumerate(listed):
        if not isinstance(state, State):
            raise TypeError(f"row {index}: expected a State, not {type(state).__name__}")
        game = (<State>state).engine
        if batch is None:
            batch = Batch(game, len(listed), seed, threads, auto_reset)
        # The kernels rely on equal options, whatever a subclass of a game calls equal.
        elif game is not batch.engine and (
            game != batch.engine or memcmp(&game.blank, &batch.engine.blank, sizeof(game.blank))
        ):
            raise ValueError(f"row {index} is a deal of {game!r}, but row 0 of {batch.engine!r}")
        batch.context.rows[index].history = (<State>state).so_far
    batch.run(batch.jobs.trace, True)
    return batch
