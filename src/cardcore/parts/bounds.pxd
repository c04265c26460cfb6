# cython: language_level=3, cdivision=True
"""What each game tells the solver about a position, and what the trick games share of that.

The *hero* is the seat solved for. A value is the hero's return times the number of seats.

In a trick game a result rests only on the ranks of each suit's highest cards: its *winning ranks*,
`win_ranks`. See solver/partition_search.pxd.
"""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bits_below, count_bits, has_bit
from cardcore.base.deck cimport MAX_SEATS, SUITS
from cardcore.parts.passing cimport Passing, picked_by
from cardcore.parts.trick cimport Tricks, cards_in_play
from cardcore.parts.turn cimport PHASE_PASS, Turn

cdef struct Key:
    uint64_t words[3]

cdef struct Bounds:
    int banked  # the part of the value that the key leaves out
    int least  # bounds on the whole value
    int most
    Mask win_ranks  # what a bound that settles the goal rests on


cdef inline uint64_t append(uint64_t facts, int width, uint64_t fact) noexcept nogil:
    return facts << width | fact


cdef inline Mask suit_with(int card, int suit_size) noexcept nogil:
    """A card above the four suits falls in a fifth."""
    return bits_below(suit_size) << (<unsigned>card // suit_size * suit_size)


cdef inline Mask from_card_up(int card, int suit_size) noexcept nogil:
    """The winning ranks, when a card's rank matters."""
    return suit_with(card, suit_size) & ~bits_below(card)


cdef inline void hands_after_picks(
    const Turn* turn, const Tricks* tricks, const Passing* passing, int players, Mask* held
) noexcept nogil:
    """The root fixes who held what, so a card's new owner tells that it was picked."""
    cdef int seat
    for seat in range(MAX_SEATS):
        held[seat] = tricks.hands[seat] if seat < players else 0
    if turn.phase == PHASE_PASS:
        for seat in range(players):
            held[(seat + passing.offset) % players] |= picked_by(passing, seat)


cdef inline int holder_of(const Tricks* tricks, int players, int card) noexcept nogil:
    """Count the seats from 1. A card in no hand gives 0."""
    cdef int holder = 0
    cdef int seat
    for seat in range(players):
        holder += (seat + 1) * has_bit(tricks.hands[seat], card)
    return holder


cdef inline uint64_t whereabouts(
    const Tricks* tricks, int players, int card, int suit_size, bint is_relaxed
) noexcept nogil:
    """Seven bits that tell a special card's seat, and its place from the top of its suit.

    In solver/relaxation.pxd cards slide past other hands', so there it is the place in its hand.
    """
    cdef int holder = holder_of(tricks, players, card)
    cdef Mask among
    if not holder:
        return 0
    among = tricks.hands[holder - 1] if is_relaxed else cards_in_play(tricks, players)
    return append(holder, 4, count_bits(among & from_card_up(card, suit_size)))


cdef inline Key key_of_lengths(
    const Turn* turn, const Tricks* tricks, int players, int suit_size, uint64_t facts
) noexcept nogil:
    """Key a position between tricks by how many cards each seat has of each suit.

    The game's own `facts`, of at most 58 bits, must tell who holds each special card.
    """
    cdef uint64_t lengths[2]
    cdef Key key
    cdef int seat, suit
    lengths[0] = lengths[1] = 0
    for seat in range(players):
        for suit in range(SUITS):
            lengths[seat >> 2] = append(
                lengths[seat >> 2],
                4,
                count_bits(tricks.hands[seat] >> suit * suit_size & bits_below(suit_size)),
            )
    key.words[0], key.words[1] = lengths[0], lengths[1]
    key.words[2] = append(append(facts, 3, turn.phase), 3, turn.player)
    return key
