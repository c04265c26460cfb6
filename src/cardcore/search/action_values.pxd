# cython: language_level=3, cdivision=True
"""`View.evaluate` with a policy: every move is played out in the same sampled worlds.

The moves of one world share their random numbers. Random play has a loop of its own, in
belief/kernel.pxi, which feeds the SIMD lanes.
"""

from libc.stdint cimport int16_t, int64_t, uint64_t
from libc.stdlib cimport free

from cardcore.base.compiler cimport fetch_and_add
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MoveSet
from cardcore.base.rng cimport FOR_PLAYOUTS, FOR_WORLDS, seed_rng
from cardcore.belief.info_set cimport InfoSet
from cardcore.belief.vtable cimport Evaluation
from cardcore.inference.picks cimport redraw_picks
from cardcore.policies.playouts cimport Rollouts, new_rollouts, play_out
from cardcore.policies.profile cimport Profile

cdef struct PolicyEvaluation:
    Evaluation* evaluation
    Profile* profile
    const InfoSet* viewer


cdef inline void evaluate_worlds(void* context, uint64_t first, uint64_t count) noexcept nogil:
    """A job over the worlds."""
    cdef const PolicyEvaluation* job = <const PolicyEvaluation*>context
    cdef Evaluation* evaluation = job.evaluation
    cdef Rollouts rollouts = new_rollouts(job.profile, count * evaluation.num_moves, 0, NULL)
    cdef int16_t scores[MAX_SEATS]
    cdef MoveSet legal
    cdef int row, seat, margin
    if rollouts.worlds == NULL:
        return
    # Move m of world w is in row m * count + w.
    for row in range(<int>count):
        seed_rng(&rollouts.rngs[row], evaluation.seed, FOR_WORLDS, first + row)
        evaluation.sampler.draw_world(evaluation.sampler, &rollouts.rngs[row], rollouts.worlds[row])
    redraw_picks(job.profile, job.viewer, rollouts.worlds, rollouts.rngs, count)
    for row in reversed(range(0 if job.profile.has_failed else rollouts.count)):
        rollouts.worlds[row][0] = rollouts.worlds[row % count][0]
        seed_rng(&rollouts.rngs[row], evaluation.seed, FOR_PLAYOUTS, first + row % count)
        job.profile.rules.advance(rollouts.worlds[row], evaluation.moves[row // count], &legal)
    if not job.profile.has_failed:
        play_out(job.profile, &rollouts)
    for row in range(0 if job.profile.has_failed else rollouts.count):
        job.profile.rules.scores(&rollouts.worlds[row].position, scores)
        margin = 0
        for seat in range(job.profile.players):
            margin += scores[evaluation.seat] - scores[seat]
        fetch_and_add(&evaluation.margins[row // count], margin)
    free(rollouts.worlds)
