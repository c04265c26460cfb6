# cython: language_level=3, cdivision=True
"""Exhaustive max^n: with all cards known, each seat makes the move that is best for its own return.

With two sides this is minimax. It serves game trees so small that sampling them would cost more.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MoveSet, count_moves, pop_move
from cardcore.games.position cimport AnyPosition
from cardcore.games.vtable cimport Rules


cdef inline bint maxn(
    const Rules* rules, AnyPosition position, int move, int64_t* leaves_left, double* returns
) noexcept nogil:
    """Write each seat's return after a move. False if that would take more leaves than are left."""
    cdef double found[MAX_SEATS]
    cdef MoveSet legal
    rules.play(&position, move, &legal)
    while count_moves(&legal) == 1:
        rules.play(&position, pop_move(&legal), &legal)
    if count_moves(&legal) == 0:
        rules.returns(&position, returns)
        leaves_left[0] -= 1
        return leaves_left[0] >= 0
    legal = rules.distinct_moves(&position)
    returns[position.turn.player] = -INFINITY
    while count_moves(&legal):
        if not maxn(rules, position, pop_move(&legal), leaves_left, found):
            return False
        if found[position.turn.player] > returns[position.turn.player]:
            memcpy(returns, found, sizeof(found))
    return True
