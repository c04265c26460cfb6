# cython: language_level=3, cdivision=True
"""Features of several positions at once. Each position has a *quad*: four 16-bit SIMD lanes.

A quad holds one of three things: a number, four times over; a set of cards, with a suit in each
lane; or something about four cards, which then see only their own suit of a set. Scalar code first
gathers each input into a `Column`. Lanes of positions that were not gathered hold rubbish, which
nothing reads. A lone position takes all quads, and so gets through its cards in fewer steps.
"""

from libc.stdint cimport uint16_t
from libc.string cimport memcpy

from cardcore.base.bits cimport Mask, bit, count_bits, lowest_bit, pop_lowest_bit
from cardcore.base.shorts cimport (
    SHORT_LANES,
    count_bits as count_each,
    equal,
    get_lane,
    greater,
    where,
)
from cardcore.base.vector cimport Shorts, multiply_high
from cardcore.parts.features.active cimport MOST_POSITIONS, MoveFeatures
from cardcore.parts.features.categorical cimport (
    Feature,
    LaneFeature,
    RowList,
    activate,
    categories,
    each,
    end_moves,
    lane_feature,
    own_rows,
    times,
)

cdef extern from "cardcore/parts/features/intrinsics.h" nogil:
    enum: QUADS "(CARDCORE_LANES / 8)"

    Shorts each_quad "quads_all"(Mask four_shorts) noexcept
    Shorts by_suit "quads_spread"(Shorts masks, int suit_size) noexcept  # drops what is above four
    Shorts pick "quads_pick"(Shorts quads, Shorts index) noexcept  # for each lane, one of its quad
    Shorts repeat "quads_repeat"(Shorts quads, int index) noexcept  # one lane, in all of its quad
    Shorts total "quads_total"(Shorts quads) noexcept  # of four values below 256, as a number
    Shorts is_empty "quads_empty"(Shorts quads) noexcept  # as a number that is a flag
    Shorts each_bit "shorts_bit"(Shorts index) noexcept

cdef enum:
    MOST_AROUND = 11  # cards below or above one, as far as they are told apart
    MOST_FOURS = 5  # in the largest hand
    NO_CARD = 63

cdef union Column:
    Mask of[MOST_POSITIONS]
    Shorts lanes

# Some cards of each position, four to a vector.
cdef struct CardColumns:
    uint16_t cards[MOST_FOURS * 4 * MOST_POSITIONS]
    int most  # cards in one position
    int per_vector  # of one position

# The same for one hand, which fills whole vectors.
cdef struct CardList:
    uint16_t cards[32]

# Where the next shared rows go, in the lists of all positions.
cdef struct SharedRows:
    MoveFeatures* active
    size_t count
    bint is_lone

cdef struct Cards:
    Shorts card
    Shorts suit
    Shorts bit  # within the suit

# A card is known by the rivals' cards around it, since ranks mean less as a suit is played out.
cdef struct Standing:
    Shorts theirs  # in its suit
    Shorts length  # of those
    Shorts below
    Shorts above


cdef inline Shorts load(const void* place) noexcept nogil:
    cdef Shorts values
    memcpy(&values, place, sizeof(Shorts))
    return values


cdef inline Shorts numbers(const Column* column) noexcept nogil:
    return repeat(column.lanes, 0)


cdef inline Shorts sets(const Column* column, int suit_size) noexcept nogil:
    return by_suit(column.lanes, suit_size)


cdef inline Shorts same_set(Mask cards, int suit_size) noexcept nogil:
    return by_suit(each_quad(cards), suit_size)


cdef inline Shorts four_numbers(Mask a, Mask b, Mask c, Mask d) noexcept nogil:
    return each_quad(a | b << 16 | c << 32 | d << 48)


cdef inline void fill_quads(Column* first, const Column* end, int count) noexcept nogil:
    """If there is only one position, copy its inputs to every quad."""
    while count == 1 and first != end:
        first.lanes = each_quad(first.of[0])
        first += 1


cdef inline void list_fours(CardColumns* columns, const Column* masks, int count) noexcept nogil:
    """As many cards for each position, so that the loops are predicted. NO_CARD fills them up."""
    cdef size_t step = 4 if count == 1 else SHORT_LANES
    cdef int most = 0
    cdef int position, slot
    cdef uint16_t* four
    cdef Mask cards
    for position in range(count):
        most = max(most, count_bits(masks.of[position]))
    columns.most = most
    columns.per_vector = SHORT_LANES if count == 1 else 4
    for position in range(count):
        cards, four = masks.of[position], &columns.cards[4 * position]
        for _ in range((most + 3) >> 2):
            for slot in range(4):
                four[slot] = lowest_bit(cards | bit(NO_CARD))
                cards &= cards - 1
            four += step


cdef inline int num_vectors(const CardColumns* columns) noexcept nogil:
    return (columns.most + columns.per_vector - 1) >> lowest_bit(columns.per_vector)


cdef inline Cards cards_of(const CardColumns* columns, int index, int suit_size) noexcept nogil:
    return cards_in_lanes(load(&columns.cards[index * SHORT_LANES]), suit_size)


