# cython: language_level=3, cdivision=True
"""How a game describes a position to a network: as rows of one table.

A *trait* is a small number with a known span, and crossing traits makes one for each combination.
Noting a trait takes the next `span` rows of the table, and picks one of them. So a game must pass
the same spans in the same order on every call, and any change to them is a new version.
"""

from libc.stdint cimport int16_t, uint16_t, uint8_t

from cardcore.base.bits cimport Mask, count_bits
from cardcore.base.moveset cimport MAX_MOVES, MoveSet
from cardcore.base.units cimport WIDTH, WIDTH_IN_SHORTS, Shorts, each_word, positive_shorts

cdef extern from "cardcore/parts/features/lookups.h" nogil:
    size_t capped "cardcore_capped"(size_t count, size_t cap) noexcept  # for both up to 64

cdef enum:
    MAX_NOTED = 16 * MAX_MOVES + 128

cdef struct FeatureSet:
    int version
    int return_unit  # in points: about the spread of a seat's returns
    int pace  # about a seat's mean score in a deal, or 0 if its features ignore the totals

# The legal moves, cut into runs that the mover has no reason to tell apart. A run lies within
# one word of the set.
cdef struct Groups:
    MoveSet legal
    int count
    uint8_t lowest[MAX_MOVES]
    uint8_t sizes[MAX_MOVES]

# What a network scores: groups of moves for a policy, and seats for a critic.
cdef struct Description:
    int count  # of candidates
    int table_size
    # The rows up to ends[0] are shared. Candidate i has those from ends[i] to ends[i + 1].
    uint16_t ends[MAX_MOVES + 1]
    uint16_t rows[MAX_NOTED]

cdef struct Trait:
    size_t value
    size_t span

# Training needs the rows listed. Play adds them up at once, while the next trait is worked out.
cdef struct Notes:
    bint adds_up  # a constant, so that only one of the two ways is compiled
    size_t block  # the first row that no trait has taken
    size_t own_block  # where the candidates' traits start
    Description* description
    unsigned length
    const int16_t* table
    Shorts* first_layers  # where the next candidate's sums go, after their ReLU
    Shorts shared[WIDTH_IN_SHORTS]
    Shorts sums[WIDTH_IN_SHORTS]


cdef inline Trait trait(unsigned value, unsigned span) noexcept nogil:
    """The last value stands for all higher ones too, so no row can lie outside the table."""
    return Trait(min(value, span - 1), span)


cdef inline Trait how_many(Mask members, size_t span) noexcept nogil:
    return Trait(capped(<unsigned>count_bits(members), span - 1), span)


cdef inline Trait whether(bint condition) noexcept nogil:
    return Trait(condition != 0, 2)


cdef inline Trait cross(Trait a, Trait b) noexcept nogil:
    return Trait(a.value * b.span + b.value, a.span * b.span)


cdef inline Trait cross3(Trait a, Trait b, Trait c) noexcept nogil:
    return cross(cross(a, b), c)


cdef inline Trait cross4(Trait a, Trait b, Trait c, Trait d) noexcept nogil:
    return cross(cross3(a, b, c), d)


cdef inline Trait cross5(Trait a, Trait b, Trait c, Trait d, Trait e) noexcept nogil:
    return cross(cross4(a, b, c, d), e)


cdef inline void start_listing(Notes* notes, Description* description) noexcept nogil:
    notes.adds_up = False
    notes.block = notes.length = description.count = 0
    notes.description = description


cdef inline void start_adding(
    Notes* notes, const int16_t* table, int16_t* first_layers
) noexcept nogil:
    cdef int part
    notes.adds_up = True
    notes.block = 0
    notes.table = table
    notes.first_layers = <Shorts*>first_layers
    for part in range(WIDTH_IN_SHORTS):
        notes.sums[part] = <Shorts>each_word(0)


cdef inline void note_one_of_many(Notes* notes, Trait fact) noexcept nogil:
    """For traits that share their rows, as the cards of a hand do. `skip` follows the last."""
    cdef const Shorts* row
    cdef int part
    if notes.adds_up:
        row = <const Shorts*>(notes.table + notes.block * WIDTH + fact.value * WIDTH)
        for part in range(WIDTH_IN_SHORTS):
            notes.sums[part] += row[part]
    else:
        notes.description.rows[notes.length] = notes.block + fact.value
        notes.length += 1


cdef inline void skip(Notes* notes, unsigned span) noexcept nogil:
    notes.block += span


cdef inline void note(Notes* notes, Trait fact) noexcept nogil:
    note_one_of_many(notes, fact)
    skip(notes, fact.span)


cdef inline void note_if(Notes* notes, bint matters, Trait fact) noexcept nogil:
    if matters:
        note_one_of_many(notes, fact)
    skip(notes, fact.span)


cdef inline void end_shared(Notes* notes) noexcept nogil:
    cdef int part
    notes.own_block = notes.block
    if notes.adds_up:
        for part in range(WIDTH_IN_SHORTS):
            notes.shared[part] = notes.sums[part]
    else:
        notes.description.ends[0] = notes.length


cdef inline void end_candidate(Notes* notes) noexcept nogil:
    cdef int part
    if notes.adds_up:
        for part in range(WIDTH_IN_SHORTS):
            notes.first_layers[part] = positive_shorts(notes.sums[part])
            notes.sums[part] = notes.shared[part]
        notes.first_layers += <int>WIDTH_IN_SHORTS
    else:
        notes.description.count += 1
        notes.description.ends[notes.description.count] = notes.length
        notes.description.table_size = notes.block
    notes.block = notes.own_block
