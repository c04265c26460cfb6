# cython: language_level=3, cdivision=True
"""The weighted sampler of 4A4.

P(deal) = (product over the cards c that the rivals still hold of w[holder of c, c]) / Z, over the
deals that fit. Z comes from the DP over ranks of counting.pxd, with each share counted by its
weight, and the marginals from a forward-backward pass.
"""

from libc.stdlib cimport free, malloc
from libc.string cimport memset

cimport cardcore.games.four_a_four.sampler as rank_sampler
from cardcore.base.bits cimport Mask, count_bits, gather_bits, pop_lowest_bit
from cardcore.base.deck cimport MAX_CARDS
from cardcore.base.rng cimport Rng, random_word
from cardcore.belief.sampler cimport FITS, IMPOSSIBLE, OUT_OF_MEMORY, Sampler, Verdict, set_marginal
from cardcore.belief.weighted cimport (
    WeightedSampler,
    fraction,
    is_enough,
    nothing,
    plus,
    scaled,
    start_weighted,
    times,
    unit,
)
from cardcore.games.four_a_four.counting cimport (
    COPIES,
    HAND_SIZES,
    MAX_SHARES,
    MAX_SPREADS,
    RANKS,
    RIVALS,
    RankDealing,
    Rank,
    Share,
    Spread,
    hands_in,
)
from cardcore.games.four_a_four.sampler cimport RankSampler, seat_of
from cardcore.games.history cimport History, World
from cardcore.games.position cimport AnyPosition

cdef struct RankAmounts:
    double spreads[MAX_SPREADS]
    double shares[MAX_SHARES]

# The amount of the ways to deal some ranks, by how many of their cards the first two rivals hold.
cdef struct Totals:
    double keeping[HAND_SIZES][HAND_SIZES]

cdef struct WeightedRanks:
    WeightedSampler weighted
    RankAmounts ranks[RANKS]
    Totals from_rank[RANKS + 1]  # for that rank and all higher ones

# A value for each rival, and each subset of a rank's cards that it could have been dealt.
cdef struct BySubset:
    double of[RIVALS][1 << COPIES]


cdef inline const RankSampler* uniform_of(const void* sampler) noexcept nogil:
    return <const RankSampler*>(<const WeightedSampler*>sampler).uniform


cdef inline Mask cards_kept(const RankDealing* dealing, int rival, Mask dealt) noexcept nogil:
    return rank_sampler.still_held(dealt, dealing.played[rival])


cdef inline void subsets_in(Share share, Mask cards, Mask* subsets) noexcept nogil:
    cdef int rival
    hands_in(share, cards, subsets)
    for rival in range(RIVALS):
        subsets[rival] = gather_bits(subsets[rival], cards)


cdef inline void weigh_subsets(
    const RankSampler* uniform, Mask cards, const double* weights, bint logs, BySubset* amounts
) noexcept nogil:
    """Every world leaves as many cards of a rank, so scaling its weights changes no chance."""
    cdef double largest = 0
    cdef double amount
    cdef const double* row
    cdef Mask dealt, rest
    cdef int rival, subset
    for rival in range(RIVALS):
        row = weights + seat_of(uniform, rival) * MAX_CARDS
        rest = cards
        while rest:
            largest = max(largest, row[pop_lowest_bit(&rest)])
    for rival in range(RIVALS):
        row = weights + seat_of(uniform, rival) * MAX_CARDS
        dealt = 0
        for subset in range(1 << count_bits(cards)):
            amount = unit(logs)
            rest = cards_kept(&uniform.dealing, rival, dealt)
            while rest:
                amount = times(amount, scaled(row[pop_lowest_bit(&rest)], largest, logs), logs)
            amounts.of[rival][subset] = amount
            dealt = (dealt - cards) & cards


cdef inline void weigh_rank(
    const RankSampler* uniform, int rank, const double* weights, bint logs, RankAmounts* amounts
) noexcept nogil:
    cdef const Rank* listed = &uniform.dealing.ranks[rank]
    cdef BySubset by_subset
    cdef Mask subsets[RIVALS]
    cdef Spread spread
    cdef double amount
    cdef int index, share, rival
    weigh_subsets(uniform, listed.cards, weights, logs, &by_subset)
    for index in range(listed.num_spreads):
        spread = listed.spreads[index]
        amounts.spreads[index] = nothing(logs)
        for share in range(spread.start, spread.start + spread.size):
            subsets_in(listed.shares[share], listed.cards, subsets)
            amount = unit(logs)
            for rival in range(RIVALS):
                amount = times(amount, by_subset.of[rival][subsets[rival]], logs)
            amounts.shares[share] = amount
            amounts.spreads[index] = plus(amounts.spreads[index], amount, logs)


