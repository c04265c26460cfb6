# cython: language_level=3, cdivision=True
"""The weighted sampler of the trick games.

P(world) = (product over the unseen cards c of w[pile of c, c]) / Z, over the worlds that fit. The
DP table of weighted_placing.pxd gives Z, the draws and, by a forward-backward pass, the marginals.
The uniform sampler then makes a world of the piles.
"""

from libc.stdint cimport int32_t
from libc.stdlib cimport free, malloc

cimport cardcore.belief.trick_sampler as trick_sampler
cimport cardcore.belief.weighted_placing as weighted_placing
from cardcore.base.bits cimport Mask, count_bits, has_bit, pop_lowest_bit
from cardcore.base.rng cimport Rng
from cardcore.belief.placing cimport Placing
from cardcore.belief.sampler cimport (
    FITS,
    IMPOSSIBLE,
    MAX_PILES,
    OUT_OF_MEMORY,
    Sampler,
    Verdict,
    set_marginal,
)
from cardcore.belief.trick_sampler cimport TrickSampler
from cardcore.belief.weighted cimport (
    WeightedSampler,
    fraction,
    is_enough,
    nothing,
    plus,
    scaled,
    start_weighted,
)
from cardcore.belief.weighted_placing cimport MAX_OPEN_PILES, Amounts, DpTable
from cardcore.games.history cimport History, World
from cardcore.games.position cimport AnyPosition

# The DP table's thresholds come straight after this.
cdef struct WeightedCards:
    WeightedSampler weighted
    DpTable dp  # of the cards that are not certain
    int open_piles[MAX_OPEN_PILES]  # which piles the DP table's are
    Amounts weights


cdef inline const TrickSampler* uniform_of(const Sampler* base) noexcept nogil:
    return <const TrickSampler*>(<const WeightedSampler*>base).uniform


cdef inline void draw_piles(const Sampler* base, Rng* rng, Mask* piles) noexcept nogil:
    cdef const WeightedCards* sampler = <const WeightedCards*>base
    cdef const Placing* placing = &uniform_of(base).placing
    cdef Mask drawn[MAX_OPEN_PILES]
    cdef int pile
    for pile in range(placing.limits.piles):
        piles[pile] = placing.certain[pile]
    weighted_placing.place_cards(&sampler.dp, <const int32_t*>(sampler + 1), rng, drawn)
    for pile in range(sampler.dp.num_piles):
        piles[sampler.open_piles[pile]] |= drawn[pile]


cdef inline void draw_position(const Sampler* base, Rng* rng, AnyPosition* position) noexcept nogil:
    cdef Mask piles[MAX_PILES]
    draw_piles(base, rng, piles)
    trick_sampler.make_position(uniform_of(base), piles, rng, position)


cdef inline void draw_world(const Sampler* base, Rng* rng, World* world) noexcept nogil:
    cdef Mask piles[MAX_PILES]
    draw_piles(base, rng, piles)
    trick_sampler.make_world(uniform_of(base), piles, rng, world)


cdef inline void draw_history(const Sampler* base, Rng* rng, History* history) noexcept nogil:
    cdef Mask piles[MAX_PILES]
    draw_piles(base, rng, piles)
    trick_sampler.make_history(uniform_of(base), piles, rng, history)


cdef inline bint find_marginals(
    const Sampler* base, int num_cards, double* marginals
) noexcept nogil:
    cdef const WeightedCards* sampler = <const WeightedCards*>base
    cdef const DpTable* dp = &sampler.dp
    cdef const Placing* placing = &uniform_of(base).placing
    cdef double* scratch = <double*>malloc(2 * dp.num_points * sizeof(double))
    cdef bint logs = sampler.weighted.logs
    cdef Mask rest = dp.cards
    cdef Amounts found
    cdef double total
    cdef int pile, left, card
    if scratch == NULL:
        return False
    weighted_placing.find_amounts(dp, &sampler.weights, logs, scratch, &found)
    free(scratch)
    for pile in range(placing.limits.piles):
        set_marginal(marginals + pile * num_cards, placing.certain[pile], 1)
    for left in range(dp.num_cards, 0, -1):
        card = pop_lowest_bit(&rest)
        total = nothing(logs)
        for pile in range(dp.num_piles):
            total = plus(total, found.of[pile][left], logs)
        for pile in range(dp.num_piles):
            marginals[sampler.open_piles[pile] * num_cards + card] = fraction(
                found.of[pile][left], total, logs
            )
    return True


