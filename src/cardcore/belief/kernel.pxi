"""Views, their samplers, and the value of each move over sampled worlds."""

from libc.stdint cimport int16_t, int64_t, uint64_t

cimport cardcore.belief.finished_sampler as finished_sampler
cimport cardcore.belief.observe as observation
cimport cardcore.belief.trick_sampler as trick_sampler
cimport cardcore.belief.weighted_trick_sampler as weighted_trick_sampler
cimport cardcore.games.four_a_four.sampler as rank_sampler
cimport cardcore.games.four_a_four.weighted_sampler as weighted_rank_sampler
cimport cardcore.games.rules as rules
from cardcore.base.compiler cimport fetch_and_add
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.rng cimport FOR_WORLDS, Rng, seed_rng
from cardcore.belief.info_set cimport InfoSet
from cardcore.belief.sampler cimport WORLD_BLOCK, Sampler, Verdict
from cardcore.belief.trick_sampler cimport TrickSampler
from cardcore.belief.vtable cimport Evaluation, Sampling
from cardcore.games.four_a_four.sampler cimport RankSampler
from cardcore.games.history cimport History
from cardcore.games.position cimport AnyPosition, Position, TrickGamePosition
from cardcore.parts.facts cimport PublicFacts

ctypedef Sampling KernelVTable


cdef void observe(
    const Position* position, const History* truth, int seat, InfoSet* info, History* seen,
    PublicFacts* facts,
) noexcept nogil:
    observation.observe(position, truth, seat, info, seen, facts)


cdef Verdict prepare(
    const Position* options, const InfoSet* known, Sampler** sampler
) noexcept nogil:
    if Position in TrickGamePosition:
        return trick_sampler.prepare(options, known, sampler)
    else:
        return rank_sampler.prepare(options, known, sampler)


cdef Sampler* prepare_finished(const Position* position, const History* history) noexcept nogil:
    return finished_sampler.prepare(position, history)


cdef Verdict weigh(
    const Position* options, const Sampler* uniform, const double* weights, Sampler** weighted
) noexcept nogil:
    if Position in TrickGamePosition:
        return weighted_trick_sampler.prepare(
            <const TrickSampler*>uniform, weights, rules.shape(options).num_cards, weighted
        )
    else:
        return weighted_rank_sampler.prepare(<const RankSampler*>uniform, weights, weighted)


cdef int64_t margin_after(
    Position* game, const Evaluation* evaluation, const AnyPosition* worlds, int move,
    uint64_t first, int count,
) noexcept nogil:
    """Make a move in each world and play it out. All moves share their random numbers."""
    cdef AnyPosition after[WORLD_BLOCK]
    cdef int16_t scores[WORLD_BLOCK * MAX_SEATS]
    cdef int players = rules.num_players(<const Position*>worlds)
    cdef int own = 0
    cdef int total = 0
    cdef int row, index
    for row in range(count):
        (<Position*>&after[row])[0] = (<Position*>&worlds[row])[0]
        rules.play(<Position*>&after[row], move)
    # Whether a move ends the deal is plain to every seat, so it is the same in all worlds.
    if rules.is_over(<Position*>after):
        for row in range(count):
            rules.scores(<Position*>&after[row], scores + row * players)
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
        fetch_and_add(&evaluation.margins[index], margin)
