# cython: language_level=3, cdivision=True
"""The best way to split a 4A4 holding into combinations, by a rough count. Features build on it."""

from cardcore.base.bits cimport Mask, bits_below, count_bits, pop_lowest_bit
from cardcore.games.four_a_four.holding cimport (
    DRAGON_RANKS,
    RANK_ACE,
    RANK_SMALL_JOKER,
    ROCKET,
    Holding,
    after_playing,
    has_rocket,
    held_at_least,
    without,
)

cdef enum:
    RANK_JACK = 7
    # A turn that is hard to get costs this much, and high cards less.
    TURN_COST = 4
    BOMB_COST = -3
    MOST_OPEN_SPLITS = 128

cdef struct Plan:
    Mask singles  # ranks, as are the next two
    Mask pairs
    Mask bombs
    int dragons
    int rockets
    int cost

cdef struct Decomposition:
    Holding rest
    int dragons
    int lowest_start  # dragons are taken out from low to high, so that no split comes twice


cdef inline int cost_of(Decomposition split) noexcept nogil:
    cdef Mask bombs = held_at_least(split.rest, 3)
    cdef Mask plain = held_at_least(split.rest, 1) ^ bombs
    return (
        TURN_COST * (split.dragons + count_bits(plain))
        + BOMB_COST * count_bits(bombs)
        - count_bits(plain >> RANK_JACK)
        - 2 * count_bits(plain >> (RANK_ACE + 1))
        - count_bits(plain >> RANK_SMALL_JOKER)
    )


cdef inline Decomposition cheapest_split(Holding holding) noexcept nogil:
    cdef Decomposition open_splits[MOST_OPEN_SPLITS]
    cdef Decomposition best = Decomposition(holding, 0, 0)
    cdef Decomposition split
    cdef Mask ranks, starts, run
    cdef int least = cost_of(best)
    cdef int count = 1
    cdef int copies, start
    open_splits[0] = best
    while count:
        count -= 1
        split = open_splits[count]
        if cost_of(split) < least:
            least = cost_of(split)
            best = split
        for copies in range(1, 3):
            ranks = held_at_least(split.rest, copies) & bits_below(DRAGON_RANKS)
            starts = ranks & ranks >> 1 & ranks >> 2 & ~bits_below(split.lowest_start)
            while starts:
                start = pop_lowest_bit(&starts)
                run = <Mask>7 << start
                while ranks & run == run and count < MOST_OPEN_SPLITS:
                    open_splits[count] = Decomposition(
                        without(split.rest, run, copies), split.dragons + 1, start
                    )
                    count += 1
                    run |= run << 1
    return best


cdef inline Plan plan_for(Holding holding) noexcept nogil:
    cdef int rockets = has_rocket(holding)
    cdef Decomposition split = cheapest_split(
        after_playing(holding, ROCKET) if rockets else holding
    )
    return Plan(
        singles=held_at_least(split.rest, 1) ^ held_at_least(split.rest, 2),
        pairs=held_at_least(split.rest, 2) ^ held_at_least(split.rest, 3),
        bombs=held_at_least(split.rest, 3),
        dragons=split.dragons,
        rockets=rockets,
        cost=cost_of(split) + BOMB_COST * rockets,
    )


cdef inline int turns_in(const Plan* plan) noexcept nogil:
    return count_bits(plan.singles | plan.pairs | plan.bombs) + plan.dragons + plan.rockets