cdef inline bint allows_certain_cards(
    const TrickSampler* uniform, const double* weights, int num_cards
) noexcept nogil:
    cdef Mask cards
    cdef int pile
    for pile in range(uniform.placing.limits.piles):
        cards = uniform.placing.certain[pile] if pile != uniform.seat else 0
        while cards:
            if weights[pile * num_cards + pop_lowest_bit(&cards)] == 0:
                return False
    return True


cdef inline void plan_dp_table(WeightedCards* sampler, const Placing* placing) noexcept nogil:
    """The face-down cards go first, since they are few and long rows are quicker to fill."""
    cdef DpTable* dp = &sampler.dp
    cdef int pile
    dp.cards = placing.loose
    dp.num_cards = count_bits(placing.loose)
    dp.num_piles = 0
    for pile in range(placing.limits.piles - 1, -1, -1):
        if placing.lacking[pile] or pile == 0 == dp.num_piles:
            sampler.open_piles[dp.num_piles] = pile
            dp.sizes[dp.num_piles] = placing.lacking[pile]
            dp.num_piles += 1
    weighted_placing.number_points(dp)


cdef inline void take_weights(
    WeightedCards* sampler, const double* weights, int num_cards, bint logs
) noexcept nogil:
    """Every world has each card once, so scaling a card's weights changes no chance."""
    cdef const Mask* possible = &uniform_of(<Sampler*>sampler).placing.limits.possible[0]
    cdef Mask rest = sampler.dp.cards
    cdef double given[MAX_OPEN_PILES]
    cdef double largest
    cdef int left, card, index, pile
    sampler.weighted.logs = logs
    for left in range(sampler.dp.num_cards, 0, -1):
        card = pop_lowest_bit(&rest)
        largest = 0
        for index in range(sampler.dp.num_piles):
            pile = sampler.open_piles[index]
            given[index] = weights[pile * num_cards + card] if has_bit(possible[pile], card) else 0
            largest = max(largest, given[index])
        for index in range(sampler.dp.num_piles):
            sampler.weights.of[index][left] = scaled(given[index], largest, logs)


cdef inline bint fill_thresholds(
    WeightedCards* sampler, const double* weights, int num_cards, bint logs, double* totals
) noexcept nogil:
    """Say whether the total is enough to trust."""
    take_weights(sampler, weights, num_cards, logs)
    weighted_placing.fill_totals(
        &sampler.dp, &sampler.weights, logs, totals, <int32_t*>(sampler + 1)
    )
    return is_enough(totals[sampler.dp.num_points - 1], logs)


cdef inline Verdict prepare(
    const TrickSampler* uniform, const double* weights, int num_cards, Sampler** prepared
) noexcept nogil:
    cdef WeightedCards plan
    cdef WeightedCards* sampler
    cdef double* totals
    cdef Verdict verdict = OUT_OF_MEMORY
    cdef size_t points
    if not allows_certain_cards(uniform, weights, num_cards):
        return IMPOSSIBLE
    start_weighted(&plan.weighted, &uniform.base)
    plan.weighted.base.draw_world = draw_world
    plan.weighted.base.draw_position = draw_position
    plan.weighted.base.draw_piles = draw_piles
    plan.weighted.base.draw_history = draw_history
    plan.weighted.base.find_marginals = find_marginals
    plan_dp_table(&plan, &uniform.placing)
    points = plan.dp.num_points
    sampler = <WeightedCards*>malloc(
        sizeof(WeightedCards) + (plan.dp.num_piles - 1) * points * sizeof(int32_t)
    )
    totals = <double*>malloc(points * sizeof(double))
    if sampler != NULL and totals != NULL:
        sampler[0] = plan
        verdict = FITS if (
            fill_thresholds(sampler, weights, num_cards, False, totals)
            or fill_thresholds(sampler, weights, num_cards, True, totals)
        ) else IMPOSSIBLE
    free(totals)
    if verdict == FITS:
        prepared[0] = <Sampler*>sampler
    else:
        free(sampler)
    return verdict
