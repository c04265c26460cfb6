# cython: language_level=3, cdivision=True
"""Spares a search the moves that cannot differ from another."""

from cardcore.base.moveset cimport MoveSet, has_move
from cardcore.games.history cimport World
from cardcore.games.position cimport AnyPosition, has_tricks
from cardcore.games.vtable cimport Rules
from cardcore.parts.trick cimport Tricks
from cardcore.parts.turn cimport left_of
from cardcore.policies.priors cimport Priors


cdef inline MoveSet distinct_to_mover(const Rules* rules, AnyPosition position) noexcept nogil:
    """Of legal moves that are the same in every world that the mover may be in, the lowest."""
    cdef Tricks* tricks = &position.trick_game.tricks
    if has_tricks(&position):
        # In another world a face-down card may be in play, and part two cards that touch here.
        tricks.hands[left_of(position.turn.player, position.turn.players)] |= tricks.face_down
    return rules.distinct_moves(&position)


cdef inline void merge_touching(
    const Rules* rules, const World* world, Priors* priors
) noexcept nogil:
    """Keep only the distinct moves, each with the chances of all that are the same."""
    cdef MoveSet distinct = distinct_to_mover(rules, world.position)
    cdef int index, is_distinct, kept = 0
    cdef float chance = 0
    # Without a branch, which the CPU could not predict. The lowest move is always distinct.
    for index in range(priors.count):
        is_distinct = has_move(&distinct, priors.moves[index])
        priors.moves[kept] = priors.moves[index]
        chance = priors.chances[index] + (1 - is_distinct) * chance
        kept += is_distinct
        priors.chances[kept - 1] = chance
    priors.count = kept
