# cython: language_level=3, cdivision=True
"""A source of worlds for the pass, in which the seats before the viewer have picked with sense.

A sampler draws their picks at random, and a search would then expect to be passed anything.
"""

from cardcore.base.moveset cimport MoveSet
from cardcore.base.rng cimport Rng
from cardcore.belief.source cimport WorldSource
from cardcore.games.history cimport World
from cardcore.games.position cimport passing_in
from cardcore.parts.passing cimport Passing
from cardcore.search.interfaces cimport Chooser

cdef struct Repicking:
    WorldSource source
    const WorldSource* sampled  # of a seat that is to pick
    const Chooser* chooser


cdef inline void draw_and_repick(const WorldSource* source, Rng* rng, World* world) noexcept nogil:
    cdef const Repicking* repicking = <const Repicking*>source
    cdef const Chooser* chooser = repicking.chooser
    cdef MoveSet legal
    cdef int index, pick
    cdef bint is_own
    repicking.sampled.draw_world(repicking.sampled, rng, world)
    cdef Passing drawn = passing_in(&world.position)[0]
    cdef int viewer = world.position.turn.player
    chooser.rules.replay_with_facts(&world.position, &world.facts, &world.deal, NULL, 0)
    for index in range(drawn.made):
        is_own = world.position.turn.player == viewer
        pick = drawn.picks[index] if is_own else chooser.choose(world, chooser, rng)
        chooser.rules.advance(world, pick, &legal)


cdef inline Repicking repicking_source(
    const WorldSource* sampled, const Chooser* chooser
) noexcept nogil:
    return Repicking(WorldSource(draw_and_repick), sampled, chooser)
