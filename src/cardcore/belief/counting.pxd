# cython: language_level=3, cdivision=True
"""Works out a `Placing` from its limits: the lots, the groups, the splits and the count.

The count of worlds can pass 2**64, but the count by lots cannot. Many lots take many voids, and
so many cards played: the most is 36! / (11! 10! 10! 5!) < 2**63, in the second trick of a
deal of four twelves and five cards face down. Five hands of ten give at most 35! / (9! 9! 9! 8!).
"""

from libc.stdint cimport uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memset

from cardcore.base.bits cimport Mask, bit, count_bits, has_bit, lowest_bit
from cardcore.base.choices cimport Wide
from cardcore.base.deck cimport MAX_CARDS
from cardcore.belief.placing cimport (
    BITS_PER_GROUP,
    MAX_GROUPS,
    MAX_LOTS,
    Limits,
    Lot,
    Placing,
    Split,
    confine,
)
from cardcore.belief.sampler cimport set_marginal

cdef enum:
    BINOMIALS = (MAX_CARDS + 1) * (MAX_CARDS + 4) >> 1

# What is needed only while the splits are listed.
cdef struct Listing:
    Placing* placing
    Split split
    int left[MAX_GROUPS]
    int capacity
    bint out_of_memory
    # Pascal's triangle, with a zero after each row. A square would overflow the smallest stacks.
    uint64_t binomials[BINOMIALS]


cdef inline bint place_certain_cards(Placing* placing) noexcept nogil:
    """False if some pile overflows."""
    cdef const Limits* limits = &placing.limits
    cdef Mask somewhere = 0
    cdef int pile, lacking
    for pile in range(limits.piles):
        if limits.sizes[pile]:
            placing.loose |= somewhere & limits.possible[pile]
            somewhere |= limits.possible[pile]
    for pile in range(limits.piles):
        if limits.sizes[pile]:
            placing.certain[pile] = limits.possible[pile] & ~placing.loose
        lacking = limits.sizes[pile] - count_bits(placing.certain[pile])
        if lacking < 0:
            return False
        placing.lacking[pile] = lacking
    return somewhere == limits.cards


cdef inline int lot_taking(const Placing* placing, Mask possible) noexcept nogil:
    cdef int lot = 0
    while lot < placing.num_lots and placing.lots[lot].possible != possible:
        lot += 1
    return lot


cdef inline void add_lot(Placing* placing, Mask possible) noexcept nogil:
    """The lots with the widest choice go last, which keeps the table short."""
    cdef int lot = placing.num_lots
    while lot > 0 and count_bits(placing.lots[lot - 1].possible) > count_bits(possible):
        placing.lots[lot] = placing.lots[lot - 1]
        lot -= 1
    placing.lots[lot] = Lot(possible, 0)
    placing.num_lots += 1


cdef inline void form_lots(Placing* placing) noexcept nogil:
    cdef Mask possible
    cdef int pile
    for pile in range(placing.limits.piles):
        possible = placing.limits.possible[pile] & placing.loose
        if placing.lacking[pile] and lot_taking(placing, possible) == placing.num_lots:
            add_lot(placing, possible)
    while placing.num_lots < 2:
        add_lot(placing, 0)
    for pile in range(placing.limits.piles):
        if placing.lacking[pile]:
            possible = placing.limits.possible[pile] & placing.loose
            placing.lot_of[pile] = lot_taking(placing, possible)
            placing.lots[placing.lot_of[pile]].size += placing.lacking[pile]
            placing.last_taker[placing.lot_of[pile]] = pile


cdef inline void form_groups(Placing* placing) noexcept nogil:
    cdef Mask rest = placing.loose
    cdef Mask group, possible
    cdef int lot
    while rest:
        group = rest
        for lot in range(placing.num_lots):
            possible = placing.lots[lot].possible
            group &= possible if has_bit(possible, lowest_bit(rest)) else ~possible
        placing.groups[placing.num_groups] = group
        placing.num_groups += 1
        rest ^= group


cdef inline uint64_t choose(const Listing* listing, int n, int k) noexcept nogil:
    return listing.binomials[(n * (n + 3) >> 1) + k]


cdef inline void fill_binomials(Listing* listing, int most) noexcept nogil:
    cdef uint64_t* row = listing.binomials
    cdef uint64_t* above = row
    cdef int n, k
    for n in range(most + 1):
        row[0], row[n + 1] = 1, 0
        for k in range(1, n + 1):
            row[k] = above[k - 1] + above[k]
        above = row
        row += n + 2


