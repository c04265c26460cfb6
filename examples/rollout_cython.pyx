# cython: language_level=3, cdivision=True
"""A rollout policy of one's own for Hearts, in Cython. README.md says how to build it.

The policy ducks: it follows suit with its highest card that loses to the trick so far, and if it
has none it moves at random. rollout_numba.py is the same in Numba.
"""

from libc.stdint cimport uint8_t, uint64_t

from cardcore.capi cimport MAX_SEATS, Api, Position, Sampler, import_api

import cardcore as cc

cdef extern from * nogil:
    int leading_zeros "__builtin_clzll"(uint64_t mask) noexcept

cdef const Api* calls = import_api()
cdef uint64_t ONE = 1


cdef void play_out(Position* position, uint64_t* rng) noexcept nogil:
    cdef uint8_t trick[MAX_SEATS]
    cdef uint64_t ducks, suit, on_table
    cdef int size, index, best, move
    while calls.player(position) >= 0:
        size = calls.trick(position, trick)
        ducks = 0
        if size:
            suit = <uint64_t>0x1FFF << (trick[0] // 13 * 13)
            on_table = 0
            for index in range(size):
                on_table |= ONE << trick[index]
            best = 63 - leading_zeros(on_table & suit)
            ducks = calls.legal_mask(position) & suit & ((ONE << best) - 1)
        move = 63 - leading_zeros(ducks) if ducks else calls.random_move(position, rng)
        calls.play(position, move)


def mean_returns(start, int n, uint64_t seed):
    """Play a state out n times, or n worlds that fit a view, and return each seat's mean return."""
    cdef Position root, position
    cdef Sampler* sampler = NULL
    cdef double returns[MAX_SEATS]
    cdef double[4] totals = [0, 0, 0, 0]
    cdef uint64_t rng = seed
    cdef int seat
    if not isinstance(start.game, cc.Hearts):
        raise ValueError("this policy plays Hearts")
    if isinstance(start, cc.State):
        calls.load(&root, start)
    else:
        sampler = calls.open_sampler(start)
    with nogil:
        for _ in range(n):
            if sampler != NULL:
                calls.sample(&position, sampler, &rng)
            else:
                calls.copy(&position, &root)
            play_out(&position, &rng)
            calls.returns(&position, returns)
            for seat in range(4):
                totals[seat] += returns[seat]
    calls.close_sampler(sampler)
    return [total / <object>n for total in totals]
