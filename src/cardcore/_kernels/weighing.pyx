"""Samplers that follow a weight for each pile and card."""

cimport cardcore.belief.weighted_cards as weighted_cards
cimport cardcore.belief.weighted_ranks as weighted_ranks
cimport cardcore.games.rules as rules
from cardcore._kernels.weighing_table cimport Weighing
from cardcore.belief.card_sampler cimport CardSampler
from cardcore.belief.rank_sampler cimport RankSampler
from cardcore.belief.sampler cimport Sampler, Verdict
from cardcore.games.position cimport Position, TrickGamePosition

ctypedef Weighing KernelTable


cdef Verdict weigh(
    const Position* options, const Sampler* even, const double* weights, Sampler** weighted
) noexcept nogil:
    if Position in TrickGamePosition:
        return weighted_cards.prepare(
            <const CardSampler*>even, weights, rules.shape(options).num_cards, weighted
        )
    else:
        return weighted_ranks.prepare(<const RankSampler*>even, weights, weighted)


include "instances/weighing.pxi"
