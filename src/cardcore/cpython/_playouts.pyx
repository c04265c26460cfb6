"""Runs the playout kernels for Python: arguments, the output array and threads."""

import numpy as np

from libc.stdint cimport int16_t, uint64_t

from cardcore.cpython._arguments cimport Output, open_output, read_count, read_seed, read_threads
from cardcore.cpython._engine cimport Engine, checked_engine
from cardcore.cpython._threads cimport run_in_chunks
from cardcore.games.position cimport AnyPosition
from cardcore.games.table cimport PLAYOUT_BLOCK, PlayoutKernel

cdef enum:
    CHUNK = 64 * PLAYOUT_BLOCK

cdef struct Run:
    PlayoutKernel kernel
    AnyPosition position
    uint64_t seed
    uint64_t first
    int16_t* scores


cdef void play_chunk(void* context, uint64_t row, uint64_t count) noexcept nogil:
    cdef const Run* run = <const Run*>context
    cdef int16_t* scores = run.scores + row * run.position.turn.players
    run.kernel(&run.position, run.seed, run.first + row, count, scores)


cdef object run_playouts(
    PlayoutKernel kernel, AnyPosition position, uint64_t first, n, seed, threads, out
):
    """The position comes by value, since another thread may play on while the GIL is free."""
    cdef uint64_t count = read_count(n)
    cdef int thread_count = read_threads(threads)
    cdef uint64_t seed_word = read_seed(seed)
    cdef Output scores = open_output(out, (count, position.turn.players), np.int16)
    cdef Run run
    run.kernel = kernel
    run.position = position
    run.seed = seed_word
    run.first = first
    run.scores = <int16_t*>scores.data
    run_in_chunks(play_chunk, &run, count, CHUNK, thread_count)
    return scores.array


def simulate(game, n, seed=None, threads=1, out=None):
    """Shuffle n deals, numbered 0 ... n - 1, and play each with uniformly random legal moves.

    Return their scores as an int16 array of shape (n, players): `out`, if that is given. A seed
    gives the same scores with any number of threads, but not the shuffles of `game.deal`.
    """
    return simulate_from(game, 0, n, seed, threads, out)


def simulate_from(game, first, n, seed=None, threads=1, out=None):
    """Return rows first ... first + n - 1 of a longer `simulate`, to run it in chunks."""
    cdef Engine engine = checked_engine(game)
    cdef uint64_t start = read_count(first)
    if start % PLAYOUT_BLOCK:
        raise ValueError(f"first must be a multiple of {PLAYOUT_BLOCK}, not {start}")
    return run_playouts(engine.playouts.from_shuffles, engine.blank, start, n, seed, threads, out)
