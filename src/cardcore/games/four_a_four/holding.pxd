# cython: language_level=3, cdivision=True
"""A 4A4 hand without its suits, and the combinations that it can play.

Ranks count from 0 for the four, through the ace, two and three, to 14 for the big joker. A
holding is four 16-bit sets of ranks: those held at least once, twice, three times and four times.
"""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit, bits_below
from cardcore.base.deck cimport CLUBS, SMALL_JOKER, SUIT_SIZE
from cardcore.base.moveset cimport MoveSet, add_moves, moves_from_mask

ctypedef uint64_t Holding

cdef enum:
    RANK_FOUR = 0
    RANK_ACE = 10
    RANK_THREE = 12
    RANK_SMALL_JOKER = 13
    NUM_RANKS = 15
    DRAGON_RANKS = 11
    SHORTEST_DRAGON = 3
    LONGEST_DOUBLE_DRAGON = 7

# The list of moves. Dragons are in order of length, and each group goes from low to high.
cdef enum:
    PASS = 0
    FIRST_SINGLE = 1
    FIRST_PAIR = 16
    FIRST_DRAGON = 29
    FIRST_DOUBLE_DRAGON = 74
    FIRST_SMALL_BOMB = 109
    FIRST_BIG_BOMB = 122
    BOTH_JOKERS = 135
    ROCKET = 136
    FORK = 137
    HOOK = 138
    NUM_MOVES = 139

# The cards of any move but the rocket: so many copies of each of some ranks.
cdef struct Combination:
    Mask ranks
    int copies
    int higher  # how many of the ids after it are the same shape


cdef inline Mask held_at_least(Holding holding, int copies) noexcept nogil:
    return (holding >> (16 * (copies - 1))) & 0xFFFF


cdef inline Holding all_copies_of(Mask ranks) noexcept nogil:
    return ranks * 0x0001000100010001ULL


cdef inline Holding with_one_more(Holding holding, Mask ranks) noexcept nogil:
    return holding | ((holding << 16 | 0xFFFF) & all_copies_of(ranks))


cdef inline Holding without(Holding holding, Mask ranks, int copies) noexcept nogil:
    cdef Holding touched = holding & all_copies_of(ranks)
    # Two shifts, since four copies make a shift of 64.
    return (holding ^ touched) | (touched >> (8 * copies) >> (8 * copies))


cdef inline Holding holding_less(Holding whole, Holding part) noexcept nogil:
    cdef int copies
    for copies in range(1, 5):
        whole = without(whole, held_at_least(part, copies), 1)
    return whole


cdef inline Mask ranks_in_suit(Mask cards, int suit) noexcept nogil:
    cdef Mask from_two = (cards >> (SUIT_SIZE * suit)) & CLUBS
    return from_two >> 2 | (from_two & 3) << DRAGON_RANKS


cdef inline Mask cards_in_suit(Mask ranks, int suit) noexcept nogil:
    return ((ranks << 2 | (ranks >> DRAGON_RANKS) & 3) & CLUBS) << (SUIT_SIZE * suit)


cdef inline Holding holding_of(Mask cards) noexcept nogil:
    cdef Holding holding = (cards >> SMALL_JOKER) << RANK_SMALL_JOKER
    cdef int suit
    for suit in range(4):
        holding = with_one_more(holding, ranks_in_suit(cards, suit))
    return holding


cdef inline Mask cards_left(Mask dealt, Holding holding) noexcept nogil:
    """Which of the dealt cards are still held. A rank goes in the order H, C, D, S."""
    cdef int[4] last_to_go = [3, 1, 0, 2]
    cdef Mask cards = (held_at_least(holding, 1) >> RANK_SMALL_JOKER) << SMALL_JOKER
    cdef Mask kept
    cdef int index
    for index in range(4):
        kept = ranks_in_suit(dealt, last_to_go[index]) & holding
        cards |= cards_in_suit(kept, last_to_go[index])
        holding = without(holding, kept, 1)
    return cards


cdef inline bint has_rocket(Holding holding) noexcept nogil:
    return (held_at_least(holding, 1) >> RANK_ACE) & (held_at_least(holding, 2) >> RANK_FOUR) & 1


cdef inline bint has_both_jokers(Holding holding) noexcept nogil:
    return (holding >> RANK_SMALL_JOKER) & (holding >> (RANK_SMALL_JOKER + 1)) & 1


