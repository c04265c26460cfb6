# cython: language_level=3, cdivision=True
"""Training for a match: totals to start a deal from, and what its result is then worth."""

from libc.math cimport expf, sqrtf
from libc.stdint cimport int16_t, int32_t
from libc.string cimport memcpy, memset

from cardcore.base.bits cimport Mask, has_bit
from cardcore.base.deck cimport MAX_SEATS, Deal
from cardcore.base.rng cimport Rng, random_below
from cardcore.games.history cimport World
from cardcore.games.position cimport AnyPosition
from cardcore.games.vtable cimport Rules
from cardcore.parts.features.active cimport FeatureSet
from cardcore.parts.turn cimport Shape

cdef enum:
    # Under some options a match need never end.
    LONGEST_MATCH = 24
    WORTH_OF_A_WIN = 4  # in the game's units of return


cdef inline void draw_totals(
    const Rules* rules, const AnyPosition* options, int target, Rng* rng, int32_t* totals
) noexcept nogil:
    """Write the totals before one of the later deals of a match between random players."""
    cdef AnyPosition position = options[0]
    cdef int16_t scores[MAX_SEATS]
    cdef Deal deal
    cdef int played, seat
    memset(&deal, 0, sizeof(deal))
    for played in range(1, LONGEST_MATCH):
        rules.shuffle(options, &deal, rng)
        rules.replay(&position, &deal, NULL, 0, NULL)
        rules.play_out(&position, rng)
        rules.scores(&position, scores)
        for seat in range(position.turn.players):
            deal.totals[seat] += scores[seat]
        if rules.winners(options, deal.totals, target):
            break
        if random_below(rng, played) == 0:
            memcpy(totals, deal.totals, sizeof(deal.totals))


cdef inline Mask final_winners(const Rules* rules, const World* world) noexcept nogil:
    cdef int16_t scores[MAX_SEATS]
    cdef int32_t totals[MAX_SEATS]
    cdef int seat
    rules.scores(&world.position, scores)
    for seat in range(world.position.turn.players):
        totals[seat] = world.deal.totals[seat] + scores[seat]
    return rules.winners(&world.position, totals, world.target)


cdef inline void guess_weights(
    const World* world, const Shape* shape, const FeatureSet* scale, const float* values,
    float* weights,
) noexcept nogil:
    """Unnormalised chances of winning the match, after a deal of these values.

    They are a softmax of the totals, whose temperature grows as the root of the deals left.
    """
    cdef float highest = -1e30
    cdef float best = -1e30
    cdef float total, deals_left, spread
    cdef int seat
    for seat in range(shape.players):
        total = world.deal.totals[seat] + shape.score_sign * scale.return_unit * values[seat]
        highest = max(highest, total + scale.pace)
        weights[seat] = shape.score_sign * total
        best = max(best, weights[seat])
    deals_left = 0.25 + max(world.target - highest, <float>0) / scale.pace
    spread = 0.7 * scale.return_unit * sqrtf(deals_left)
    for seat in range(shape.players):
        weights[seat] = expf((weights[seat] - best) / spread)


cdef inline void value_for_match(
    const World* world, const Shape* shape, const FeatureSet* scale, Mask winners, float* values
) noexcept nogil:
    """Turn values of the deal into those of the match. `winners` are 0 while it goes on.

    Points keep some worth, so that a seat with no hope still plays well.
    """
    cdef float weights[MAX_SEATS]
    cdef float total = 0
    cdef int seat
    guess_weights(world, shape, scale, values, weights)
    for seat in range(shape.players):
        weights[seat] = has_bit(winners, seat) if winners else weights[seat]
        total += weights[seat]
    for seat in range(shape.players):
        values[seat] = 0.4 * values[seat] + <int>WORTH_OF_A_WIN * weights[seat] / total
