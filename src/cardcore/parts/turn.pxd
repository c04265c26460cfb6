# cython: language_level=3, cdivision=True
"""What every game's position starts with, and the words that all rules share."""

from libc.stdint cimport int8_t, uint64_t, uint8_t

from cardcore.base.bits cimport Mask

# In the order of cardcore.Phase.
cdef enum Phase:
    PHASE_PASS
    PHASE_DOUBLE
    PHASE_PLAY
    PHASE_FORK
    PHASE_HOOK
    PHASE_OVER

# Why a move is illegal, in the order of cardcore._wording.refusals.Refusal.
cdef enum Refusal:
    ALLOWED
    DEAL_IS_OVER
    NOT_HELD
    MUST_FOLLOW_SUIT
    MUST_OPEN_WITH_LOWEST_CLUB
    MUST_OPEN_WITH_CLUB
    NO_POINTS_ON_FIRST_TRICK
    HEARTS_NOT_BROKEN
    NO_HEART_ON_FIRST_LEAD
    MUST_SPEAK
    MUST_PLAY_CARD
    ALREADY_DOUBLED
    NOTHING_TO_REDOUBLE
    MUST_ANSWER
    NOT_ASKED
    LEADER_MAY_NOT_PASS
    DOES_NOT_BEAT

# What only some games have to tell of a position. `PublicState` has a member for each.
cdef enum Detail:
    DETAIL_HEARTS_BROKEN
    DETAIL_TRICK_VALUE
    DETAIL_TO_BEAT
    DETAIL_LAST_PLAYER

cdef enum:
    NOBODY = -1
    NO_MOVE = -1
    NO_SUCH_DETAIL = -2
    # Every released tensor has a field of this width for the phase.
    TENSOR_PHASES = 6
    MAX_OPTIONS = 16

cdef struct Turn:
    uint8_t kind
    uint8_t players
    uint8_t phase
    int8_t player  # NOBODY once the deal is over

# The fixed facts of a game under its options.
cdef struct Shape:
    int players
    int num_cards  # the ids are below this, whatever the deck
    Mask deck  # the cards that are played with
    int hand_size  # the least that a seat is dealt
    int long_hands  # how many seats get one card more
    int num_moves
    int score_sign  # 1 where points are good, else -1
    int sides  # seat s plays for side s % sides
    int picks  # the cards that a seat passes, in a deal with a pass


cdef inline int left_of(int seat, int players) noexcept nogil:
    # Where four is a constant, only this is compiled.
    if players == 4:
        return (seat + 1) & 3
    return 0 if seat + 1 == players else seat + 1


cdef inline void end_deal(Turn* turn) noexcept nogil:
    turn.phase = PHASE_OVER
    turn.player = NOBODY


cdef inline bint asks_another(const Turn* turn, int seat) noexcept nogil:
    """Whether some other seat is being asked to fork or hook."""
    return (turn.phase == PHASE_FORK or turn.phase == PHASE_HOOK) and turn.player != seat


cdef inline uint64_t pack(uint64_t packed, int byte) noexcept nogil:
    """Append a small number to a word, so that eight of them are hashed at once."""
    return (packed << 8) | <uint8_t>byte


cdef inline uint64_t pack_turn(const Turn* turn) noexcept nogil:
    return pack(pack(pack(turn.kind, turn.players), turn.phase), turn.player)