cdef inline void clear_totals(Totals* totals, double corner, bint logs) noexcept nogil:
    cdef int first, second
    for first in range(HAND_SIZES):
        for second in range(HAND_SIZES):
            totals.keeping[first][second] = nothing(logs)
    totals.keeping[0][0] = corner


cdef inline void add_rank(
    const WeightedRanks* sampler, int rank, bint logs, const Totals* without, Totals* with_rank
) noexcept nogil:
    cdef const RankDealing* dealing = &uniform_of(sampler).dealing
    cdef Spread spread
    cdef double amount
    cdef double* row
    cdef Py_ssize_t index, first, second
    clear_totals(with_rank, nothing(logs), logs)
    for index in range(dealing.ranks[rank].num_spreads):
        spread = dealing.ranks[rank].spreads[index]
        amount = sampler.ranks[rank].spreads[index]
        for first in range(dealing.hand_sizes[0] + 1 - spread.first_keeps):
            row = &with_rank.keeping[first + spread.first_keeps][spread.second_keeps]
            for second in range(dealing.hand_sizes[1] + 1 - spread.second_keeps):
                row[second] = plus(
                    row[second], times(amount, without.keeping[first][second], logs), logs
                )


cdef inline double total_after(
    const Totals* totals, Spread spread, int first, int second, bint logs
) noexcept nogil:
    """Of the ways to make up two hands of these sizes, once they have their cards of a spread."""
    if spread.first_keeps > first or spread.second_keeps > second:
        return nothing(logs)
    return totals.keeping[first - spread.first_keeps][second - spread.second_keeps]


cdef inline int pick(
    const double* amounts, int count, double total, bint logs, Rng* rng
) noexcept nogil:
    """Choose among at most MAX_SPREADS amounts that add up to `total`."""
    cdef double up_to[MAX_SPREADS]
    cdef double running = 0
    cdef int chosen = 0
    cdef int index
    for index in range(count):
        running += fraction(amounts[index], total, logs) if logs else amounts[index]
        up_to[index] = running
    running *= <double>(random_word(rng) >> 12) / (1ULL << 52)
    for index in range(count - 1):
        chosen += up_to[index] <= running
    return chosen


cdef inline Share random_deal(const Sampler* base, Rng* rng) noexcept nogil:
    cdef const WeightedRanks* sampler = <const WeightedRanks*>base
    cdef const RankDealing* dealing = &uniform_of(base).dealing
    cdef bint logs = sampler.weighted.logs
    cdef int first = dealing.hand_sizes[0]
    cdef int second = dealing.hand_sizes[1]
    cdef Share deal = Share(0, 0)
    cdef double onward[MAX_SPREADS]
    cdef const RankAmounts* amounts
    cdef const Rank* listed
    cdef Spread spread
    cdef double after
    cdef int rank, index
    for rank in range(RANKS):
        listed = &dealing.ranks[rank]
        amounts = &sampler.ranks[rank]
        for index in range(listed.num_spreads):
            spread = listed.spreads[index]
            after = total_after(&sampler.from_rank[rank + 1], spread, first, second, logs)
            onward[index] = times(amounts.spreads[index], after, logs)
        index = pick(
            onward, listed.num_spreads, sampler.from_rank[rank].keeping[first][second], logs, rng
        )
        spread = listed.spreads[index]
        index = spread.start + pick(
            &amounts.shares[spread.start], spread.size, amounts.spreads[index], logs, rng
        )
        deal.first |= listed.shares[index].first
        deal.second |= listed.shares[index].second
        first -= spread.first_keeps
        second -= spread.second_keeps
    return deal


cdef inline void draw_position(const Sampler* base, Rng* rng, AnyPosition* position) noexcept nogil:
    rank_sampler.make_position(uniform_of(base), random_deal(base, rng), position)


cdef inline void draw_world(const Sampler* base, Rng* rng, World* world) noexcept nogil:
    rank_sampler.make_world(uniform_of(base), random_deal(base, rng), world)


cdef inline void draw_piles(const Sampler* base, Rng* rng, Mask* piles) noexcept nogil:
    rank_sampler.make_piles(uniform_of(base), random_deal(base, rng), piles)


cdef inline void draw_history(const Sampler* base, Rng* rng, History* history) noexcept nogil:
    rank_sampler.make_history(uniform_of(base), random_deal(base, rng), history)


