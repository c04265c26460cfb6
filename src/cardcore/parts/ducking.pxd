# cython: language_level=3, cdivision=True
"""For the solver, where points are bad: the hero ducks, and the others feed it points."""

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits, has_bit, lowest_bit
from cardcore.base.deck cimport ANY_CARD, SUITS
from cardcore.parts.bounds cimport from_card_up
from cardcore.parts.trick cimport Tricks, cards_in_play
from cardcore.parts.turn cimport left_of

cdef enum:
    AS_PLANNED = 64
    NO_CARD = -1

# Each of the hearts costs a point, and one card of another suit costs more.
cdef struct Penalties:
    Mask hearts
    int worst_card
    int worst_points


cdef inline int cost_of(Penalties penalties, Mask cards) noexcept nogil:
    cdef int hearts = count_bits(cards & penalties.hearts)
    return hearts + penalties.worst_points * has_bit(cards, penalties.worst_card)


cdef inline bint can_duck_all(
    const Tricks* tricks, int hero, Mask in_play, int suit_size, Mask* win_ranks
) noexcept nogil:
    """Between tricks: whether the hero can lose all that are left. If so, add the winning ranks.

    It can if in each suit its lowest card is below the others' lowest, its next below their next,
    and so on. Playing its highest card that loses, or discarding a suit's highest, keeps that so.
    """
    cdef Mask needed = 0
    cdef Mask own, theirs
    cdef int index
    if tricks.leader == hero:
        return False
    for index in range(SUITS):
        own = tricks.hands[hero] & bits_below(suit_size) << index * suit_size
        theirs = in_play & ~own & bits_below(suit_size) << index * suit_size
        if own and theirs:
            needed |= from_card_up(lowest_bit(theirs), suit_size)
        while own and theirs:
            if own & -own > theirs & -theirs:
                return False
            own &= own - 1
            theirs &= theirs - 1
    win_ranks[0] |= needed
    return True


cdef inline int points_ducked(
    const Tricks* tricks, int mover, int hero, int players, int suit_size, Penalties penalties,
    int wanted, Mask* win_ranks,
) noexcept nogil:
    """The points that the hero can leave to others in this trick: `wanted` or more, or else 0."""
    cdef int points = cost_of(penalties, tricks.on_table)
    cdef int to_play = players - tricks.size
    cdef Mask winning = bit(tricks.winning_strength) >> 1
    cdef int place = hero - tricks.leader + (players if hero < tricks.leader else 0)
    cdef int seat = mover
    cdef Mask own, lowest
    if points + (to_play if tricks.suit_led & penalties.hearts else 0) < wanted:
        return 0
    for _ in range(to_play):
        lowest = tricks.hands[seat] & tricks.suit_led
        lowest &= -lowest
        points += lowest & penalties.hearts != 0
        winning = max(winning, lowest)
        seat = left_of(seat, players)
    own = bit(tricks.cards[place]) if place < tricks.size else tricks.hands[hero]
    own &= tricks.suit_led
    if points < wanted or (own and not own & (winning - 1)):
        return 0
    if own:
        win_ranks[0] |= from_card_up(lowest_bit(winning), suit_size)
    return points


cdef inline int points_at_risk(
    const Tricks* tricks, int mover, int hero, int players, int suit_size, Penalties penalties,
    int allowed, Mask* win_ranks,
) noexcept nogil:
    """A bound on the points that the hero must still take, with its ranks if within `allowed`."""
    cdef Mask in_play = cards_in_play(tricks, players)
    cdef int left = cost_of(penalties, in_play)
    # Until the first trick is over, picks may lie in no hand, and discards are not free.
    if not tricks.finished:
        return cost_of(penalties, ANY_CARD)
    if not 0 <= allowed < left:
        return left
    if tricks.size == 0:
        return 0 if can_duck_all(tricks, hero, in_play, suit_size, win_ranks) else left
    return left - points_ducked(
        tricks, mover, hero, players, suit_size, penalties, left - allowed, win_ranks
    )


cdef inline bint must_be_overtaken(
    const Tricks* tricks, int mover, int hero, int players, int card, Mask suit
) noexcept nogil:
    """Whether a seat after the mover, other than the hero, can follow only with higher cards."""
    cdef int seat = mover
    cdef Mask following
    for _ in range(players - 1 - tricks.size):
        seat = left_of(seat, players)
        following = tricks.hands[seat] & suit
        if seat != hero and following and not following & bits_below(card):
            return True
    return False


cdef inline int order_for_hero(
    const Tricks* tricks, int hero, int players, Mask in_play, int card, Mask suit, int points
) noexcept nogil:
    cdef Mask theirs = in_play & suit & ~tricks.hands[hero]
    cdef int below = count_bits(theirs & bits_below(card))
    if tricks.size and suit != tricks.suit_led:
        below = count_bits(theirs & ~tricks.on_table & bits_below(card))
        return 4 * below + points - 3 * count_bits(tricks.hands[hero] & suit) if below else -64
    if card < tricks.winning_strength:
        return AS_PLANNED + below + points
    if must_be_overtaken(tricks, hero, hero, players, card, suit):
        return AS_PLANNED + below + points
    return below - 2 * points


cdef inline int card_to_duck(
    const Tricks* tricks, int mover, int hero, int players, Mask suit
) noexcept nogil:
    """The card with which the hero can be made to win the trick, or NO_CARD."""
    cdef Mask following = tricks.hands[hero] & suit
    cdef int card
    if count_bits(tricks.hands[hero]) < count_bits(tricks.hands[mover]):
        card = tricks.winning_strength - 1 if tricks.winner == hero else NO_CARD
    else:
        card = lowest_bit(following) if following else NO_CARD
        if card < tricks.winning_strength:
            card = NO_CARD
    if card == NO_CARD or must_be_overtaken(tricks, mover, hero, players, card, suit):
        return NO_CARD
    return card


cdef inline int order_against_hero(
    const Tricks* tricks, int mover, int hero, int players, int card, Mask suit, int points
) noexcept nogil:
    cdef Mask led = tricks.suit_led if tricks.size else suit
    cdef int target = card_to_duck(tricks, mover, hero, players, led)
    # A card above the hero's is of no use for ducking.
    cdef Mask heroes = tricks.hands[hero] & suit
    cdef int height = 2 * count_bits(heroes & bits_below(card)) - count_bits(heroes & ~bit(card))
    if target != NO_CARD and (suit != led or card < target):
        return AS_PLANNED + 4 * points + height + (card > lowest_bit(suit) + 5)
    if tricks.size == 0:
        return (16 if heroes else 0) + height - 4 * points
    return height - 4 * points + (card > lowest_bit(suit) + 5)


cdef inline int order_of(
    const Tricks* tricks, int mover, int hero, int players, Mask in_play, int card, Mask suit,
    int points,
) noexcept nogil:
    """Guess how good a card is for the mover. This only orders the search."""
    if mover == hero:
        return order_for_hero(tricks, hero, players, in_play, card, suit, points)
    return order_against_hero(tricks, mover, hero, players, card, suit, points)
