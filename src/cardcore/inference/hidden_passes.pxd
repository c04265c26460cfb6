# cython: language_level=3, cdivision=True
"""Redoes, by a policy, the passes that a seat never saw.

A sampler draws them at random, though players pass their dangers and empty a suit. Here the hands
stay as they were dealt, and each giver picks among the cards that let the world still fit the view.
"""

from libc.math cimport sqrtf
from libc.stdint cimport uint8_t

from cardcore.base.bits cimport Mask, count_bits, has_bit
from cardcore.base.moveset cimport MAX_MOVES
from cardcore.base.rng cimport Rng, random_fraction
from cardcore.games.history cimport World
from cardcore.games.position cimport passing_in
from cardcore.parts.passing cimport Passing
from cardcore.search.interfaces cimport Chooser

cdef extern from *:
    # Of a giver's picks, which may follow no policy.
    const double AIMLESS_SHARE "0.1"


cdef inline double ways_to_pick(Mask cards, int picks) noexcept nogil:
    cdef double ways = 1
    cdef int made
    for made in range(picks):
        ways = ways * (count_bits(cards) - made) / (made + 1)
    return ways


cdef inline int draw_among(
    const World* world, const Chooser* chooser, Mask options, Rng* rng, double* fit
) noexcept nogil:
    """Draw at twice the chooser's temperature, and multiply `fit` by the options' chance."""
    cdef uint8_t cards[MAX_MOVES]
    cdef float chances[MAX_MOVES]
    cdef int count = chooser.move_probabilities(world, chooser, cards, chances)
    cdef double all_odds = 0
    cdef double of_options = 0
    cdef int index, card = 0
    for index in range(count):
        chances[index] = sqrtf(chances[index])
        all_odds += chances[index]
    for index in range(count):
        chances[index] = (1 - AIMLESS_SHARE) * chances[index] / all_odds + AIMLESS_SHARE / count
        of_options += chances[index] * has_bit(options, cards[index])
    fit[0] *= of_options
    cdef double luck = of_options * random_fraction(rng)
    for index in range(count):
        if luck >= 0 and has_bit(options, cards[index]):
            card = cards[index]
            luck -= chances[index]
    return card


cdef inline int draw_hidden_pick(
    const World* world, const Chooser* chooser, const Mask* may_hold, Rng* rng, double* fit
) noexcept nogil:
    """`may_hold` has the cards that each seat can have held after the pass.

    Over a giver's picks, `fit` is multiplied by how much likelier the policy is than chance to make
    a pass that fits the view.
    """
    cdef const Passing* passing = passing_in(&world.position)
    cdef int giver = world.position.turn.player
    cdef int taker = (giver + passing.offset) % world.position.turn.players
    cdef int picks_left = (giver + 1) * passing.per_seat - passing.made
    cdef Mask hand = chooser.rules.pile(&world.position, giver)
    cdef Mask may_go = hand & may_hold[taker]
    cdef Mask must_go = hand & ~may_hold[giver]
    cdef int free_picks = picks_left - count_bits(must_go)
    if picks_left == passing.per_seat:
        fit[0] *= ways_to_pick(hand, picks_left) / ways_to_pick(may_go ^ must_go, free_picks)
    return draw_among(world, chooser, may_go if free_picks else must_go, rng, fit)
