# cython: language_level=3, cdivision=True
"""What the solver knows of Quinto."""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits, has_bit, highest_bit
from cardcore.base.deck cimport ANY_CARD, CLUBS, SPADES, SUIT_SIZE, suit_of
from cardcore.games.quinto.position cimport (
    ACE,
    FIVE,
    FOUR,
    JOKER,
    NUM_TRICKS,
    PLAIN_TRICK_VALUE,
    PLAYERS,
    THREE,
    QuintoPosition,
)
from cardcore.games.quinto.rules cimport quints_in, strength_of, tricks_of_team
from cardcore.parts.bounds cimport Bounds, Key, append, key_of_hands, place_among
from cardcore.parts.trick cimport cards_in_play
from cardcore.parts.turn cimport PHASE_DOUBLE, left_of

cdef enum:
    # Both partners score, so a point's lead over the other team is worth this.
    POINT = 2
    QUINT_STEP = 5


cdef inline Mask by_strength(Mask cards) noexcept nogil:
    """The cards as bit `strength_of(card)` for each, without the joker."""
    cdef Mask higher_suits = cards & bits_below(3 * SUIT_SIZE)
    return ((cards & SPADES) >> 3 * SUIT_SIZE | higher_suits << SUIT_SIZE) << 1


cdef inline int quints_left(const QuintoPosition* position) noexcept nogil:
    return (
        quints_in(position, cards_in_play(&position.tricks, PLAYERS))
        + quints_in(position, position.tricks.face_down)
    )


cdef inline int steps_to_target(const QuintoPosition* position, int team, int left) noexcept nogil:
    """How far the team is from ending the deal, or 0 if the quints left cannot take it there."""
    cdef int short_by = position.needed[team] - position.points[team]
    return short_by // QUINT_STEP if short_by <= left else 0


cdef inline int sure_tricks(const QuintoPosition* position, int team) noexcept nogil:
    """A card above all of the other team's wins its trick, whenever it is played."""
    cdef const Mask* hands = &position.tricks.hands[0]
    cdef int top = highest_bit(by_strength(hands[1 - team] | hands[3 - team]) | 1)
    return max(
        count_bits(by_strength(hands[team]) >> top), count_bits(by_strength(hands[team + 2]) >> top)
    )


cdef inline Bounds bounds(const QuintoPosition* position, int hero) noexcept nogil:
    cdef int team = hero & 1
    cdef int left = quints_left(position)
    cdef int lead = position.points[team] - position.points[1 - team]
    cdef int tricks_ahead = tricks_of_team(position, team) - tricks_of_team(position, 1 - team)
    cdef int tricks_left = NUM_TRICKS + 1 - position.tricks.finished
    cdef int trick = position.trick_value
    cdef int least, most, banked
    if position.turn.phase == PHASE_DOUBLE:
        trick = 4 * PLAIN_TRICK_VALUE
        least, most = -trick * tricks_left, trick * tricks_left
    else:
        least = trick * (tricks_ahead - tricks_left + 2 * sure_tricks(position, team))
        most = trick * (tricks_ahead + tricks_left - 2 * sure_tricks(position, 1 - team))
    banked = lead + trick * tricks_ahead
    # A team that reaches the target wipes out the tricks, so until then they are not banked.
    if steps_to_target(position, 0, left) or steps_to_target(position, 1, left):
        least, most, banked = min(least, 0), max(most, 0), lead
    return Bounds(POINT * banked, POINT * (lead + least - left), POINT * (lead + most + left))


cdef inline uint64_t quint_cards(const QuintoPosition* position, Mask suit) noexcept nogil:
    """Where the cards of one suit that can still make a quint lie, as a number below 32."""
    cdef int four = place_among(suit, FOUR) if has_bit(suit, ACE) else 0
    cdef int five = place_among(suit, FIVE) if position.options.fives else 0
    # A two and a three that are both there fix the four's place.
    if has_bit(suit, 0) and has_bit(suit, THREE):
        return 20 + 5 * (four != 0) + five
    return 5 * four + five


cdef inline Key key(const QuintoPosition* position) noexcept nogil:
    cdef Mask in_play = cards_in_play(&position.tricks, PLAYERS)
    cdef int left = quints_left(position)
    cdef uint64_t steps = append(
        steps_to_target(position, 0, left), 6, steps_to_target(position, 1, left)
    )
    cdef uint64_t facts = append(steps, 4, tricks_of_team(position, 0) if steps else 0)
    cdef int suit
    facts = append(facts, 3, position.trick_value // PLAIN_TRICK_VALUE)
    facts = append(facts, 1, has_bit(in_play, JOKER))
    facts = append(facts, 1, position.turn.phase == PHASE_DOUBLE and position.doubler & 1)
    for suit in range(4):
        facts = append(facts, 5, quint_cards(position, in_play >> suit * SUIT_SIZE & CLUBS))
    return key_of_hands(&position.turn, &position.tricks, NULL, PLAYERS, SUIT_SIZE, facts)


cdef inline int best_answer(const QuintoPosition* position, int seat, Mask led) noexcept nogil:
    """The strength of the best card that a seat can play to the trick."""
    cdef Mask hand = position.tricks.hands[seat]
    return highest_bit(by_strength(hand & led if hand & led else hand) | 1)


cdef inline int move_order(const QuintoPosition* position, int hero, int card) noexcept nogil:
    """Win as cheaply as can be, and put quints only on the team's own tricks."""
    cdef int mover = position.turn.player
    cdef int seat = mover
    cdef Mask led = position.tricks.suit_led
    cdef int[2] best = [0, 0]
    cdef int strength, quints
    if position.turn.phase == PHASE_DOUBLE:
        return 0
    if position.tricks.size == 0:
        led = ANY_CARD if card == JOKER else suit_of(card)
    strength = strength_of(card)
    best[position.tricks.winner & 1] = position.tricks.winning_strength
    best[mover & 1] = max(best[mover & 1], strength)
    for _ in range(PLAYERS - 1 - position.tricks.size):
        seat = left_of(seat, PLAYERS)
        best[seat & 1] = max(best[seat & 1], best_answer(position, seat, led))
    quints = quints_in(position, position.tricks.on_table | bit(card))
    if best[mover & 1] > best[1 - (mover & 1)]:
        return 64 + 4 * quints - strength
    return -4 * quints - strength
