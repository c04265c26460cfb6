# cython: language_level=3, cdivision=True
"""Shared-prefix rollouts: many from one world, with one call of the network for all that have made
the same moves so far. A rollout that has parted from all others joins the lockstep of rollouts.pxd.

Each draws from its own generator, so it goes exactly as it would have gone alone.
"""

from libc.stdint cimport int16_t, uint64_t

from cardcore.base.moveset cimport MAX_LENGTH, MoveSet
from cardcore.base.rng cimport Rng, random_word
from cardcore.games.history cimport World
from cardcore.network.features_vtable cimport Network
from cardcore.network.forward cimport MOST_SCORES, weigh_one
from cardcore.network.rollouts cimport CHUNK, play_out_by
from cardcore.network.softmax cimport Softmax, add_up_weights, draw_move, inverse_of
from cardcore.parts.features.active cimport Groups
from cardcore.parts.turn cimport PHASE_OVER

cdef struct Playout:
    Rng rng
    int16_t* scores
    int move  # the next

# The rollouts that go on alone.
cdef struct Parted:
    int count
    World worlds[CHUNK]
    Rng rngs[CHUNK]
    int16_t* scores[CHUNK]


cdef inline void finish_parted(const Network* policy, Parted* parted) noexcept nogil:
    cdef World* worlds[CHUNK]
    cdef int row
    for row in range(CHUNK):
        worlds[row] = &parted.worlds[row]
    play_out_by(policy, worlds, parted.count, MAX_LENGTH, inverse_of(1), parted.rngs)
    for row in range(parted.count):
        policy.rules.scores(&worlds[row].position, parted.scores[row])
    parted.count = 0


cdef inline void draw_for_each(
    const Network* policy, const World* world, Playout* playouts, int count
) noexcept nogil:
    cdef uint64_t weights[MOST_SCORES]
    cdef Softmax softmax
    cdef Groups groups
    cdef int index
    policy.features.group_moves(&world.position, &world.facts, &groups)
    weigh_one(policy, world, &groups, inverse_of(1), weights)
    add_up_weights(&groups, weights, &softmax)
    for index in range(count):
        playouts[index].move = draw_move(&groups, &softmax, random_word(&playouts[index].rng))


cdef inline int bring_forward(Playout* playouts, int count, int move) noexcept nogil:
    """Put those with this move first, and return how many they are."""
    cdef int found = 0
    cdef int index
    for index in range(count):
        if playouts[index].move == move:
            playouts[found], playouts[index] = playouts[index], playouts[found]
            found += 1
    return found


cdef inline void follow_prefix(
    const Network* policy, World* world, Playout* playouts, int count, Parted* parted
) noexcept nogil:
    cdef World branch
    cdef MoveSet legal
    cdef int leaving, index
    while count > 1 and world.position.turn.phase != PHASE_OVER:
        draw_for_each(policy, world, playouts, count)
        leaving = bring_forward(playouts, count, playouts.move)
        while leaving < count:
            # At most half of them leave, which keeps the stack shallow.
            if 2 * leaving > count:
                leaving = bring_forward(playouts, count, playouts[leaving].move)
            branch = world[0]
            policy.rules.advance(&branch, playouts.move, &legal)
            follow_prefix(policy, &branch, playouts, leaving, parted)
            playouts += leaving
            count -= leaving
            leaving = bring_forward(playouts, count, playouts.move)
        policy.rules.advance(world, playouts.move, &legal)
    if world.position.turn.phase == PHASE_OVER:
        for index in range(count):
            policy.rules.scores(&world.position, playouts[index].scores)
        return
    parted.worlds[parted.count] = world[0]
    parted.rngs[parted.count] = playouts.rng
    parted.scores[parted.count] = playouts.scores
    parted.count += 1
    if parted.count == CHUNK:
        finish_parted(policy, parted)


cdef inline void play_out_from(
    const Network* policy, const World* start, Playout* playouts, int count
) noexcept nogil:
    cdef World world = start[0]
    cdef Parted parted
    parted.count = 0
    follow_prefix(policy, &world, playouts, count, &parted)
    finish_parted(policy, &parted)
