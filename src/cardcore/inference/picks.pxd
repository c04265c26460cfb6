# cython: language_level=3, cdivision=True
"""Worlds of a view in the pass, in which the other seats' picks so far are drawn from the policies.

A sampler draws those picks uniformly, and a search would then expect to be passed anything. The
viewer has no evidence yet, so these worlds are exact draws from the posterior.
"""

from libc.stdint cimport uint8_t

from cardcore.base.moveset cimport MoveSet
from cardcore.base.rng cimport Rng
from cardcore.belief.info_set cimport InfoSet
from cardcore.games.history cimport World
from cardcore.games.position cimport passing_in
from cardcore.parts.turn cimport PHASE_PASS
from cardcore.policies.playouts cimport Rollouts, play_out
from cardcore.policies.profile cimport Profile


cdef inline void redraw_picks(
    Profile* profile, const InfoSet* viewer, World** worlds, Rng* rngs, int count
) noexcept nogil:
    """Past the pass, the worlds stay as they are."""
    if count == 0 or worlds[0].position.turn.phase != PHASE_PASS:
        return
    cdef int before = viewer.seat * passing_in(&worlds[0].position).per_seat
    cdef Rollouts picks = Rollouts(worlds, rngs, count, 0, 1, <uint8_t*>NULL, <int*>NULL)
    cdef World* world
    cdef MoveSet legal
    cdef int index
    for world in worlds[:count]:
        profile.rules.replay_with_facts(&world.position, &world.facts, &world.deal, NULL, 0)
    picks.horizon = min(before, viewer.picks_made)
    play_out(profile, &picks)
    if profile.has_failed:
        return
    for world in worlds[:count]:
        for index in range(viewer.num_passed):
            profile.rules.advance(world, viewer.passed[index], &legal)
    picks.horizon = viewer.picks_made - picks.horizon - viewer.num_passed
    play_out(profile, &picks)
