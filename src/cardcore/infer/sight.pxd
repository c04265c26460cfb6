# cython: language_level=3, cdivision=True
"""What one seat knows of a deal, and how that is cut out of the whole deal."""

from libc.stdint cimport int8_t, int32_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from cardcore.cpython._public_state cimport Course
from cardcore.bits cimport Mask, count_bits, pop_lowest_bit
from cardcore.deck cimport MAX_SEATS, Deal
from cardcore.rng cimport hash_in
from cardcore.rules cimport four_a_four, generic
from cardcore.rules.four_a_four cimport FourAFourPosition
from cardcore.rules.generic cimport MAX_LENGTH, AnyPosition, Position
from cardcore.rules.holding cimport PASS
from cardcore.rules.passing cimport MAX_PICKS, Passing, picked_by
from cardcore.rules.trick cimport Tricks
from cardcore.rules.turn cimport (
    KIND_HEARTS,
    KIND_JINX,
    NOBODY,
    PHASE_FORK,
    PHASE_HOOK,
    PHASE_PASS,
    pack,
)

cdef enum:
    MAX_OWN_PICKS = 3

# All that a seat knows before the deal is over. Unused bytes are 0, so memcmp compares two.
cdef struct Sight:
    uint64_t number
    Mask dealt
    Mask received
    int32_t totals[MAX_SEATS]
    uint8_t dealt_sizes[MAX_SEATS]
    uint8_t seat
    int8_t leader  # who makes the first open move; NOBODY until the passes arrive
    uint8_t picks_made  # by all seats
    uint8_t num_passed
    uint8_t passed[MAX_OWN_PICKS]
    uint8_t length
    uint8_t moves[MAX_LENGTH]  # the open moves and the seat's own refusals
    uint8_t movers[MAX_LENGTH]


cdef inline Passing* passing_in(const AnyPosition* position) noexcept nogil:
    """NULL in a game that never passes cards."""
    if position.turn.kind == KIND_HEARTS:
        return <Passing*>&position.hearts.passing
    return <Passing*>&position.jinx.passing if position.turn.kind == KIND_JINX else NULL


cdef inline int giver_to(const Passing* passing, int seat, int players) noexcept nogil:
    return (seat + players - passing.offset) % players


cdef inline bint asks_another(const FourAFourPosition* position, int seat) noexcept nogil:
    """Whether some other seat is being asked to fork or hook."""
    cdef bint is_asking = position.turn.phase == PHASE_FORK or position.turn.phase == PHASE_HOOK
    return is_asking and position.turn.player != seat


cdef inline void start_known_deal(Deal* deal, const Sight* sight) noexcept nogil:
    memset(deal, 0, sizeof(Deal))
    deal.hands[sight.seat] = sight.dealt
    deal.number = sight.number
    memcpy(deal.totals, sight.totals, sizeof(deal.totals))


cdef inline void set_known_picks(Passing* passing, const Sight* sight, int players) noexcept nogil:
    """Leave only the seat's own picks and, from low to high, the cards that it got."""
    cdef uint8_t* incoming = passing.picks
    cdef Mask received = sight.received
    incoming += passing.per_seat * giver_to(passing, sight.seat, players)
    memset(passing.picks, 0, MAX_PICKS)
    memcpy(passing.picks + passing.per_seat * sight.seat, sight.passed, sight.num_passed)
    passing.made = sight.picks_made
    while received:
        incoming[0] = pop_lowest_bit(&received)
        incoming += 1


cdef inline void note_picks(const AnyPosition* position, Sight* sight) noexcept nogil:
    cdef const Passing* passing = passing_in(position)
    if passing == NULL:
        return
    sight.picks_made = passing.made
    sight.num_passed = count_bits(picked_by(passing, sight.seat))
    memcpy(sight.passed, passing.picks + passing.per_seat * sight.seat, sight.num_passed)
    if position.turn.phase != PHASE_PASS:
        sight.received = picked_by(passing, giver_to(passing, sight.seat, position.turn.players))


cdef inline void note_moves(Position position, const Course* truth, Sight* sight) noexcept nogil:
    cdef int length = 0
    cdef int index, move
    cdef bint is_secret
    generic.start(&position, &truth.deal)
    for index in range(truth.length):
        move = truth.moves[index]
        if Position is FourAFourPosition:
            is_secret = move == PASS and asks_another(&position, sight.seat)
        else:
            is_secret = position.turn.phase == PHASE_PASS
        if not is_secret:
            sight.moves[length] = move
            sight.movers[length] = position.turn.player
            length += 1
        generic.play(&position, move)
    sight.length = length
    if position.turn.phase == PHASE_PASS:
        sight.leader = NOBODY
    else:
        sight.leader = sight.movers[0] if length else position.turn.player


cdef inline void hide_other_hands(AnyPosition* position, const Sight* sight) noexcept nogil:
    cdef Tricks* tricks = &position.trick_game.tricks
    cdef Passing* passing = passing_in(position)
    cdef Mask hand = tricks.hands[sight.seat]
    memset(tricks.hands, 0, sizeof(tricks.hands))
    tricks.hands[sight.seat] = hand
    tricks.face_down = 0
    if passing != NULL:
        set_known_picks(passing, sight, position.turn.players)


cdef inline void hide_other_holdings(FourAFourPosition* position, int seat) noexcept nogil:
    cdef int other
    if asks_another(position, seat):
        four_a_four.play(position, PASS)
    for other in range(four_a_four.PLAYERS):
        if other != seat:
            position.holdings[other] = 0
            position.dealt[other] = 0


cdef inline void look(
    const Position* position, const Course* truth, int seat, Sight* sight, Course* seen
) noexcept nogil:
    """Fill in a zeroed `sight` and `seen` from `truth`, whose position is `position`.

    `seen` gets the position and the deal with all that is hidden left blank, and no moves. Once
    the deal is over it is `truth` itself.
    """
    cdef int other
    sight.seat = seat
    sight.number = truth.deal.number
    sight.dealt = truth.deal.hands[seat]
    memcpy(sight.totals, truth.deal.totals, sizeof(sight.totals))
    for other in range(generic.num_players(position)):
        sight.dealt_sizes[other] = count_bits(truth.deal.hands[other])
    note_picks(&truth.position, sight)
    note_moves((<Position*>position)[0], truth, sight)
    if generic.is_over(position):
        memcpy(seen, truth, sizeof(Course))
        return
    start_known_deal(&seen.deal, sight)
    memcpy(&seen.position, position, sizeof(Position))
    if Position is FourAFourPosition:
        hide_other_holdings(&seen.position.four_a_four, seat)
    else:
        hide_other_hands(&seen.position, sight)
    if seen.position.turn.player == seat:
        seen.legal = generic.legal_moves(<Position*>&seen.position)


cdef inline uint64_t hash_bytes(uint64_t digest, const void* data, size_t size) noexcept nogil:
    cdef uint64_t word = 0
    cdef size_t index
    for index in range(size):
        word = pack(word, (<const uint8_t*>data)[index])
        if index % 8 == 7:
            digest = hash_in(digest, word)
    return hash_in(hash_in(digest, word), size)


cdef inline uint64_t hash_sight(uint64_t digest, const Sight* sight) noexcept nogil:
    digest = hash_bytes(digest, sight, &sight.moves[0] - <const uint8_t*>sight)
    digest = hash_bytes(digest, sight.moves, sight.length)
    return hash_bytes(digest, sight.movers, sight.length)
