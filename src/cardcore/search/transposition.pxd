# cython: language_level=3, cdivision=True
"""The transposition table. It starts small and grows with the search, up to a fixed size.

An entry holds its whole key, so a hit is never another position's. One table serves one solve:
keys leave out the options, the seat solved for, and all else that the root fixes.
"""

from libc.stdint cimport INT16_MAX, INT16_MIN, int16_t, uint64_t, uint8_t
from libc.stdlib cimport calloc, free

from cardcore.base.rng cimport GOLDEN_GAMMA, scramble
from cardcore.parts.bounds cimport Key

cdef enum:
    WAYS = 2
    FIRST_BUCKETS = 1 << 7
    GROWTH = 4
    # 128 MiB, and a quarter more while the table before it is moved in.
    MOST_BUCKETS = 1 << 21
    NO_CHOICE = 255

cdef struct Entry:
    Key key
    int16_t least  # bounds on the value, less what is banked
    int16_t most
    uint8_t choice  # the place of the best move among the distinct moves, or NO_CHOICE
    uint8_t effort  # the bit length of the nodes that it took; 0 in an empty entry

cdef struct Transpositions:
    Entry* entries
    uint64_t buckets
    uint64_t most_buckets
    uint64_t stored  # new keys since the start


cdef inline bint open_transpositions(Transpositions* known) noexcept nogil:
    """Say whether there was memory for it."""
    known[0] = Transpositions(
        <Entry*>calloc(FIRST_BUCKETS * WAYS, sizeof(Entry)), FIRST_BUCKETS, MOST_BUCKETS, 0
    )
    return known.entries != NULL


cdef inline void close_transpositions(Transpositions* known) noexcept nogil:
    free(known.entries)


cdef inline Entry* bucket_of(const Transpositions* known, const Key* key) noexcept nogil:
    cdef uint64_t mixed = (key.words[0] * GOLDEN_GAMMA + key.words[1]) * GOLDEN_GAMMA
    mixed = scramble((mixed ^ mixed >> 32) + key.words[2])
    return known.entries + WAYS * (mixed & (known.buckets - 1))


cdef inline bint holds(const Entry* entry, const Key* key) noexcept nogil:
    return entry.effort != 0 and not (
        (entry.key.words[0] ^ key.words[0])
        | (entry.key.words[1] ^ key.words[1])
        | (entry.key.words[2] ^ key.words[2])
    )


cdef inline Entry recall(const Transpositions* known, const Key* key) noexcept nogil:
    """A copy of the key's entry, or one that knows nothing."""
    cdef Entry* bucket = bucket_of(known, key)
    cdef Entry blank
    cdef int way
    for way in range(WAYS):
        if holds(&bucket[way], key):
            return bucket[way]
    blank.key = key[0]
    blank.least, blank.most = INT16_MIN, INT16_MAX
    blank.choice, blank.effort = NO_CHOICE, 0
    return blank


cdef inline bint place(Transpositions* known, const Entry* entry) noexcept nogil:
    """Write over the same key, or else the cheaper entry. Say whether the key is new."""
    cdef Entry* bucket = bucket_of(known, &entry.key)
    cdef int way
    for way in range(WAYS):
        if holds(&bucket[way], &entry.key):
            bucket[way] = entry[0]
            return False
    bucket[<int>(bucket[1].effort < bucket[0].effort)] = entry[0]
    return True


cdef inline void grow(Transpositions* known) noexcept nogil:
    """Move to a larger table. If memory is short, the search goes on with this one."""
    cdef Transpositions old = known[0]
    cdef uint64_t buckets = min(GROWTH * old.buckets, old.most_buckets)
    cdef Entry* entries = <Entry*>calloc(buckets * WAYS, sizeof(Entry))
    cdef uint64_t index
    if entries == NULL:
        known.most_buckets = known.buckets
        return
    known.entries = entries
    known.buckets = buckets
    for index in range(old.buckets * WAYS):
        if old.entries[index].effort:
            place(known, &old.entries[index])
    close_transpositions(&old)


cdef inline void remember(Transpositions* known, const Entry* entry) noexcept nogil:
    known.stored += place(known, entry)
    if known.stored > known.buckets and known.buckets < known.most_buckets:
        grow(known)
