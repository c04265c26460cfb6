# cython: language_level=3, cdivision=True
"""What the solver has found. It starts small and grows with the search, up to a fixed size.

In a trick game a key leads to a list of results, each of which covers many positions: see
pinning.pxd and stealing.pxd. Nothing is hashed away, so a hit is never wrong. One store serves
one solve: keys leave out the options, the seat solved for, and all else that the root fixes.
"""

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc, realloc
from libc.string cimport memcpy, memset

from cardcore.base.bits cimport EACH_BYTE, Mask
from cardcore.base.rng cimport GOLDEN_GAMMA, scramble
from cardcore.parts.bounds cimport Key

cdef enum:
    FIRST_SLOTS = 1 << 7
    FIRST_RESULTS = 1 << 9  # room is always kept for a longest list
    GROWTH = 4
    MOST_SLOTS = 1 << 21  # 64 MiB
    MOST_RESULTS = 1 << 21  # 80 MiB
    LONGEST_LIST = 1 << 8
    NO_CHOICE = 255

# How the cards lie, which a key leaves out: `find_owners` or `find_heights` fills it in.
cdef struct Ranks:
    Mask words[3]

# Bounds on a value, less what is banked.
cdef struct Range:
    int16_t least
    int16_t most

cdef struct Result:
    Ranks ranks
    Mask pinned  # numbered as the owners are
    Range values

cdef union Findings:
    uint32_t first  # of a list of results. There is room for the next power of two
    Range values  # where the key tells the whole position, and so needs no list

cdef struct Slot:
    Key key
    Findings findings
    uint16_t count  # 0 in an empty slot
    uint8_t choice  # names the last move that settled a goal
    uint8_t oldest  # in a full list

cdef struct Transpositions:
    Slot* slots
    Result* results
    uint32_t num_slots
    uint32_t slots_used
    uint32_t num_results
    uint32_t results_used


cdef inline bint open_transpositions(Transpositions* known) noexcept nogil:
    """Say whether there was memory for it. Close it in any case."""
    known.slots = <Slot*>calloc(FIRST_SLOTS, sizeof(Slot))
    known.results = <Result*>malloc(FIRST_RESULTS * sizeof(Result))
    known.num_slots, known.num_results = FIRST_SLOTS, FIRST_RESULTS
    known.slots_used = known.results_used = 0
    return known.slots != NULL and known.results != NULL


cdef inline void close_transpositions(Transpositions* known) noexcept nogil:
    free(known.slots)
    free(known.results)


cdef inline Slot* slot_for(const Transpositions* known, const Key* key) noexcept nogil:
    """The key's slot, or else the empty one where it would go."""
    cdef uint64_t place = (key.words[0] * GOLDEN_GAMMA + key.words[1]) * GOLDEN_GAMMA
    cdef Slot* slot
    place = scramble((place ^ place >> 32) + key.words[2])
    while True:
        slot = &known.slots[place & (known.num_slots - 1)]
        if slot.count == 0 or not (
            (slot.key.words[0] ^ key.words[0])
            | (slot.key.words[1] ^ key.words[1])
            | (slot.key.words[2] ^ key.words[2])
        ):
            return slot
        place += 1


cdef inline bint settles(Range values, int goal) noexcept nogil:
    return values.least >= goal or values.most < goal


cdef inline bint covers(const Result* result, const Ranks* ranks) noexcept nogil:
    return not result.pinned & (
        (result.ranks.words[0] ^ ranks.words[0])
        | (result.ranks.words[1] ^ ranks.words[1])
        | (result.ranks.words[2] ^ ranks.words[2])
    )


cdef inline const Result* recall(
    const Transpositions* known, const Slot* slot, const Ranks* ranks, int goal
) noexcept nogil:
    """The newest result that settles the goal, or NULL."""
    cdef const Result* first = known.results + slot.findings.first
    cdef const Result* result = first + slot.count
    while result != first:
        result -= 1
        if covers(result, ranks) and settles(result.values, goal):
            return result
    return NULL


