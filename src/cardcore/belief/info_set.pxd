# cython: language_level=3, cdivision=True
"""What one seat knows of a deal."""

from libc.stdint cimport int32_t, int8_t, uint32_t, uint64_t, uint8_t

from cardcore.base.bits cimport Mask
from cardcore.base.deck cimport MAX_SEATS, Setup, is_given
from cardcore.base.moveset cimport MAX_LENGTH
from cardcore.base.rng cimport hash_in
from cardcore.parts.passing cimport MAX_PICKS_PER_SEAT
from cardcore.parts.turn cimport pack

# All that a seat knows before the deal is over. Unused bytes are 0, so memcmp compares two.
cdef struct InfoSet:
    uint64_t number
    Mask dealt
    Mask received
    int32_t totals[MAX_SEATS]
    uint8_t dealt_sizes[MAX_SEATS]
    uint8_t seat
    int8_t leader  # who makes the first open move; NOBODY until the passes arrive
    uint8_t picks_made  # by all seats
    uint8_t num_passed
    uint8_t passed[MAX_PICKS_PER_SEAT]
    uint8_t length
    uint8_t moves[MAX_LENGTH]  # the open moves and the seat's own refusals
    uint8_t movers[MAX_LENGTH]
    Setup setup  # if it is given, `leader` is its leader, and `dealt` leaves out its trick


cdef inline uint64_t hash_bytes(uint64_t digest, const uint8_t* data, size_t size) noexcept nogil:
    cdef uint64_t word = 0
    cdef size_t index
    for index in range(size):
        word = pack(word, data[index])
        if index % 8 == 7:
            digest = hash_in(digest, word)
    return hash_in(hash_in(digest, word), size)


cdef inline uint64_t hash_setup(uint64_t digest, const Setup* setup, int players) noexcept nogil:
    digest = hash_bytes(hash_in(digest, setup.gone), setup.trick, setup.trick_size)
    digest = hash_bytes(hash_bytes(digest, setup.won, players), setup.points, players)
    return hash_bytes(digest, <const uint8_t*>setup.details, sizeof(setup.details))


cdef inline uint64_t hash_info_set(
    uint64_t digest, const InfoSet* info, int players
) noexcept nogil:
    """Field by field: seeded bots play by this hash, so no layout may bear on it."""
    cdef int seat
    digest = hash_in(hash_in(hash_in(digest, info.number), info.dealt), info.received)
    digest = hash_in(digest, pack(pack(info.seat, info.leader), info.picks_made))
    for seat in range(players):
        digest = hash_in(digest, pack(<uint32_t>info.totals[seat], info.dealt_sizes[seat]))
    if is_given(&info.setup):
        digest = hash_setup(digest, &info.setup, players)
    digest = hash_bytes(digest, info.passed, info.num_passed)
    digest = hash_bytes(digest, info.moves, info.length)
    return hash_bytes(digest, info.movers, info.length)
