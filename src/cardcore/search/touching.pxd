# cython: language_level=3, cdivision=True
"""Spares a search the moves that cannot differ from another."""

from cardcore.base.moveset cimport MoveSet, has_move
from cardcore.games.history cimport World
from cardcore.games.position cimport AnyPosition, has_tricks
from cardcore.games.vtable cimport Rules
from cardcore.parts.trick cimport Tricks
from cardcore.parts.turn cimport left_of
from cardcore.search.priors cimport Priors


cdef inline void merge_touching(
    const Rules* rules, const World* world, Priors* priors
) noexcept nogil:
    """Of moves that are the same in every world, keep the lowest, with the chances of all."""
    cdef AnyPosition position = world.position
    cdef Tricks* tricks = &position.trick_game.tricks
    cdef int kept = 0
    cdef MoveSet distinct
    cdef int index
    if has_tricks(&position):
        # In another world a face-down card may be in play, and part two cards that touch here.
        tricks.hands[left_of(position.turn.player, position.turn.players)] |= tricks.face_down
    distinct = rules.distinct_moves(&position)
    for index in range(priors.count):
        if has_move(&distinct, priors.moves[index]):
            priors.moves[kept], priors.chances[kept] = priors.moves[index], priors.chances[index]
            kept += 1
        else:
            priors.chances[kept - 1] += priors.chances[index]
    priors.count = kept
