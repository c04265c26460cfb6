"""Views, their samplers, and the value of each move over sampled worlds."""

from libc.stdint cimport int16_t, int64_t, uint64_t

from cardcore.deck cimport MAX_SEATS
from cardcore.infer cimport deals, finished, sight, tricks
from cardcore.infer.sampler cimport WORLD_BLOCK, Evaluation, Sampler, Verdict, Worlds
from cardcore.infer.sight cimport Sight
from cardcore.rng cimport FOR_WORLDS, Rng, seed_rng
from cardcore.rules cimport generic
from cardcore.rules.generic cimport AnyPosition, Position, TrickGamePosition
from cardcore.table cimport set_call

cdef extern from * nogil:
    int RELAXED "__ATOMIC_RELAXED"
    int64_t fetch_and_add "__atomic_fetch_add"(int64_t* total, int64_t amount, int order)

ctypedef Worlds KernelTable


cdef Verdict prepare(const Position* options, const Sight* known, Sampler** sampler) noexcept nogil:
    if Position in TrickGamePosition:
        return tricks.prepare(options, known, sampler)
    else:
        return deals.prepare(options, known, sampler)


cdef int64_t margin_after(
    Position* game, const Evaluation* evaluation, const AnyPosition* worlds, int move,
    uint64_t first, int count,
) noexcept nogil:
    """Make a move in each world and play it out. All moves share their random numbers."""
    cdef AnyPosition after[WORLD_BLOCK]
    cdef int16_t scores[WORLD_BLOCK * MAX_SEATS]
    cdef int players = generic.num_players(<const Position*>worlds)
    cdef int own = 0
    cdef int total = 0
    cdef int row, index
    for row in range(count):
        (<Position*>&after[row])[0] = (<Position*>&worlds[row])[0]
        generic.play(<Position*>&after[row], move)
    # Whether a move ends the deal is plain to every seat, so it is the same in all worlds.
    if generic.is_over(<Position*>after):
        for row in range(count):
            generic.scores(<Position*>&after[row], scores + row * players)
    else:
        evaluation.play_out_each(after, evaluation.seed, first, count, scores)
    for row in range(count):
        own += scores[row * players + evaluation.seat]
    for index in range(count * players):
        total += scores[index]
    return players * own - total


cdef void evaluate(
    const Position* seen, Evaluation* evaluation, uint64_t first, int count
) noexcept nogil:
    cdef AnyPosition worlds[WORLD_BLOCK]
    cdef int64_t margin
    cdef Rng rng
    cdef int row, index
    seed_rng(&rng, evaluation.seed, FOR_WORLDS, first // WORLD_BLOCK)
    for row in range(count):
        evaluation.sampler.draw_position(evaluation.sampler, &rng, &worlds[row])
    for index in range(evaluation.num_moves):
        margin = margin_after(
            <Position*>seen, evaluation, worlds, evaluation.moves[index], first, count
        )
        fetch_and_add(&evaluation.margins[index], margin, RELAXED)


cdef void fill_table(Position* game, Worlds* table) noexcept:
    set_call(&table.look, <void*>sight.look[Position])
    set_call(&table.prepare, <void*>prepare[Position])
    set_call(&table.prepare_finished, <void*>finished.prepare[Position])
    set_call(&table.evaluate, <void*>evaluate[Position])


include "each_game.pxi"