cdef inline uint64_t ways_for_last_lots(const Listing* listing) noexcept nogil:
    cdef const Placing* placing = listing.placing
    cdef const Lot* lots = &placing.lots[placing.num_lots - 2]
    cdef int wanted = lots[0].size
    cdef int shared = 0
    cdef int group
    for group in range(placing.num_groups):
        if placing.groups[group] & lots[0].possible & lots[1].possible:
            shared += listing.left[group]
        elif placing.groups[group] & lots[0].possible:
            wanted -= listing.left[group]
        elif listing.left[group] and not placing.groups[group] & lots[1].possible:
            return 0
    return choose(listing, shared, wanted) if 0 <= wanted <= shared else 0


cdef inline void add_split(Listing* listing, uint64_t ways) noexcept nogil:
    cdef Placing* placing = listing.placing
    cdef void* larger
    if ways == 0 or listing.out_of_memory:
        return
    if placing.num_splits == listing.capacity:
        listing.capacity += listing.capacity + 32
        larger = realloc(placing.splits, listing.capacity * sizeof(Split))
        if larger == NULL:
            listing.out_of_memory = True
            return
        placing.splits = <Split*>larger
    listing.split.ways_before = placing.ways
    placing.splits[placing.num_splits] = listing.split
    placing.num_splits += 1
    placing.ways += ways


cdef inline void list_splits(
    Listing* listing, int lot, int group, int wanted, uint64_t ways
) noexcept nogil:
    """List every way to go on, when `lot` still wants so many cards from `group` and later ones."""
    cdef const Placing* placing = listing.placing
    cdef int later = 0
    cdef int other, left, taken
    if lot == placing.num_lots - 2:
        add_split(listing, ways * ways_for_last_lots(listing))
    elif wanted == 0:
        list_splits(listing, lot + 1, 0, placing.lots[lot + 1].size, ways)
    elif group < placing.num_groups:
        for other in range(group + 1, placing.num_groups):
            if placing.groups[other] & placing.lots[lot].possible:
                later += listing.left[other]
        left = listing.left[group] if placing.groups[group] & placing.lots[lot].possible else 0
        for taken in range(max(0, wanted - later), min(wanted, left) + 1):
            listing.left[group] -= taken
            listing.split.taken[lot] += taken << (BITS_PER_GROUP * group)
            list_splits(
                listing, lot, group + 1, wanted - taken, ways * choose(listing, left, taken)
            )
            listing.split.taken[lot] -= taken << (BITS_PER_GROUP * group)
            listing.left[group] += taken


cdef inline Wide ways_to_share_lots(const Listing* listing) noexcept nogil:
    cdef const Placing* placing = listing.placing
    cdef int shared[MAX_LOTS]
    cdef Wide ways = 1
    cdef int pile
    memset(shared, 0, sizeof(shared))
    for pile in range(placing.limits.piles):
        shared[placing.lot_of[pile]] += placing.lacking[pile]
        ways *= choose(listing, shared[placing.lot_of[pile]], placing.lacking[pile])
    return ways


cdef inline bint plan_placing(Placing* placing, const Limits* limits) noexcept nogil:
    """Count the ways, which may be none. False means that memory ran out.

    The sizes must add up to the number of cards. Call `release_placing` in any case.
    """
    cdef Listing listing
    cdef int group
    memset(placing, 0, sizeof(Placing))
    memcpy(&placing.limits, limits, sizeof(Limits))
    if not place_certain_cards(placing):
        return True
    form_lots(placing)
    form_groups(placing)
    listing.placing = placing
    listing.capacity = 0
    listing.out_of_memory = False
    memset(&listing.split, 0, sizeof(Split))
    for group in range(placing.num_groups):
        listing.left[group] = count_bits(placing.groups[group])
    fill_binomials(&listing, count_bits(placing.loose))
    list_splits(&listing, 0, 0, placing.lots[0].size, 1)
    placing.count = ways_to_share_lots(&listing) * placing.ways
    return not listing.out_of_memory


cdef inline void release_placing(Placing* placing) noexcept nogil:
    free(placing.splits)


cdef inline bint find_marginals(const Placing* placing, int num_cards, double* rows) noexcept nogil:
    """Count again with one card of each group in each pile. False means that memory ran out."""
    cdef double worlds = <double>placing.count
    cdef Placing trial
    cdef Limits limits
    cdef Mask cards
    cdef bint has_memory
    cdef int pile, group
    for pile in range(placing.limits.piles):
        set_marginal(rows + pile * num_cards, placing.certain[pile], 1)
        for group in range(placing.num_groups):
            cards = placing.groups[group]
            if placing.lacking[pile] and cards & placing.limits.possible[pile]:
                limits = placing.limits
                confine(&limits, bit(lowest_bit(cards)), pile)
                has_memory = plan_placing(&trial, &limits)
                release_placing(&trial)
                if not has_memory:
                    return False
                set_marginal(rows + pile * num_cards, cards, <double>trial.count / worlds)
    return True
