# cython: language_level=3, cdivision=True
"""The playouts' player of Hearts. Its weights were tuned by self-play."""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit
from cardcore.base.deck cimport CLUBS, HEARTS, SUIT_SIZE
from cardcore.games.hearts.position cimport PLAYERS, QUEEN_OF_SPADES, HeartsPosition
from cardcore.games.hearts.rules cimport points_in
from cardcore.parts.trick cimport cards_in_play
from cardcore.parts.turn cimport NOBODY
from cardcore.search.playing.ducking cimport Leading, Risk, Shedding, Table, duck
from cardcore.search.playing.moon cimport (
    NO_CARD,
    can_shoot,
    has_no_losing_heart,
    shoot,
    stop_moon,
    threat_of,
)


cdef inline Leading leading() noexcept nogil:
    return Leading(
        per_card_below=24,
        per_card_out=16,
        per_card_held=-29,
        sure_to_win=-172,
        sure_to_lose=136,
        hearts=14,
        hunts_queen=294,
        fears_queen=-122,
        holds_queen=-338,
        risks_queen=-258,
    )


cdef inline Risk risk() noexcept nogil:
    return Risk(
        base=-38,
        per_point=150,
        not_last=88,
        per_follower=-17,
        per_card_out=-45,
        queen_out=234,
        hearts=389,
        on_lead=114,
    )


cdef inline Shedding discarding() noexcept nogil:
    return Shedding(
        per_card_below=25,
        per_card_above=-16,
        per_card_below_lowest=19,
        per_card_held=-56,
        harmless=-191,
        hearts=56,
        queen=344,
        over_queen=178,
        under_queen=-216,
    )


cdef inline Shedding passing() noexcept nogil:
    return Shedding(
        per_card_below=38,
        per_card_above=-4,
        per_card_below_lowest=14,
        per_card_held=-22,
        harmless=-35,
        hearts=90,
        queen=92,
        over_queen=32,
        under_queen=-319,
    )


cdef inline int choose(
    const HeartsPosition* position, Mask legal, int shooter, uint64_t noise
) noexcept nogil:
    cdef int mover = position.turn.player
    cdef int threat = threat_of(position)
    cdef int card
    cdef Mask known = position.tricks.on_table | position.tricks.hands[mover]
    cdef Table table = Table(
        legal=legal,
        theirs=cards_in_play(&position.tricks, PLAYERS) & ~known,
        hearts=HEARTS,
        queen=bit(QUEEN_OF_SPADES),
        lowest_suit=CLUBS,
        suit_size=SUIT_SIZE,
        points=points_in(position.tricks.on_table),
        followers=PLAYERS - 1 - position.tricks.size,
    )
    if shooter != NOBODY and can_shoot(position, shooter):
        if mover == shooter:
            return shoot(position, &table, noise)
        # The others see through the plan at once, or it would look better than it is.
        threat = shooter
    if threat == mover:
        if has_no_losing_heart(position.tricks.hands[mover], &table):
            return shoot(position, &table, noise)
    elif threat != NOBODY:
        card = stop_moon(position, &table, threat)
        if card != NO_CARD:
            return card
    return duck(
        &position.turn, &position.tricks, &table, leading(), risk(), discarding(), passing(), noise
    )
