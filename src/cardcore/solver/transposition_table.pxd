# cython: language_level=3, cdivision=True
"""The transposition table: bounds on values, and best moves. It grows up to a fixed size.

In a trick game a key leads to a list of entries, each of which covers many positions: see
partition_search.pxd and relaxation.pxd. Keys are kept whole, so a hit is never wrong. A table
serves one root: keys leave out the options, the hero, and all else that the root fixes.
"""

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc, realloc
from libc.string cimport memcpy, memset

from cardcore.base.bits cimport EACH_BYTE, Mask
from cardcore.base.rng cimport GOLDEN_GAMMA, scramble
from cardcore.parts.bounds cimport Key

cdef enum:
    FIRST_BUCKETS = 1 << 7
    FIRST_ENTRIES = 1 << 9  # room is always kept for a longest list
    GROWTH = 4
    MOST_BUCKETS = 1 << 21  # 64 MiB
    MOST_ENTRIES = 1 << 21  # 80 MiB
    LONGEST_LIST = 1 << 8
    NO_BEST_MOVE = 255

# How the cards lie, which a key leaves out: `find_owners` or `find_heights` fills it in.
cdef struct CardLayout:
    Mask words[3]

# Bounds on a value, less what is banked.
cdef struct Range:
    int16_t least
    int16_t most

cdef struct Entry:
    CardLayout layout
    Mask win_ranks  # numbered as the owners are
    Range values

cdef union EntryContents:
    uint32_t first  # of a list of entries. There is room for the next power of two
    Range values  # where the key tells the whole position, and so needs no list

cdef struct Bucket:
    Key key
    EntryContents contents
    uint16_t count  # 0 in an empty bucket
    uint8_t best_move  # names the last move that settled a goal
    uint8_t oldest  # in a full list

cdef struct HashTable:
    Bucket* buckets
    Entry* entries
    uint32_t num_buckets
    uint32_t buckets_used
    uint32_t num_entries
    uint32_t entries_used


cdef inline bint open_table(HashTable* table) noexcept nogil:
    """Say whether there was memory for it. Close it in any case."""
    table.buckets = <Bucket*>calloc(FIRST_BUCKETS, sizeof(Bucket))
    table.entries = <Entry*>malloc(FIRST_ENTRIES * sizeof(Entry))
    table.num_buckets, table.num_entries = FIRST_BUCKETS, FIRST_ENTRIES
    table.buckets_used = table.entries_used = 0
    return table.buckets != NULL and table.entries != NULL


cdef inline void close_table(HashTable* table) noexcept nogil:
    free(table.buckets)
    free(table.entries)


cdef inline Bucket* bucket_for(const HashTable* table, const Key* key) noexcept nogil:
    """The key's bucket, or else the empty one where it would go."""
    cdef uint64_t place = (key.words[0] * GOLDEN_GAMMA + key.words[1]) * GOLDEN_GAMMA
    cdef Bucket* bucket
    place = scramble((place ^ place >> 32) + key.words[2])
    while True:
        bucket = &table.buckets[place & (table.num_buckets - 1)]
        if bucket.count == 0 or not (
            (bucket.key.words[0] ^ key.words[0])
            | (bucket.key.words[1] ^ key.words[1])
            | (bucket.key.words[2] ^ key.words[2])
        ):
            return bucket
        place += 1


cdef inline bint settles(Range values, int goal) noexcept nogil:
    return values.least >= goal or values.most < goal


cdef inline bint covers(const Entry* entry, const CardLayout* layout) noexcept nogil:
    return not entry.win_ranks & (
        (entry.layout.words[0] ^ layout.words[0])
        | (entry.layout.words[1] ^ layout.words[1])
        | (entry.layout.words[2] ^ layout.words[2])
    )


cdef inline const Entry* probe(
    const HashTable* table, const Bucket* bucket, const CardLayout* layout, int goal
) noexcept nogil:
    """The newest entry that settles the goal, or NULL."""
    cdef const Entry* first = table.entries + bucket.contents.first
    cdef const Entry* entry = first + bucket.count
    while entry != first:
        entry -= 1
        if covers(entry, layout) and settles(entry.values, goal):
            return entry
    return NULL


cdef inline bint is_nowhere_above(const CardLayout* lower, const CardLayout* higher) noexcept nogil:
    """Compare counts of four bits: a subtraction borrows only where one is greater."""
    cdef Mask borrows = 0
    cdef Mask low, high
    cdef int index
    for index in range(3):
        low, high = lower.words[index], higher.words[index]
        borrows |= (high - low) ^ high ^ low
    return not borrows & 0x11 * EACH_BYTE


