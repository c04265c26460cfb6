# cython: language_level=3, cdivision=True
"""What the solver has found. It starts small and grows with the search, up to a fixed size.

A key leads to a list of results, each of which covers all positions with the same owners of the
cards that it pins. Nothing is hashed away, so a hit is never another position's. One store serves
one solve: keys leave out the options, the seat solved for, and all else that the root fixes.
"""

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc, realloc
from libc.string cimport memcpy, memset

from cardcore.base.bits cimport Mask
from cardcore.base.rng cimport GOLDEN_GAMMA, scramble
from cardcore.parts.bounds cimport Key

cdef enum:
    FIRST_SIZE = 1 << 7
    GROWTH = 4
    MOST_SLOTS = 1 << 21  # 64 MiB
    MOST_RESULTS = 1 << 21  # 80 MiB
    LONGEST_LIST = 1 << 8
    NO_CHOICE = 255

# Bit i of each word is one binary digit of the seat that holds the i-th lowest card in play.
cdef struct Owners:
    Mask digits[3]

cdef struct Result:
    Owners owners
    Mask pinned  # in the same numbering
    int16_t least  # bounds on the value, less what is banked
    int16_t most

cdef struct Slot:
    Key key
    uint32_t first  # of its results. There is room for the next power of two
    uint16_t count  # 0 in an empty slot
    uint8_t choice  # the place among the legal moves of the last one that settled a goal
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
    known.slots = <Slot*>calloc(FIRST_SIZE, sizeof(Slot))
    known.results = <Result*>malloc(LONGEST_LIST * sizeof(Result))
    known.num_slots, known.num_results = FIRST_SIZE, LONGEST_LIST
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


cdef inline bint covers(const Result* result, const Owners* owners) noexcept nogil:
    return not result.pinned & (
        (result.owners.digits[0] ^ owners.digits[0])
        | (result.owners.digits[1] ^ owners.digits[1])
        | (result.owners.digits[2] ^ owners.digits[2])
    )


cdef inline const Result* recall(
    const Transpositions* known, const Slot* slot, const Owners* owners, int goal
) noexcept nogil:
    """The newest result that settles the goal, or NULL."""
    cdef const Result* first = known.results + slot.first
    cdef const Result* result = first + slot.count
    while result != first:
        result -= 1
        if covers(result, owners) and (result.least >= goal or result.most < goal):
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
    if slot.count == LONGEST_LIST:
        slot.oldest += 1
        return &known.results[slot.first + <uint8_t>(slot.oldest - 1)]
    if slot.count & (slot.count - 1) == 0:
        memcpy(
            known.results + known.results_used, known.results + slot.first,
            slot.count * sizeof(Result),
        )
        slot.first = known.results_used
        known.results_used += max(2 * slot.count, 1)
    slot.count += 1
    return &known.results[slot.first + slot.count - 1]


cdef inline void remember(
    Transpositions* known, const Key* key, const Result* found, int choice
) noexcept nogil:
    cdef Slot* slot
    cdef Result* result
    cdef int index
    make_room(known)
    slot = slot_for(known, key)
    if slot.count == 0:
        slot.key, slot.choice = key[0], NO_CHOICE
        known.slots_used += 1
    if choice != NO_CHOICE:
        slot.choice = choice
    for index in range(slot.count):
        result = &known.results[slot.first + index]
        if result.pinned == found.pinned and covers(result, &found.owners):
            result.least = max(result.least, found.least)
            result.most = min(result.most, found.most)
            return
    place_for(known, slot)[0] = found[0]