cdef inline Mask dragons_in(Mask ranks, int longest) noexcept nogil:
    """The runs among some ranks, as bits in the order of the list of moves."""
    cdef Mask starts = ranks & bits_below(DRAGON_RANKS)
    cdef Mask dragons = 0
    cdef int first = 0
    cdef int length
    starts &= starts >> 1
    for length in range(SHORTEST_DRAGON, longest + 1):
        starts &= starts >> 1
        dragons |= starts << first
        first += DRAGON_RANKS + 1 - length
    return dragons


cdef inline MoveSet combinations_in(Holding holding, bint with_dragons) noexcept nogil:
    """What a holding could lead. Dragons cost the most to find, so they can be left out."""
    cdef MoveSet moves = moves_from_mask(0)
    add_moves(&moves, FIRST_SINGLE, held_at_least(holding, 1))
    add_moves(&moves, FIRST_PAIR, held_at_least(holding, 2))
    add_moves(&moves, FIRST_SMALL_BOMB, held_at_least(holding, 3))
    add_moves(&moves, FIRST_BIG_BOMB, held_at_least(holding, 4))
    add_moves(&moves, BOTH_JOKERS, has_both_jokers(holding))
    add_moves(&moves, ROCKET, has_rocket(holding))
    if with_dragons:
        add_moves(&moves, FIRST_DRAGON, dragons_in(held_at_least(holding, 1), DRAGON_RANKS))
        add_moves(
            &moves,
            FIRST_DOUBLE_DRAGON,
            dragons_in(held_at_least(holding, 2), LONGEST_DOUBLE_DRAGON),
        )
    return moves


cdef inline Combination same_rank(int rank, int copies, int top_rank) noexcept nogil:
    return Combination(bit(rank), copies, top_rank - rank)


cdef inline Combination nth_dragon(int n, int copies) noexcept nogil:
    cdef int length = SHORTEST_DRAGON
    while n > DRAGON_RANKS - length:
        n -= DRAGON_RANKS + 1 - length
        length += 1
    return Combination(bits_below(length) << n, copies, DRAGON_RANKS - length - n)


cdef inline Combination combination_of(int move) noexcept nogil:
    """Decode a move from FIRST_SINGLE to BOTH_JOKERS."""
    if move < FIRST_PAIR:
        return same_rank(move - FIRST_SINGLE, 1, NUM_RANKS - 1)
    if move < FIRST_DRAGON:
        return same_rank(move - FIRST_PAIR, 2, RANK_THREE)
    if move < FIRST_DOUBLE_DRAGON:
        return nth_dragon(move - FIRST_DRAGON, 1)
    if move < FIRST_SMALL_BOMB:
        return nth_dragon(move - FIRST_DOUBLE_DRAGON, 2)
    if move < FIRST_BIG_BOMB:
        return same_rank(move - FIRST_SMALL_BOMB, 3, RANK_THREE)
    if move < BOTH_JOKERS:
        return same_rank(move - FIRST_BIG_BOMB, 4, RANK_THREE)
    return Combination((<Mask>3) << RANK_SMALL_JOKER, 1, 0)


cdef inline Holding after_playing(Holding holding, int move) noexcept nogil:
    """What is left after a move from FIRST_SINGLE to ROCKET."""
    cdef Combination combination
    if move == ROCKET:
        return without(without(holding, bit(RANK_ACE), 1), bit(RANK_FOUR), 2)
    combination = combination_of(move)
    return without(holding, combination.ranks, combination.copies)


cdef inline void add_move_range(MoveSet* moves, int first, int end) noexcept nogil:
    add_moves(moves, first, bits_below(end - first))


cdef inline MoveSet moves_that_beat(int move) noexcept nogil:
    cdef MoveSet moves = moves_from_mask(0)
    if move == ROCKET:
        return moves
    add_moves(&moves, move + 1, bits_below(combination_of(move).higher))
    add_move_range(&moves, ROCKET, ROCKET + 1)
    if move < BOTH_JOKERS:
        add_move_range(&moves, BOTH_JOKERS, ROCKET)
    if move < FIRST_BIG_BOMB:
        add_move_range(&moves, FIRST_BIG_BOMB, BOTH_JOKERS)
    if move < FIRST_DOUBLE_DRAGON:
        add_move_range(&moves, FIRST_SMALL_BOMB, FIRST_BIG_BOMB)
        if move >= FIRST_DRAGON:
            add_move_range(&moves, FIRST_DOUBLE_DRAGON, FIRST_SMALL_BOMB)
    return moves
