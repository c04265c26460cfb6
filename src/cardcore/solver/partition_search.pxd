# cython: language_level=3, cdivision=True
"""Partition search: one result stands for all positions that differ only in low cards.

A search records its *winning ranks*: the cards that won a trick by rank, and all above them in
their suits. Its result holds wherever the key is the same and the same seats hold those cards.
"""

cimport cardcore.games.bounds as solving
cimport cardcore.games.rules as rules
from cardcore.base.bits cimport (
    Mask,
    bit,
    bits_below,
    count_bits,
    gather_bits,
    has_bit,
    highest_bit,
    nth_bit,
    pop_lowest_bit,
)
from cardcore.base.deck cimport ANY_CARD, MAX_SEATS, SUITS
from cardcore.games.position cimport PassingGamePosition, TrickGamePosition
from cardcore.parts.bounds cimport from_card_up, hands_after_picks, suit_with
from cardcore.parts.passing cimport Passing
from cardcore.parts.turn cimport PHASE_PASS, PHASE_PLAY
from cardcore.solver.transposition_table cimport CardLayout


cdef inline Mask find_owners(const TrickGamePosition* position, CardLayout* owners) noexcept nogil:
    """Between tricks. Return the cards in play.

    Bit i of each word is one binary digit of the seat that holds the i-th lowest of them.
    """
    cdef int players = rules.num_players(position)
    cdef const Passing* passing = NULL
    cdef Mask held[MAX_SEATS]
    if TrickGamePosition in PassingGamePosition:
        passing = &position.passing
    hands_after_picks(&position.turn, &position.tricks, passing, players, held)
    cdef Mask in_play = held[0] | held[1] | held[2] | held[3] | held[4] | held[5]
    owners.words[0] = gather_bits(held[1] | held[3] | held[5], in_play)
    owners.words[1] = gather_bits(held[2] | held[3], in_play)
    owners.words[2] = gather_bits(held[4] | held[5], in_play) if players > 4 else 0
    return in_play


cdef inline Mask packed_win_ranks(Mask win_ranks, Mask in_play, int suit_size) noexcept nogil:
    """The winning ranks, numbered among those in play."""
    cdef Mask packed = 0
    cdef Mask suit
    cdef int end = 0
    cdef int index, count
    for index in range(SUITS + 1):
        suit = in_play & bits_below(suit_size) << index * suit_size
        count = count_bits(suit & win_ranks)
        end += count_bits(suit)
        packed |= bits_below(count) << (end - count)
    return packed


cdef inline Mask unpacked_win_ranks(Mask packed, Mask in_play, int suit_size) noexcept nogil:
    cdef Mask win_ranks = 0
    cdef Mask suit
    cdef int index, size, count
    for index in range(SUITS + 1):
        suit = in_play & bits_below(suit_size) << index * suit_size
        size = count_bits(suit)
        count = count_bits(packed & bits_below(size))
        packed >>= size
        if count:
            win_ranks |= from_card_up(nth_bit(suit, size - count), suit_size)
    return win_ranks


cdef inline Mask play_for_win_ranks(TrickGamePosition* position, int move) noexcept nogil:
    """Make a move. If it ends a trick that was won by rank, return the winning ranks."""
    cdef int size = solving.suit_size(position)
    cdef int players = rules.num_players(position)
    cdef int leader = position.tricks.leader
    cdef Mask trick = position.tricks.on_table | bit(move)
    cdef bint is_last = position.tricks.size == players - 1
    cdef bint is_pick = position.turn.phase == PHASE_PASS
    cdef int place, card
    rules.play(position, move)
    if not is_last:
        return ANY_CARD if is_pick else 0
    place = position.tricks.winner - leader
    card = position.tricks.cards[place + players if place < 0 else place]
    return from_card_up(card, size) if (trick ^ bit(card)) & suit_with(card, size) else 0


cdef inline Mask cards_as_good(
    const TrickGamePosition* position, int move, Mask win_ranks
) noexcept nogil:
    """The mover's cards that must give the result that one card gave, with these winning ranks."""
    cdef Mask plain
    if position.turn.phase != PHASE_PLAY or has_bit(win_ranks, move):
        return 0
    plain = suit_with(move, solving.suit_size(position)) & ~solving.special_cards(position)
    return plain & ~win_ranks if has_bit(plain, move) else 0


cdef inline int place_of(Mask legal, int move) noexcept nogil:
    """Name a move so that the name fits wherever the suit lengths are the same."""
    return count_bits(legal & bits_below(move))


cdef inline int move_at(Mask legal, Mask distinct, int place) noexcept nogil:
    """The distinct move that stands for the one at a place."""
    return highest_bit(distinct & bits_below(nth_bit(legal, place) + 1))


cdef inline Mask with_whole_runs(
    const TrickGamePosition* position, Mask legal, Mask distinct, Mask win_ranks
) noexcept nogil:
    """A card that was left out for touching a lower one must touch it in the whole partition."""
    cdef Mask left_out = legal & ~distinct & win_ranks
    cdef int tried
    while left_out:
        tried = highest_bit(distinct & bits_below(pop_lowest_bit(&left_out)))
        win_ranks |= from_card_up(tried, solving.suit_size(position))
    return win_ranks
