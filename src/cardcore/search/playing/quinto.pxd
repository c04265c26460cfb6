# cython: language_level=3, cdivision=True
"""The playouts' player of Quinto. Its weights were tuned by self-play.

It looks at the other hands to see who can win the trick, as a stand-in for a good player's guess.
"""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit, count_bits, has_bit, highest_bit, pop_lowest_bit
from cardcore.base.deck cimport ANY_CARD, HEARTS, SUIT_SIZE, TWOS, suit_of
from cardcore.games.quinto.bounds cimport best_answer
from cardcore.games.quinto.position cimport ACE, FOUR, JOKER, PASS, PLAYERS, THREE, QuintoPosition
from cardcore.games.quinto.rules cimport quints_in, strength_of
from cardcore.parts.turn cimport PHASE_DOUBLE, left_of
from cardcore.search.playing.choice cimport Choice, chosen, new_choice, weigh

cdef enum:
    HEARTS_TO_DOUBLE = 6

cdef struct Style:
    int wins  # the team can win the trick
    int wins_alone  # with this very card
    int takes_over  # the card is the best so far
    int per_quint_point_won
    int per_quint_point_lost
    int per_quint_point_offered  # that a later seat can complete, on a trick of the other team's
    int per_quint_point_invited  # the same, on the team's own trick
    int per_rank
    int per_suit
    int hearts
    int per_card_held  # in the card's suit
    int joker


cdef inline Style leading() noexcept nogil:
    return Style(
        wins=170,
        wins_alone=-46,
        takes_over=-154,
        per_quint_point_won=-6,
        per_quint_point_lost=-33,
        per_quint_point_offered=-8,
        per_quint_point_invited=24,
        per_rank=-3,
        per_suit=-14,
        hearts=-186,
        per_card_held=-23,
        joker=-125,
    )


cdef inline Style following() noexcept nogil:
    return Style(
        wins=113,
        wins_alone=22,
        takes_over=89,
        per_quint_point_won=24,
        per_quint_point_lost=-33,
        per_quint_point_offered=-25,
        per_quint_point_invited=7,
        per_rank=-16,
        per_suit=-20,
        hearts=-148,
        per_card_held=-35,
        joker=-86,
    )


cdef inline Mask other_half(int card) noexcept nogil:
    """The card that makes a quint with this one, if any."""
    cdef Mask half = bit(card) & ~bit(JOKER)
    return (
        (half & TWOS) << THREE
        | (half >> THREE) & TWOS
        | (half & TWOS << FOUR) << (ACE - FOUR)
        | (half >> (ACE - FOUR)) & TWOS << FOUR
    )


cdef inline void weigh_cards(
    const QuintoPosition* position, Mask cards, Mask led, Style style, Choice* choice
) noexcept nogil:
    """Weigh cards for a trick in which `led` is the suit to follow."""
    cdef int team = position.turn.player & 1
    cdef int seat = position.turn.player
    cdef Mask hand = position.tricks.hands[seat]
    cdef int[2] best = [0, 0]
    cdef Mask[2] to_come = [0, 0]
    cdef int card, strength, merit, quints
    cdef Mask half
    cdef bint wins
    best[position.tricks.winner & 1] = position.tricks.winning_strength
    for _ in range(PLAYERS - 1 - position.tricks.size):
        seat = left_of(seat, PLAYERS)
        best[seat & 1] = max(best[seat & 1], best_answer(position, seat, led))
        to_come[seat & 1] |= position.tricks.hands[seat]
    while cards:
        card = pop_lowest_bit(&cards)
        strength = strength_of(card)
        wins = max(strength, best[team]) > best[1 - team]
        quints = quints_in(position, position.tricks.on_table | bit(card))
        merit = (
            (style.per_quint_point_won if wins else style.per_quint_point_lost) * quints
            + style.wins * wins
            + style.wins_alone * (strength > best[1 - team] > best[team])
            + style.takes_over * (strength > position.tricks.winning_strength)
        )
        half = other_half(card) & to_come[team if wins else 1 - team] & led
        if half:
            quints = quints_in(position, half | bit(card))
            merit += quints * (
                style.per_quint_point_invited if wins else style.per_quint_point_offered
            )
        if card == JOKER:
            merit += style.joker
        else:
            merit += (
                style.per_rank * ((strength - 1) % SUIT_SIZE)
                + style.per_suit * ((strength - 1) // SUIT_SIZE)
                + style.hearts * has_bit(HEARTS, card)
                + style.per_card_held * count_bits(hand & suit_of(card))
            )
        weigh(choice, card, merit)


cdef inline int choose(const QuintoPosition* position, Mask legal, uint64_t noise) noexcept nogil:
    cdef Choice choice = new_choice(noise)
    cdef Mask suit
    cdef int index
    if position.turn.phase == PHASE_DOUBLE:
        if count_bits(position.tricks.hands[position.turn.player] & HEARTS) < HEARTS_TO_DOUBLE:
            return PASS
        return highest_bit(legal)
    if position.tricks.size:
        weigh_cards(position, legal, position.tricks.suit_led, following(), &choice)
        return chosen(&choice)
    for index in range(4):
        suit = suit_of(index * SUIT_SIZE)
        if legal & suit:
            weigh_cards(position, legal & suit, suit, leading(), &choice)
    if has_bit(legal, JOKER):
        weigh_cards(position, bit(JOKER), ANY_CARD, leading(), &choice)
    return chosen(&choice)
