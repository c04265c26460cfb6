# cython: language_level=3, cdivision=True
"""Hands and tricks, as all trick games share them."""

from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memcpy, memset

from cardcore.base.bits cimport Mask, bit, bits_below
from cardcore.base.deck cimport MAX_SEATS, Deal
from cardcore.base.rng cimport hash_in
from cardcore.parts.turn cimport Turn, left_of, pack, pack_turn

cdef enum:
    DECK_BYTES = 7

cdef struct Tricks:
    Mask hands[MAX_SEATS]
    Mask face_down
    Mask on_table  # the cards of the trick in play
    Mask suit_led  # the cards that follow its lead; 0 before the lead
    uint8_t deck[DECK_BYTES]  # see `deck_of`; a whole mask would not fit in a cardcore_position
    uint8_t finished
    uint8_t cards[MAX_SEATS]  # the first `size` are the trick in play, from the leader on
    uint8_t won[MAX_SEATS]  # finished tricks by seat
    uint8_t size
    uint8_t leader
    uint8_t winner  # who has the trick so far, if `winning_strength` is above 0
    uint8_t winning_strength

# What the positions of the trick games start with. A game may use the four bytes between the two.
cdef struct TrickPosition:
    Turn turn
    Tricks tricks


cdef inline Mask deck_of(const Tricks* tricks) noexcept nogil:
    """The cards that the game is played with."""
    cdef Mask word
    # One load, which takes in the next member too.
    memcpy(&word, <const uint8_t*>(&tricks.suit_led + 1), sizeof(Mask))
    return word & bits_below(8 * DECK_BYTES)


cdef inline void set_deck(Tricks* tricks, Mask deck) noexcept nogil:
    memcpy(tricks.deck, &deck, DECK_BYTES)


cdef inline void start_tricks(Tricks* tricks, const Deal* deal, int players) noexcept nogil:
    cdef Mask deck = deck_of(tricks)
    cdef int seat
    memset(tricks, 0, sizeof(Tricks))
    set_deck(tricks, deck)
    tricks.face_down = deck
    for seat in range(players):
        tricks.hands[seat] = deal.hands[seat]
        tricks.face_down &= ~deal.hands[seat]


cdef inline void give_lead(Turn* turn, Tricks* tricks, int seat) noexcept nogil:
    tricks.leader = seat
    turn.player = seat


cdef inline bint lay_card(
    Turn* turn, Tricks* tricks, int card, int strength, int players
) noexcept nogil:
    """Put the mover's card on the trick, and say whether that fills it.

    The greatest strength wins. A card that cannot win has strength 0.
    """
    cdef int seat = turn.player
    # One maximum in place of a branch, which random play would mispredict.
    cdef unsigned best = max(tricks.winning_strength << 8 | tricks.winner, strength << 8 | seat)
    tricks.hands[seat] ^= bit(card)
    tricks.on_table |= bit(card)
    tricks.cards[tricks.size] = card
    tricks.size += 1
    tricks.winner = <uint8_t>best
    tricks.winning_strength = best >> 8
    if tricks.size == players:
        return True
    turn.player = left_of(seat, players)
    return False


cdef inline int strength_in_suit_led(const Tricks* tricks, int card) noexcept nogil:
    return (card + 1) & -<int>((tricks.suit_led >> card) & 1)


cdef inline Mask collect_trick(Turn* turn, Tricks* tricks) noexcept nogil:
    """Clear a full trick, give its winner the lead, and return its cards."""
    cdef Mask cards = tricks.on_table
    tricks.won[tricks.winner] += 1
    tricks.finished += 1
    tricks.on_table = 0
    tricks.suit_led = 0
    tricks.size = 0
    tricks.winning_strength = 0
    give_lead(turn, tricks, tricks.winner)
    return cards


cdef inline Mask cards_in_play(const Tricks* tricks, int players) noexcept nogil:
    cdef Mask cards = tricks.on_table
    cdef int seat
    for seat in range(players):
        cards |= tricks.hands[seat]
    return cards


cdef inline Mask without_touching(
    Mask legal, Mask in_play, Mask special, Mask suit_starts
) noexcept nogil:
    """Keep the lowest of each run of legal cards with no other card in play between them.

    A `special` card is worth something else than its neighbours, and joins no run.
    """
    cdef Mask plain = legal & ~special
    cdef Mask gaps = ~in_play & ~suit_starts
    # The carry of the addition runs up through the gaps, to the next card in play.
    cdef Mask next_up = ((plain << 1) + gaps) & ~gaps & ~suit_starts
    return legal & ~(next_up & plain)


cdef inline uint64_t hash_tricks(const Turn* turn, const Tricks* tricks) noexcept nogil:
    """Hash the turn, the hands and the trick in play. Finished tricks are left to each game."""
    cdef uint64_t digest = hash_in(0, pack_turn(turn))
    cdef uint64_t trick = tricks.size
    cdef int index
    for index in range(turn.players):
        digest = hash_in(digest, tricks.hands[index])
    for index in range(tricks.size):
        trick = pack(trick, tricks.cards[index])
    return hash_in(digest, trick)
