# cython: language_level=3
"""What a set-up tells of 4A4.

All seats know a set-up, so it cannot name the seat that is asked to fork or hook. It says only that
the moment for that has come, and its leader is the seat after the last to play.
"""

from libc.stdint cimport uint8_t

from cardcore.base.bits cimport Mask, bit
from cardcore.base.deck cimport Setup
from cardcore.games.four_a_four.holding cimport FIRST_SINGLE, holding_of, moves_that_beat
from cardcore.games.four_a_four.position cimport NOTHING, PLAYERS, FourAFourPosition
from cardcore.games.four_a_four.rules cimport lead_anew, other_holder
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.turn cimport NOBODY, PHASE_FORK, PHASE_HOOK, PHASE_PLAY

# The places in `Setup.details`.
cdef enum:
    TO_BEAT
    LAST_PLAYER
    HAS_PLAYED
    PHASE


cdef inline Mask seats_that_played(const Setup* setup) noexcept nogil:
    return setup.details[<int>HAS_PLAYED]


cdef inline Mask rank_to_fork(const Setup* setup) noexcept nogil:
    """The rank of a single that may yet be forked or hooked, or none."""
    if not setup.is_given or setup.details[<int>PHASE] == PHASE_PLAY:
        return 0
    return bit(setup.details[<int>TO_BEAT] - FIRST_SINGLE)


cdef inline void set_up(FourAFourPosition* position, const Setup* setup) noexcept nogil:
    cdef int phase = setup.details[<int>PHASE]
    cdef int asked = NOBODY
    lead_anew(position, setup.leader)
    position.has_played = seats_that_played(setup)
    position.to_beat = <uint8_t>setup.details[<int>TO_BEAT]
    if position.to_beat == NOTHING:
        return
    position.answers = moves_that_beat(position.to_beat)
    position.last_player = setup.details[<int>LAST_PLAYER]
    position.passes = (setup.leader - position.last_player - 1) & (PLAYERS - 1)
    if phase != PHASE_PLAY:
        asked = other_holder(position, 2 if phase == PHASE_FORK else 1)
    if asked != NOBODY:
        position.turn.phase = phase
        position.turn.player = asked
    elif phase == PHASE_HOOK:
        lead_anew(position, position.last_player)


cdef inline void record_setup(PublicFacts* facts, const Setup* setup) noexcept nogil:
    facts.gone = holding_of(setup.gone)
    facts.marked_seat = NOBODY