cdef inline const Entry* probe_by_heights(
    const HashTable* table, const Bucket* bucket, const CardLayout* heights, int goal
) noexcept nogil:
    """The same, in a game where lower cards never cost the hero."""
    cdef const Entry* first = table.entries + bucket.contents.first
    cdef const Entry* entry = first + bucket.count
    while entry != first:
        entry -= 1
        if entry.values.least >= goal and is_nowhere_above(heights, &entry.layout):
            return entry
        if entry.values.most < goal and is_nowhere_above(&entry.layout, heights):
            return entry
    return NULL


cdef inline bint grow_buckets(HashTable* table) noexcept nogil:
    cdef HashTable old = table[0]
    cdef Bucket* buckets = NULL
    cdef uint32_t index
    if old.num_buckets < MOST_BUCKETS:
        buckets = <Bucket*>calloc(GROWTH * old.num_buckets, sizeof(Bucket))
    if buckets == NULL:
        return False
    table.buckets, table.num_buckets = buckets, GROWTH * old.num_buckets
    for index in range(old.num_buckets):
        if old.buckets[index].count:
            bucket_for(table, &old.buckets[index].key)[0] = old.buckets[index]
    free(old.buckets)
    return True


cdef inline bint grow_entries(HashTable* table) noexcept nogil:
    cdef void* entries = NULL
    if table.num_entries < MOST_ENTRIES:
        entries = realloc(table.entries, 2 * table.num_entries * sizeof(Entry))
    if entries == NULL:
        return False
    table.entries, table.num_entries = <Entry*>entries, 2 * table.num_entries
    return True


cdef inline void make_room(HashTable* table) noexcept nogil:
    """For one more key and one more list. A table that can grow no more starts afresh."""
    if (
        (8 * table.buckets_used >= 5 * table.num_buckets and not grow_buckets(table))
        or (table.entries_used + LONGEST_LIST > table.num_entries and not grow_entries(table))
    ):
        memset(table.buckets, 0, table.num_buckets * sizeof(Bucket))
        table.buckets_used = table.entries_used = 0


cdef inline Entry* place_for(HashTable* table, Bucket* bucket) noexcept nogil:
    """Lengthen a bucket's list, or write over the oldest entry of a full one."""
    cdef Entry* first = table.entries + bucket.contents.first
    if bucket.count == LONGEST_LIST:
        bucket.oldest += 1
        return first + <uint8_t>(bucket.oldest - 1)
    if bucket.count & (bucket.count - 1) == 0:
        memcpy(table.entries + table.entries_used, first, bucket.count * sizeof(Entry))
        bucket.contents.first = table.entries_used
        table.entries_used += max(2 * bucket.count, 1)
    bucket.count += 1
    return &table.entries[bucket.contents.first + bucket.count - 1]


cdef inline Bucket* take_bucket(HashTable* table, const Key* key, int best_move) noexcept nogil:
    """The caller must leave its count above 0."""
    cdef Bucket* bucket
    make_room(table)
    bucket = bucket_for(table, key)
    if bucket.count == 0:
        bucket.key, bucket.best_move = key[0], NO_BEST_MOVE
        table.buckets_used += 1
    if best_move != NO_BEST_MOVE:
        bucket.best_move = best_move
    return bucket


cdef inline Range overlap(Range first, Range second) noexcept nogil:
    return Range(max(first.least, second.least), min(first.most, second.most))


cdef inline void store_values(
    HashTable* table, const Key* key, Range values, int best_move
) noexcept nogil:
    cdef Bucket* bucket = take_bucket(table, key, best_move)
    bucket.contents.values = overlap(bucket.contents.values, values) if bucket.count else values
    bucket.count = 1


cdef inline void store(
    HashTable* table, const Key* key, const Entry* found, int best_move
) noexcept nogil:
    cdef Bucket* bucket = take_bucket(table, key, best_move)
    cdef Entry* entry
    cdef int index
    for index in range(bucket.count):
        entry = &table.entries[bucket.contents.first + index]
        if entry.win_ranks == found.win_ranks and covers(entry, &found.layout):
            entry.values = overlap(entry.values, found.values)
            return
    place_for(table, bucket)[0] = found[0]
