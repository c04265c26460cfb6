# cython: language_level=3, cdivision=True
"""What the solver knows of Quinto."""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits, highest_bit, nth_bit
from cardcore.base.deck cimport ANY_CARD, SPADES, SUIT_SIZE, TWOS, suit_of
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
from cardcore.parts.bounds cimport Bounds, Key, append, from_card_up, holder_of, key_of_lengths
from cardcore.parts.trick cimport Tricks, cards_in_play
from cardcore.parts.turn cimport PHASE_DOUBLE, left_of

cdef enum:
    # Both partners score, so a point's lead over the other team is worth this.
    POINT = 2
    QUINT_STEP = 5


cdef inline Mask by_strength(Mask cards) noexcept nogil:
    """The cards as bit `strength_of(card)` for each, without the joker."""
    cdef Mask higher_suits = cards & bits_below(3 * SUIT_SIZE)
    return ((cards & SPADES) >> 3 * SUIT_SIZE | higher_suits << SUIT_SIZE) << 1


cdef inline int suit_size() noexcept nogil:
    return SUIT_SIZE


cdef inline Mask other_halves(Mask cards) noexcept nogil:
    cdef Mask twos_and_threes = (cards & TWOS) << THREE | (cards >> THREE) & TWOS
    cdef Mask fours = TWOS << FOUR
    return twos_and_threes | (cards & fours) << (ACE - FOUR) | (cards >> (ACE - FOUR)) & fours


cdef inline Mask special_cards(const QuintoPosition* position) noexcept nogil:
    """Those that can still make a quint. Two halves in one hand never meet."""
    cdef Mask in_play = cards_in_play(&position.tricks, PLAYERS)
    cdef Mask halves = in_play & other_halves(in_play)
    cdef int seat
    for seat in range(PLAYERS):
        halves &= ~(position.tricks.hands[seat] & other_halves(position.tricks.hands[seat]))
    return halves | in_play & (bit(JOKER) | (TWOS << FIVE if position.options.fives else 0))


cdef inline int quints_left(const QuintoPosition* position) noexcept nogil:
    return (
        quints_in(position, special_cards(position))
        + quints_in(position, position.tricks.face_down)
    )


cdef inline int steps_to_target(const QuintoPosition* position, int team, int left) noexcept nogil:
    """How far the team is from ending the deal, or 0 if the quints left cannot take it there."""
    cdef int short_by = position.needed[team] - position.points[team]
    return short_by // QUINT_STEP if short_by <= left else 0


cdef inline int sure_tricks(
    const QuintoPosition* position, int team, int wanted, Mask* pinned
) noexcept nogil:
    """A card above all of the other team's wins its trick, whenever it is played.

    If one hand has as many such cards as are wanted, pin them and return that number. Else 0.
    """
    cdef const Mask* hands = &position.tricks.hands[0]
    cdef int top = highest_bit(by_strength(hands[1 - team] | hands[3 - team]) | 1)
    cdef Mask first = by_strength(hands[team]) & ~bits_below(top)
    cdef Mask second = by_strength(hands[team + 2]) & ~bits_below(top)
    cdef Mask winners = first if count_bits(first) >= count_bits(second) else second
    cdef int count = count_bits(winners)
    cdef int weakest
    if 0 < wanted <= count:
        weakest = nth_bit(winners, count - wanted) - 1
        # In a higher suit than any that the others hold, rank is of no account.
        if top and weakest // SUIT_SIZE == (top - 1) // SUIT_SIZE:
            pinned[0] |= from_card_up((weakest + 3 * SUIT_SIZE) % (4 * SUIT_SIZE), SUIT_SIZE)
        return wanted
    return 0


cdef inline Bounds bounds(const QuintoPosition* position, int hero, int goal) noexcept nogil:
    cdef int team = hero & 1
    cdef int left = quints_left(position)
    cdef int lead = position.points[team] - position.points[1 - team]
    cdef int tricks_ahead = tricks_of_team(position, team) - tricks_of_team(position, 1 - team)
    cdef int tricks_left = NUM_TRICKS + 1 - position.tricks.finished
    cdef bint is_doubling = position.turn.phase == PHASE_DOUBLE
    cdef int trick = 4 * PLAIN_TRICK_VALUE if is_doubling else position.trick_value
    cdef int banked = lead + trick * tricks_ahead
    cdef Bounds found = Bounds(
        POINT * banked,
        POINT * (banked - trick * tricks_left - left),
        POINT * (banked + trick * tricks_left + left),
        0,
    )
    cdef int swing = 2 * POINT * trick
    if not is_doubling and found.least < goal <= found.most:
        found.least += swing * sure_tricks(
            position, team, (goal - found.least + swing - 1) // swing, &found.pinned
        )
        found.most -= swing * sure_tricks(
            position, 1 - team, (found.most - goal) // swing + 1, &found.pinned
        )
    # A team that reaches the target wipes out the tricks, so until then they are not banked.
    if steps_to_target(position, 0, left) or steps_to_target(position, 1, left):
        found.banked = POINT * lead
        found.least = min(found.least, POINT * (lead - left))
        found.most = max(found.most, POINT * (lead + left))
    return found


cdef inline uint64_t low_ranks(Mask cards) noexcept nogil:
    """The twos to fives among some cards, in 16 bits."""
    return cards & 0xF | cards >> 9 & 0xF0 | cards >> 18 & 0xF00 | cards >> 27 & 0xF000


cdef inline uint64_t quint_ranks(Mask cards) noexcept nogil:
    """The same and the aces, in 20 bits."""
    cdef Mask aces = cards >> ACE & TWOS
    return append(low_ranks(cards), 4, (aces | aces >> 12 | aces >> 24 | aces >> 36) & 15)


cdef inline Mask below_any(Mask low_cards) noexcept nogil:
    """The cards of the same suit below some twos to fives."""
    return (low_cards >> 1 | low_cards >> 2 | low_cards >> 3) & TWOS * 7


cdef inline Key key(const QuintoPosition* position) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef Mask special = special_cards(position)
    cdef Mask in_play = cards_in_play(tricks, PLAYERS)
    cdef int left = quints_left(position)
    cdef uint64_t steps = append(
        steps_to_target(position, 0, left), 6, steps_to_target(position, 1, left)
    )
    cdef uint64_t facts = append(steps, 4, tricks_of_team(position, 0) if steps else 0)
    cdef Mask low_cards = special & TWOS * 15
    cdef Mask odd_seats = tricks.hands[1] | tricks.hands[3]
    cdef Mask high_seats = tricks.hands[2] | tricks.hands[3]
    facts = append(facts, 3, position.trick_value // PLAIN_TRICK_VALUE)
    facts = append(facts, 1, position.turn.phase == PHASE_DOUBLE and position.doubler & 1)
    facts = append(facts, 3, holder_of(tricks, PLAYERS, JOKER))
    # Which of the twos to fives are special, and which cards lie below those, fixes their places.
    facts = append(facts, 16, low_ranks(low_cards))
    facts = append(facts, 16, low_ranks(in_play & below_any(low_cards)))
    cdef Key found = key_of_lengths(&position.turn, tricks, PLAYERS, SUIT_SIZE, facts)
    # Four seats' lengths leave this word free.
    found.words[1] = append(quint_ranks(special & odd_seats), 20, quint_ranks(special & high_seats))
    return found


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
