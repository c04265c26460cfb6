# cython: language_level=3, cdivision=True
"""How the playouts' player of Hearts shoots the moon, and stops another seat from shooting it."""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit, bits_below, has_bit, highest_bit, lowest_bit
from cardcore.base.deck cimport HEARTS, SUIT_SIZE
from cardcore.games.hearts.position cimport MOON_OFF, PLAYERS, QUEEN_POINTS, HeartsPosition
from cardcore.games.hearts.rules cimport point_cards
from cardcore.parts.turn cimport NOBODY, PHASE_PASS
from cardcore.search.playing.choice cimport Choice, chosen, new_choice, weigh
from cardcore.search.playing.ducking cimport Suit, Table, count_ranks, or_else, suit_from

cdef enum:
    # A seat with all the points so far is a threat once it has so many hearts.
    ALARM = 4
    ALARM_WITH_QUEEN = 2
    NO_CARD = -1


cdef inline int points_taken(const HeartsPosition* position) noexcept nogil:
    return position.points[0] + position.points[1] + position.points[2] + position.points[3]


cdef inline bint can_shoot(const HeartsPosition* position, int seat) noexcept nogil:
    return position.options.moon != MOON_OFF and position.points[seat] == points_taken(position)


cdef inline int threat_of(const HeartsPosition* position) noexcept nogil:
    """The seat that looks like shooting the moon, or NOBODY."""
    cdef int taken = points_taken(position)
    cdef Mask alarming = bits_below(QUEEN_POINTS) & ~bits_below(ALARM)
    cdef int seat
    alarming |= ~bits_below(QUEEN_POINTS + ALARM_WITH_QUEEN)
    # A quick test first: if one seat has all the points, adding them is the same as merging bits.
    cdef int merged = position.points[0] | position.points[1] | position.points[2]
    if has_bit(alarming, taken) & (taken == merged | position.points[3]):
        for seat in range(PLAYERS):
            if can_shoot(position, seat):
                return seat
    return NOBODY


cdef inline bint has_no_losing_heart(Mask hand, const Table* table) noexcept nogil:
    cdef Mask hearts = hand & HEARTS
    return hearts == 0 or hearts & -hearts > table.theirs & HEARTS


cdef inline int lead_to_win(const Table* table, uint64_t noise) noexcept nogil:
    """Cash winners in long suits, which sets up the small cards. Hearts come last."""
    cdef Choice choice = new_choice(noise)
    cdef Suit suit
    cdef int index, start, rank, higher
    for index in range(4):
        start = index * SUIT_SIZE
        suit = suit_from(table, start)
        if suit.ours:
            rank = highest_bit(suit.ours)
            higher = count_ranks(suit.theirs >> rank)
            weigh(
                &choice,
                start + rank,
                8 * count_ranks(suit.ours) - 40 * suit.is_hearts - 100 * higher,
            )
    return chosen(&choice)


cdef inline int shed_a_loser(const Table* table, bint is_pass, uint64_t noise) noexcept nogil:
    """A low heart is the worst card to keep, but only a pass gets rid of one safely."""
    cdef Choice choice = new_choice(noise)
    cdef Suit suit
    cdef int index, start, rank, merit
    for index in range(4):
        start = index * SUIT_SIZE
        suit = suit_from(table, start)
        if suit.ours:
            rank = lowest_bit(suit.ours)
            merit = 20 * count_ranks(suit.theirs >> rank) - 20 * count_ranks(suit.ours)
            if bit(start + rank) & point_cards():
                merit += 60 if is_pass else -1000
            weigh(&choice, start + rank, merit)
    return chosen(&choice)


cdef inline int shoot(
    const HeartsPosition* position, const Table* table, uint64_t noise
) noexcept nogil:
    cdef Mask winners = table.legal & ~bits_below(position.tricks.winning_strength)
    if position.turn.phase == PHASE_PASS:
        return shed_a_loser(table, True, noise)
    if position.tricks.size == 0:
        return lead_to_win(table, noise)
    if not table.legal & position.tricks.suit_led:
        return shed_a_loser(table, False, noise)
    # A trick that is all but sure to stay clean is the time to lose a low card.
    if not winners or table.points == 0 and (table.followers == 0 or position.tricks.finished < 2):
        return lowest_bit(or_else(table.legal & ~table.queen, table.legal))
    return highest_bit(winners) if table.followers else lowest_bit(winners)


cdef inline int stop_moon(const HeartsPosition* position, Table* table, int threat) noexcept nogil:
    """Return a card that may part the points; or NO_CARD, and perhaps narrow the legal cards."""
    cdef Mask winners = table.legal & ~table.queen & ~bits_below(position.tricks.winning_strength)
    cdef bint has_played = (threat - position.tricks.leader) & (PLAYERS - 1) < position.tricks.size
    cdef bint is_beaten = has_played and position.tricks.winner != threat
    cdef Mask hearts = table.legal & HEARTS
    if position.tricks.size == 0:
        return NO_CARD
    if table.legal & position.tricks.suit_led:
        if winners and 0 < table.points < QUEEN_POINTS and not is_beaten:
            return highest_bit(winners)
    elif hearts and is_beaten:
        return highest_bit(hearts)
    elif hearts:
        # Keep the best heart, to take a trick with.
        table.legal = or_else(table.legal ^ bit(highest_bit(hearts)), table.legal)
    return NO_CARD