cdef inline double total_beside(
    const WeightedRanks* sampler, const Totals* lower_ranks, int rank, Spread spread, bint logs
) noexcept nogil:
    """Of the ways to deal all other ranks that go with a spread."""
    cdef const RankDealing* dealing = &uniform_of(sampler).dealing
    cdef const Totals* higher_ranks = &sampler.from_rank[rank + 1]
    cdef int first_needs = dealing.hand_sizes[0] - spread.first_keeps
    cdef int second_needs = dealing.hand_sizes[1] - spread.second_keeps
    cdef double total = nothing(logs)
    cdef double higher
    cdef int first, second
    for first in range(first_needs + 1):
        for second in range(second_needs + 1):
            higher = higher_ranks.keeping[first_needs - first][second_needs - second]
            total = plus(total, times(lower_ranks.keeping[first][second], higher, logs), logs)
    return total


cdef inline void add_marginals_of_rank(
    const WeightedRanks* sampler, const Totals* lower_ranks, int rank, double* marginals
) noexcept nogil:
    cdef const RankSampler* uniform = uniform_of(sampler)
    cdef const Rank* listed = &uniform.dealing.ranks[rank]
    cdef bint logs = sampler.weighted.logs
    cdef double total = total_of(sampler)
    cdef BySubset dealt_with
    cdef Mask subsets[RIVALS]
    cdef Mask dealt, kept
    cdef Spread spread
    cdef double beside, chance
    cdef double* row
    cdef int index, share, rival, subset, card
    memset(&dealt_with, 0, sizeof(BySubset))
    for index in range(listed.num_spreads):
        spread = listed.spreads[index]
        beside = total_beside(sampler, lower_ranks, rank, spread, logs)
        for share in range(spread.start, spread.start + spread.size):
            chance = fraction(times(sampler.ranks[rank].shares[share], beside, logs), total, logs)
            subsets_in(listed.shares[share], listed.cards, subsets)
            for rival in range(RIVALS):
                dealt_with.of[rival][subsets[rival]] += chance
    for rival in range(RIVALS):
        row = marginals + seat_of(uniform, rival) * MAX_CARDS
        dealt = 0
        for subset in range(1 << count_bits(listed.cards)):
            kept = cards_kept(&uniform.dealing, rival, dealt)
            while kept:
                card = pop_lowest_bit(&kept)
                row[card] = min(row[card] + dealt_with.of[rival][subset], 1)
            dealt = (dealt - listed.cards) & listed.cards


cdef inline double total_of(const WeightedRanks* sampler) noexcept nogil:
    cdef const int* sizes = &uniform_of(sampler).dealing.hand_sizes[0]
    return sampler.from_rank[0].keeping[sizes[0]][sizes[1]]


cdef inline bint find_marginals(
    const Sampler* base, int num_cards, double* marginals
) noexcept nogil:
    cdef const WeightedRanks* sampler = <const WeightedRanks*>base
    cdef bint logs = sampler.weighted.logs
    cdef Totals lower_ranks, with_rank
    cdef int rank
    clear_totals(&lower_ranks, unit(logs), logs)
    for rank in range(RANKS):
        add_marginals_of_rank(sampler, &lower_ranks, rank, marginals)
        add_rank(sampler, rank, logs, &lower_ranks, &with_rank)
        lower_ranks = with_rank
    set_marginal(marginals + uniform_of(base).info.seat * num_cards, uniform_of(base).hand, 1)
    return True


cdef inline bint fill_totals(
    WeightedRanks* sampler, const double* weights, bint logs
) noexcept nogil:
    """Say whether the total is enough to trust."""
    cdef int rank
    sampler.weighted.logs = logs
    clear_totals(&sampler.from_rank[<int>RANKS], unit(logs), logs)
    for rank in range(RANKS - 1, -1, -1):
        weigh_rank(uniform_of(sampler), rank, weights, logs, &sampler.ranks[rank])
        add_rank(sampler, rank, logs, &sampler.from_rank[rank + 1], &sampler.from_rank[rank])
    return is_enough(total_of(sampler), logs)


cdef inline Verdict prepare(
    const RankSampler* uniform, const double* weights, Sampler** prepared
) noexcept nogil:
    cdef WeightedRanks* sampler = <WeightedRanks*>malloc(sizeof(WeightedRanks))
    cdef Sampler* base = <Sampler*>sampler
    if sampler == NULL:
        return OUT_OF_MEMORY
    start_weighted(&sampler.weighted, &uniform.base)
    if not (fill_totals(sampler, weights, False) or fill_totals(sampler, weights, True)):
        free(sampler)
        return IMPOSSIBLE
    base.draw_world = draw_world
    base.draw_position = draw_position
    base.draw_piles = draw_piles
    base.draw_history = draw_history
    base.find_marginals = find_marginals
    prepared[0] = base
    return FITS
