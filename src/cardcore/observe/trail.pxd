# cython: language_level=3, cdivision=True
"""What every seat has seen of a deal and the position has forgotten."""

from libc.stdint cimport int8_t, uint8_t
from libc.string cimport memset

from cardcore.bits cimport Mask, bit, bits_below, count_bits, has_bit
from cardcore.deck cimport HEARTS, MAX_SEATS, Deal
from cardcore.rules cimport generic, hearts, holding, jinx, quinto
from cardcore.rules.four_a_four cimport FourAFourPosition
from cardcore.rules.generic cimport Position, TrickGamePosition
from cardcore.rules.hearts cimport HeartsPosition
from cardcore.rules.holding cimport Holding, held_at_least, holding_of, without
from cardcore.rules.jinx cimport JinxPosition
from cardcore.rules.turn cimport NOBODY, PHASE_DOUBLE, PHASE_PASS

# It holds nothing secret and has no padding, so it can be compared and hashed as bytes.
cdef struct Trail:
    Mask played[MAX_SEATS]  # in 4A4 a Holding, which has no suits
    Mask lacks[MAX_SEATS]  # trick games: the cards that a seat's play shows it not to hold
    uint8_t hand_sizes[MAX_SEATS]
    int8_t opener  # 4A4: who led first, and so was dealt 3H. Else NOBODY
    int8_t redoubler  # Quinto: who redoubled, or NOBODY


cdef inline Holding holding_less(Holding whole, Holding part) noexcept nogil:
    cdef int copies
    for copies in range(1, 5):
        whole = without(whole, held_at_least(part, copies), 1)
    return whole


cdef inline Mask hearts_lacks(const HeartsPosition* position, int card) noexcept nogil:
    """What a card shows beyond a void in the suit led."""
    cdef Mask plain_cards = bits_below(hearts.NUM_CARDS) & ~hearts.point_cards()
    if position.tricks.size:
        if position.tricks.finished == 0 and position.options.clean_first_trick:
            return 0 if has_bit(plain_cards, card) else plain_cards
    elif position.options.must_break_hearts and not position.hearts_broken:
        if has_bit(HEARTS, card):
            if position.options.hearts_before_queen:
                return plain_cards
            return plain_cards | bit(hearts.QUEEN_OF_SPADES)
    return 0


cdef inline Mask shown_lacking(const TrickGamePosition* position, int card) noexcept nogil:
    """The cards that would forbid the mover to play this one, if it held any of them."""
    cdef Mask suit_led = position.tricks.suit_led
    cdef Mask lacks = suit_led & (((suit_led >> card) & 1) - 1)
    if TrickGamePosition is HeartsPosition:
        return lacks | hearts_lacks(position, card)
    elif TrickGamePosition is JinxPosition:
        if position.tricks.size == 0 and position.tricks.finished == 0:
            if has_bit(jinx.HEARTS, card):
                return bits_below(jinx.num_cards(position)) & ~jinx.HEARTS
        return lacks & bits_below(jinx.num_cards(position))
    else:
        return 0 if card == quinto.JOKER and position.options.free_joker else lacks


cdef inline void start_trail(Position* position, Trail* trail, const Deal* deal) noexcept nogil:
    """Begin a deal, in the position and in the trail."""
    cdef int seat
    generic.start(position, deal)
    memset(trail, 0, sizeof(Trail))
    for seat in range(generic.num_players(position)):
        trail.hand_sizes[seat] = count_bits(deal.hands[seat])
    trail.redoubler = NOBODY
    if Position is FourAFourPosition:
        trail.opener = position.turn.player
    else:
        trail.opener = NOBODY


cdef inline void play_with_trail(Position* position, Trail* trail, int move) noexcept nogil:
    """Make a legal move, and note what it shows to every seat."""
    cdef int seat = position.turn.player
    cdef int phase = position.turn.phase
    cdef int other
    if Position in TrickGamePosition:
        if phase == PHASE_DOUBLE:
            if move == quinto.REDOUBLE:
                trail.redoubler = seat
        else:
            trail.hand_sizes[seat] -= 1
            if phase != PHASE_PASS:
                trail.played[seat] |= bit(move)
                trail.lacks[seat] |= shown_lacking(position, move)
        generic.play(position, move)
        if phase == PHASE_PASS and position.turn.phase != PHASE_PASS:
            for other in range(generic.num_players(position)):
                trail.hand_sizes[other] = count_bits(position.tricks.hands[other])
    else:
        generic.play(position, move)
        if move != holding.PASS:
            trail.hand_sizes[seat] = count_bits(position.holdings[seat])
            trail.played[seat] = holding_less(
                holding_of(position.dealt[seat]), position.holdings[seat]
            )


cdef inline void replay_with_trail(
    Position* position, Trail* trail, const Deal* deal, const uint8_t* moves, int count
) noexcept nogil:
    cdef int index
    start_trail(position, trail, deal)
    for index in range(count):
        play_with_trail(position, trail, moves[index])
