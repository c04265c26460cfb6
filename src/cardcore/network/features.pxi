"""Each game's features behind function pointers."""

from libc.stdint cimport int16_t

cimport cardcore.games.features as features
from cardcore.games.facts cimport play_with_facts
from cardcore.games.position cimport Position
from cardcore.games.rules cimport is_over
from cardcore.network.features_vtable cimport Features
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.features.match cimport ScoreSheet
from cardcore.parts.features.rows cimport Description, Groups, Notes, start_adding, start_listing

ctypedef Features KernelVTable


cdef void describe_moves(
    const Position* position, const PublicFacts* facts, ScoreSheet sheet, const Groups* groups,
    Description* description,
) noexcept nogil:
    cdef Notes notes
    start_listing(&notes, description)
    features.describe_moves(position, facts, sheet, groups, &notes)


cdef void add_up_moves(
    const Position* position, const PublicFacts* facts, ScoreSheet sheet, const Groups* groups,
    const int16_t* table, int16_t* first_layers,
) noexcept nogil:
    cdef Notes notes
    start_adding(&notes, table, first_layers)
    features.describe_moves(position, facts, sheet, groups, &notes)


cdef void describe_seats(const Position* position, Description* description) noexcept nogil:
    cdef Notes notes
    start_listing(&notes, description)
    features.describe_seats(position, &notes)


cdef void add_up_seats(
    const Position* position, const int16_t* table, int16_t* first_layers
) noexcept nogil:
    cdef Notes notes
    start_adding(&notes, table, first_layers)
    features.describe_seats(position, &notes)


cdef bint play_and_group(
    Position* position, PublicFacts* facts, int move, Groups* groups
) noexcept nogil:
    play_with_facts(position, facts, move)
    if is_over(position):
        return False
    features.group_moves(position, facts, groups)
    return True
