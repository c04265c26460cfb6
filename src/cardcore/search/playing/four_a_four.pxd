# cython: language_level=3, cdivision=True
"""The playouts' player of 4A4. Its weights were tuned by self-play.

It keeps the holding that is easiest to get rid of, and of the other hands knows only the sizes.
"""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits, has_bit, highest_bit
from cardcore.base.moveset cimport MoveSet, pop_move
from cardcore.games.four_a_four.holding cimport (
    DRAGON_RANKS,
    FIRST_DRAGON,
    FIRST_PAIR,
    FIRST_SINGLE,
    FIRST_SMALL_BOMB,
    FORK,
    PASS,
    RANK_ACE,
    RANK_SMALL_JOKER,
    Holding,
    after_playing,
    has_both_jokers,
    has_rocket,
    held_at_least,
    without,
)
from cardcore.games.four_a_four.position cimport NOTHING, PLAYERS, FourAFourPosition
from cardcore.search.playing.choice cimport Choice, chosen, new_choice, weigh

cdef enum:
    RANK_NINE = 5
    RANK_QUEEN = 8
    FEW_CARDS = 4

# What each part of a holding costs to get rid of. A part that wins the lead costs less than 0.
cdef struct Burden:
    int single
    int pair
    int from_nine  # these four add up, for a single or pair of that rank or above
    int from_queen
    int above_ace
    int joker
    int bomb
    int big_bomb
    int rocket
    int both_jokers
    int dragon

cdef struct Style:
    int per_card
    int per_card_in_danger  # more, when another seat has few cards
    int first_play  # it ends the doubling of the penalty
    int beat
    int beat_in_danger
    int per_rank_beating
    int bomb
    int bomb_near_end  # more, when the seat itself has few cards after it
    int fork
    int hook
    int per_rank_led
    int per_rank_near_end
    int lead_single
    int lead_single_to_last_card  # when another seat has one card
    int lead_dragon
    int lead_bomb


cdef inline Burden burden() noexcept nogil:
    return Burden(
        single=158,
        pair=112,
        from_nine=7,
        from_queen=-24,
        above_ace=-27,
        joker=-91,
        bomb=-176,
        big_bomb=-146,
        rocket=-226,
        both_jokers=-35,
        dragon=139,
    )


cdef inline Style style() noexcept nogil:
    return Style(
        per_card=29,
        per_card_in_danger=114,
        first_play=-103,
        beat=116,
        beat_in_danger=40,
        per_rank_beating=-1,
        bomb=0,
        bomb_near_end=74,
        fork=116,
        hook=180,
        per_rank_led=-12,
        per_rank_near_end=4,
        lead_single=-68,
        lead_single_to_last_card=-92,
        lead_dragon=13,
        lead_bomb=-251,
    )


cdef inline int burden_without_dragons(Holding holding) noexcept nogil:
    cdef Burden cost = burden()
    cdef Mask bombs = held_at_least(holding, 3)
    cdef Mask plain = held_at_least(holding, 1) ^ bombs
    return (
        cost.single * count_bits(plain)
        + (cost.pair - cost.single) * count_bits(held_at_least(holding, 2) ^ bombs)
        + cost.from_nine * count_bits(plain >> RANK_NINE)
        + cost.from_queen * count_bits(plain >> RANK_QUEEN)
        + cost.above_ace * count_bits(plain >> (RANK_ACE + 1))
        + cost.joker * count_bits(plain >> RANK_SMALL_JOKER)
        + cost.bomb * count_bits(bombs)
        + cost.big_bomb * count_bits(held_at_least(holding, 4))
        + cost.rocket * has_rocket(holding)
        + cost.both_jokers * has_both_jokers(holding)
    )


cdef inline Mask lowest_run(Mask ranks) noexcept nogil:
    """The lowest dragon among the ranks, as long as it goes; or 0."""
    cdef Mask starts
    ranks &= bits_below(DRAGON_RANKS)
    starts = ranks & ranks >> 1 & ranks >> 2
    return ranks & ~(ranks + (starts & -starts))


cdef inline int burden_of(Holding holding) noexcept nogil:
    """Take dragons out from the low end, sparing bombs, and keep the best count on the way."""
    cdef int least = burden_without_dragons(holding)
    cdef int for_dragons = 0
    cdef Mask run = lowest_run(held_at_least(holding, 1) ^ held_at_least(holding, 3))
    while run:
        holding = without(holding, run, 1)
        for_dragons += burden().dragon
        least = min(least, for_dragons + burden_without_dragons(holding))
        run = lowest_run(held_at_least(holding, 1) ^ held_at_least(holding, 3))
    return least


cdef inline int fewest_cards_of_others(const FourAFourPosition* position) noexcept nogil:
    cdef int fewest = 64
    cdef int step
    for step in range(1, PLAYERS):
        fewest = min(fewest, count_bits(position.holdings[(position.turn.player + step) % PLAYERS]))
    return fewest


cdef inline int merit_of(
    const FourAFourPosition* position, int move, Holding after, int fewest
) noexcept nogil:
    """The merit of a move that is no pass, apart from the burden that it leaves."""
    cdef Style weights = style()
    cdef Holding gone = position.holdings[position.turn.player] ^ after
    cdef int rank = highest_bit((gone | gone >> 16 | gone >> 32 | gone >> 48) & 0xFFFF)
    cdef bint in_danger = fewest <= FEW_CARDS
    cdef bint near_end = count_bits(held_at_least(after, 1)) <= 2
    cdef int merit = (
        (weights.per_card + weights.per_card_in_danger * in_danger) * count_bits(gone)
        + weights.first_play * (not has_bit(position.has_played, position.turn.player))
        + weights.per_rank_near_end * rank * near_end
    )
    if move >= FORK:
        return merit + (weights.fork if move == FORK else weights.hook)
    if move >= FIRST_SMALL_BOMB:
        merit += weights.bomb_near_end * near_end
        merit += weights.lead_bomb if position.to_beat == NOTHING else weights.bomb
    if position.to_beat != NOTHING:
        return (
            merit + weights.beat + weights.beat_in_danger * in_danger
            + weights.per_rank_beating * rank
        )
    if move < FIRST_PAIR:
        merit += weights.lead_single + weights.lead_single_to_last_card * (fewest == 1)
    merit += weights.lead_dragon * (FIRST_DRAGON <= move < FIRST_SMALL_BOMB)
    return merit + weights.per_rank_led * rank


cdef inline int choose(
    const FourAFourPosition* position, MoveSet legal, uint64_t noise
) noexcept nogil:
    cdef Choice choice = new_choice(noise)
    cdef Holding holding = position.holdings[position.turn.player]
    cdef int fewest = fewest_cards_of_others(position)
    cdef int move = pop_move(&legal)
    cdef Holding after
    if move == PASS:
        weigh(&choice, PASS, -burden_of(holding))
        move = pop_move(&legal)
    while move >= 0:
        if move >= FORK:
            after = without(holding, bit(position.to_beat - FIRST_SINGLE), 1 + (move == FORK))
        else:
            after = after_playing(holding, move)
        if after == 0:
            return move
        weigh(&choice, move, merit_of(position, move, after, fewest) - burden_of(after))
        move = pop_move(&legal)
    return chosen(&choice)