cdef inline void list_cards(CardList* listed, Mask cards) noexcept nogil:
    """Call it early, since a vector cannot be loaded until these stores are done."""
    cdef uint16_t* place = listed.cards
    while cards:
        place[0] = pop_lowest_bit(&cards)
        place += 1


cdef inline Cards cards_in_lanes(Shorts card, int suit_size) noexcept nogil:
    cdef Cards cards
    cards.card = card
    cards.suit = divided(card, suit_size)
    cards.bit = each_bit(card - times(cards.suit, suit_size))
    return cards


cdef inline Shorts divided(Shorts values, int divisor) noexcept nogil:
    """For values below 1,000."""
    return multiply_high(values, each(65536 // divisor + 1))


cdef inline Shorts is_zero(Shorts values) noexcept nogil:
    return equal(values, each(0))


cdef inline Shorts meet(Shorts some, Shorts others) noexcept nogil:
    """Whether two sets share a card."""
    return ~is_empty(some & others)


cdef inline Shorts lower_cards(const Cards* cards, Shorts members) noexcept nogil:
    return members & (cards.bit - each(1))


cdef inline Shorts up_to_highest(Shorts members) noexcept nogil:
    """The highest member, and all bits below it."""
    members |= members >> 1
    members |= members >> 2
    members |= members >> 4
    return members | members >> 8


cdef inline LaneFeature how_many_each(Shorts members, size_t span) noexcept nogil:
    return categories(count_each(members), span)


cdef inline LaneFeature how_many_in_all(Shorts members, size_t span) noexcept nogil:
    return categories(total(count_each(members)), span)


cdef inline Feature first_lane(LaneFeature feature) noexcept nogil:
    return Feature(get_lane(&feature.value, 0), feature.span)


cdef inline Standing standing_of(const Cards* cards, Shorts theirs_in_suit) noexcept nogil:
    cdef Standing standing
    standing.theirs = theirs_in_suit
    standing.length = count_each(theirs_in_suit)
    standing.below = count_each(lower_cards(cards, theirs_in_suit))
    standing.above = standing.length - standing.below
    return standing


cdef inline Shorts rows_where(
    const MoveFeatures* active, Shorts flags, int block, LaneFeature feature
) noexcept nogil:
    return where(flags, feature.value + each(block), each(active.zero_row))


cdef inline void share_rows(SharedRows* shared, Shorts rows, int count) noexcept nogil:
    """Add the first `count` lanes of each quad to its position's list; of the vector, if alone."""
    cdef int position
    if shared.is_lone:
        memcpy(&shared.active.shared[0][shared.count], &rows, sizeof(Shorts))
    else:
        for position in range(QUADS):
            memcpy(
                &shared.active.shared[position][shared.count], <Mask*>&rows + position, sizeof(Mask)
            )
    shared.count += count


cdef inline void share(SharedRows* shared, int block, LaneFeature feature) noexcept nogil:
    share_rows(shared, feature.value + each(block), 1)


cdef inline void share_where(
    SharedRows* shared, Shorts flags, int block, LaneFeature feature
) noexcept nogil:
    share_rows(shared, rows_where(shared.active, flags, block, feature), 1)


cdef inline Shorts rows_by_suit(int block, LaneFeature feature) noexcept nogil:
    """Each suit has a block of its own."""
    cdef size_t span = feature.span
    return feature.value + four_numbers(block, block + span, block + 2 * span, block + 3 * span)


cdef inline void share_by_suit(SharedRows* shared, int block, LaneFeature feature) noexcept nogil:
    share_rows(shared, rows_by_suit(block, feature), 4)


cdef inline void share_cards(
    SharedRows* shared, const CardColumns* columns, int index, int block, LaneFeature feature
) noexcept nogil:
    """One vector of the columns. All cards have the same block."""
    cdef Shorts is_card = greater(each(NO_CARD), load(&columns.cards[index * SHORT_LANES]))
    cdef Shorts rows = rows_where(shared.active, is_card, block, feature)
    cdef int count = min(columns.most - index * columns.per_vector, columns.per_vector)
    share_rows(shared, rows, count)


cdef inline RowList rows_of_vector(MoveFeatures* active, int index) noexcept nogil:
    return own_rows(active, index * SHORT_LANES)


cdef inline void activate_where(
    RowList* rows, const MoveFeatures* active, Shorts flags, int block, LaneFeature feature
) noexcept nogil:
    activate(rows, 0, lane_feature(rows_where(active, flags, block, feature), feature.span))


cdef inline void end_positions(const SharedRows* shared, RowList last) noexcept nogil:
    cdef int position
    for position in range(QUADS):
        shared.active.num_shared[position] = shared.count
    end_moves(shared.active, last, 4 if shared.is_lone else SHORT_LANES)


cdef inline void activate_lanes(RowList* listed, Shorts rows, int count) noexcept nogil:
    """Add the first lanes to one plain list: `count` of them, or all."""
    memcpy(listed.next, &rows, sizeof(Shorts))
    listed.next += min(count, <int>SHORT_LANES)
