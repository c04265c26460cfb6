# cython: language_level=3, cdivision=True
"""Many playouts from one world. As long as their moves are the same, the network is asked once.

Each draws from its own generator, so it goes exactly as it would have gone alone.
"""

from libc.stdint cimport int16_t, uint32_t

from cardcore.base.moveset cimport MAX_MOVES, MoveSet
from cardcore.base.rng cimport Rng, random_word
from cardcore.games.history cimport World
from cardcore.network.network cimport find_odds, move_by_odds, sharpness_at
from cardcore.parts.features.rows cimport Groups
from cardcore.parts.turn cimport PHASE_OVER
from cardcore.search.interfaces cimport Chooser

cdef struct Playout:
    Rng rng
    int16_t* scores
    int move  # the next


cdef inline void draw_for_each(
    const World* world, const Chooser* chooser, Playout* playouts, int count
) noexcept nogil:
    cdef uint32_t odds[MAX_MOVES]
    cdef Groups groups
    cdef int index
    chooser.network.features.group_moves(&world.position, &world.facts, &groups)
    cdef uint32_t total = find_odds(
        chooser.network, world, &groups, sharpness_at(chooser.temperature), odds
    )
    for index in range(count):
        playouts[index].move = move_by_odds(&groups, odds, total, random_word(&playouts[index].rng))


cdef inline int bring_forward(Playout* playouts, int count, int move) noexcept nogil:
    """Put those with this move first, and return how many they are."""
    cdef int found = 0
    cdef int index
    for index in range(count):
        if playouts[index].move == move:
            playouts[found], playouts[index] = playouts[index], playouts[found]
            found += 1
    return found


cdef inline void play_out_in_company(
    World* world, const Chooser* chooser, Playout* playouts, int count
) noexcept nogil:
    """Write each one's scores. The temperature must be above 0."""
    cdef World branch
    cdef MoveSet legal
    cdef int leaving, index
    while count > 1 and world.position.turn.phase != PHASE_OVER:
        draw_for_each(world, chooser, playouts, count)
        leaving = bring_forward(playouts, count, playouts.move)
        while leaving < count:
            # At most half of them leave, which keeps the stack shallow.
            if 2 * leaving > count:
                leaving = bring_forward(playouts, count, playouts[leaving].move)
            branch = world[0]
            chooser.rules.advance(&branch, playouts.move, &legal)
            play_out_in_company(&branch, chooser, playouts, leaving)
            playouts += leaving
            count -= leaving
            leaving = bring_forward(playouts, count, playouts.move)
        chooser.rules.advance(world, playouts.move, &legal)
    chooser.play_out(world, chooser, &playouts.rng)
    for index in range(count):
        chooser.rules.scores(&world.position, playouts[index].scores)
