# cython: language_level=3, cdivision=True, freethreading_compatible=True
"""A rollout policy of one's own for Hearts, in Cython. README.md says how to build it.

The policy ducks: it follows suit with its highest card that loses to the trick so far, and if it
has none it moves at random. rollout_numba.py is the same in Numba.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from cardcore.capi cimport MAX_SEATS, PHASE_PASS, Api, Position, Sampler, import_api

import cardcore as cc

cdef extern from * nogil:
    int leading_zeros "__builtin_clzll"(uint64_t mask) noexcept

cdef const Api* calls = import_api()


cdef int64_t play_out(Position* position, uint64_t* rng) noexcept nogil:
    """Finish the deal. Return 0, or a negative error code."""
    cdef uint8_t trick[MAX_SEATS]
    cdef int64_t legal, suit, losers
    cdef int already_played, turn
    cdef uint8_t card
    while calls.phase(position) == PHASE_PASS:
        legal = calls.play(position, calls.random_move(position, rng))
        if legal < 0:
            return legal
    already_played = calls.trick(position, trick)
    legal = calls.legal_mask(position)
    while legal > 0:
        suit = losers = 0
        for turn in range(4):
            if turn < already_played:
                card = trick[turn]
            else:
                if legal & losers:
                    card = 63 - leading_zeros(legal & losers)
                else:
                    card = calls.random_move(position, rng)
                legal = calls.play(position, card)
            if turn == 0:
                suit = <int64_t>0x1FFF << (card // 13 * 13)
            # A card of the suit led beats all lower ones.
            losers |= suit & ((<int64_t>1 << card) - 1) * (suit >> card & 1)
        already_played = 0
    return legal


def mean_returns(start, int n, uint64_t seed):
    """Play a state out n times, or n worlds that fit a view, and return each seat's mean return."""
    cdef Position root, position
    cdef Sampler* sampler = NULL
    cdef double returns[MAX_SEATS]
    cdef double[4] totals = [0, 0, 0, 0]
    cdef uint64_t rng = seed
    cdef bint has_failed = False
    cdef int seat, code
    if not isinstance(start.game, cc.Hearts) or start.game.players != 4:
        raise ValueError("this policy plays Hearts for four")
    if isinstance(start, cc.State):
        calls.load(&root, start)
    else:
        sampler = calls.open_sampler(start)
    with nogil:
        for _ in range(n):
            if sampler != NULL:
                code = calls.sample(&position, sampler, &rng)
            else:
                code = calls.copy(&position, &root)
            has_failed = code < 0 or play_out(&position, &rng) < 0
            if has_failed:
                break
            calls.returns(&position, returns)
            for seat in range(4):
                totals[seat] += returns[seat]
    calls.close_sampler(sampler)
    if has_failed:
        raise ValueError("a call of cardcore.capi failed")
    return [total / <object>n for total in totals]