cdef inline bint is_nowhere_above(const Ranks* lower, const Ranks* higher) noexcept nogil:
    """Compare counts of four bits: a subtraction borrows only where one is greater."""
    cdef Mask borrows = 0
    cdef Mask low, high
    cdef int index
    for index in range(3):
        low, high = lower.words[index], higher.words[index]
        borrows |= (high - low) ^ high ^ low
    return not borrows & 0x11 * EACH_BYTE


cdef inline const Result* recall_by_heights(
    const Transpositions* known, const Slot* slot, const Ranks* heights, int goal
) noexcept nogil:
    """The same, in a game where lower cards never cost the hero."""
    cdef const Result* first = known.results + slot.findings.first
    cdef const Result* result = first + slot.count
    while result != first:
        result -= 1
        if result.values.least >= goal and is_nowhere_above(heights, &result.ranks):
            return result
        if result.values.most < goal and is_nowhere_above(&result.ranks, heights):
            return result
    return NULL


cdef inline bint grow_slots(Transpositions* known) noexcept nogil:
    cdef Transpositions old = known[0]
    cdef Slot* slots = NULL
    cdef uint32_t index
    if old.num_slots < MOST_SLOTS:
        slots = <Slot*>calloc(GROWTH * old.num_slots, sizeof(Slot))
    if slots == NULL:
        return False
    known.slots, known.num_slots = slots, GROWTH * old.num_slots
    for index in range(old.num_slots):
        if old.slots[index].count:
            slot_for(known, &old.slots[index].key)[0] = old.slots[index]
    free(old.slots)
    return True


cdef inline bint grow_results(Transpositions* known) noexcept nogil:
    cdef void* results = NULL
    if known.num_results < MOST_RESULTS:
        results = realloc(known.results, 2 * known.num_results * sizeof(Result))
    if results == NULL:
        return False
    known.results, known.num_results = <Result*>results, 2 * known.num_results
    return True


cdef inline void make_room(Transpositions* known) noexcept nogil:
    """For one more key and one more list. A store that can grow no more starts afresh."""
    if (
        (8 * known.slots_used >= 5 * known.num_slots and not grow_slots(known))
        or (known.results_used + LONGEST_LIST > known.num_results and not grow_results(known))
    ):
        memset(known.slots, 0, known.num_slots * sizeof(Slot))
        known.slots_used = known.results_used = 0


cdef inline Result* place_for(Transpositions* known, Slot* slot) noexcept nogil:
    """Lengthen a slot's list, or write over the oldest result of a full one."""
    cdef Result* first = known.results + slot.findings.first
    if slot.count == LONGEST_LIST:
        slot.oldest += 1
        return first + <uint8_t>(slot.oldest - 1)
    if slot.count & (slot.count - 1) == 0:
        memcpy(known.results + known.results_used, first, slot.count * sizeof(Result))
        slot.findings.first = known.results_used
        known.results_used += max(2 * slot.count, 1)
    slot.count += 1
    return &known.results[slot.findings.first + slot.count - 1]


cdef inline Slot* take_slot(Transpositions* known, const Key* key, int choice) noexcept nogil:
    """The caller must leave its count above 0."""
    cdef Slot* slot
    make_room(known)
    slot = slot_for(known, key)
    if slot.count == 0:
        slot.key, slot.choice = key[0], NO_CHOICE
        known.slots_used += 1
    if choice != NO_CHOICE:
        slot.choice = choice
    return slot


cdef inline Range overlap(Range first, Range second) noexcept nogil:
    return Range(max(first.least, second.least), min(first.most, second.most))


cdef inline void remember_values(
    Transpositions* known, const Key* key, Range values, int choice
) noexcept nogil:
    cdef Slot* slot = take_slot(known, key, choice)
    slot.findings.values = overlap(slot.findings.values, values) if slot.count else values
    slot.count = 1


cdef inline void remember(
    Transpositions* known, const Key* key, const Result* found, int choice
) noexcept nogil:
    cdef Slot* slot = take_slot(known, key, choice)
    cdef Result* result
    cdef int index
    for index in range(slot.count):
        result = &known.results[slot.findings.first + index]
        if result.pinned == found.pinned and covers(result, &found.ranks):
            result.values = overlap(result.values, found.values)
            return
    place_for(known, slot)[0] = found[0]
