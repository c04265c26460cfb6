# cython: language_level=3, cdivision=True
"""The rules of Hearts."""

from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint64_t
from libc.string cimport memset

from cardcore.bits cimport Mask, bit, count_bits, has_bit
from cardcore.deck cimport CLUBS, HEARTS, TWOS, Deal, suit_of
from cardcore.rng cimport hash_in
from cardcore.rules.passing cimport Passing, hash_picks, pick_card, start_passing
from cardcore.rules.sieve cimport Sieve, new_sieve, require, require_if_able
from cardcore.rules.trick cimport (
    Tricks,
    cards_in_play,
    collect_trick,
    give_lead,
    hash_tricks,
    lay_card,
    start_tricks,
    strength_in_suit_led,
    without_touching,
)
from cardcore.rules.turn cimport (
    DEAL_IS_OVER,
    HEARTS_NOT_BROKEN,
    MUST_FOLLOW_SUIT,
    MUST_OPEN_WITH_CLUB,
    MUST_OPEN_WITH_TWO,
    NO_POINTS_ON_FIRST_TRICK,
    NOBODY,
    NOT_HELD,
    PHASE_OVER,
    PHASE_PASS,
    PHASE_PLAY,
    Shape,
    Turn,
    end_deal,
    pack,
)

cdef enum:
    PLAYERS = 4
    NUM_CARDS = 52
    NUM_TRICKS = 13
    PICKS_PER_SEAT = 3
    TWO_OF_CLUBS = 0
    JACK_OF_DIAMONDS = 22
    QUEEN_OF_SPADES = 49
    QUEEN_POINTS = 13
    ALL_POINTS = 26

cdef enum Moon:
    MOON_OTHERS
    MOON_SHOOTER
    MOON_OFF

cdef struct HeartsOptions:
    uint8_t passing
    uint8_t clean_first_trick
    uint8_t open_any_club
    uint8_t must_break_hearts
    uint8_t queen_breaks_hearts
    uint8_t hearts_before_queen
    int8_t jack_of_diamonds
    int8_t no_trick_bonus
    uint8_t moon

cdef struct HeartsPosition:
    Turn turn
    Tricks tricks
    Passing passing
    HeartsOptions options
    uint8_t points[PLAYERS]  # from hearts and the queen alone
    int8_t jack_taker  # or NOBODY
    uint8_t hearts_broken


cdef inline bint configure(HeartsPosition* position, const int32_t* options) noexcept nogil:
    """Take the options in the order that the Python class declares them."""
    position.turn.players = PLAYERS
    position.options = HeartsOptions(
        passing=options[0] != 0,
        clean_first_trick=options[1] != 0,
        open_any_club=options[2] != 0,
        must_break_hearts=options[3] != 0,
        queen_breaks_hearts=options[4] != 0,
        hearts_before_queen=options[5] != 0,
        jack_of_diamonds=options[6],
        no_trick_bonus=options[7],
        moon=options[8],
    )
    return (
        -ALL_POINTS <= options[6] <= 0
        and -ALL_POINTS <= options[7] <= 0
        and MOON_OTHERS <= options[8] <= MOON_OFF
    )


cdef inline Shape shape(const HeartsPosition* position) noexcept nogil:
    return Shape(PLAYERS, NUM_CARDS, NUM_TRICKS, long_hands=0, num_moves=NUM_CARDS, score_sign=-1)


cdef inline Mask point_cards() noexcept nogil:
    return HEARTS | bit(QUEEN_OF_SPADES)


cdef inline int points_in(Mask cards) noexcept nogil:
    return count_bits(cards & HEARTS) + QUEEN_POINTS * has_bit(cards, QUEEN_OF_SPADES)


cdef inline void give_first_lead(HeartsPosition* position) noexcept nogil:
    cdef int holder = 0
    cdef int seat
    for seat in range(1, PLAYERS):
        holder += seat * has_bit(position.tricks.hands[seat], TWO_OF_CLUBS)
    give_lead(&position.turn, &position.tricks, holder)


cdef inline void start(HeartsPosition* position, const Deal* deal) noexcept nogil:
    # Left, across, right, and then no pass.
    cdef int offset = (deal.number + 1) % PLAYERS if position.options.passing else 0
    start_tricks(&position.tricks, deal, NUM_CARDS, PLAYERS)
    start_passing(&position.turn, &position.passing, PICKS_PER_SEAT, offset)
    memset(position.points, 0, sizeof(position.points))
    position.jack_taker = NOBODY
    position.hearts_broken = False
    if position.turn.phase == PHASE_PLAY:
        give_first_lead(position)


cdef inline void sift_leads(const HeartsPosition* position, Sieve* sieve) noexcept nogil:
    cdef const HeartsOptions* options = &position.options
    if position.tricks.finished == 0:
        if options.open_any_club:
            require(sieve, CLUBS, MUST_OPEN_WITH_CLUB)
        else:
            require(sieve, bit(TWO_OF_CLUBS), MUST_OPEN_WITH_TWO)
    elif options.must_break_hearts and not position.hearts_broken:
        if not options.hearts_before_queen or sieve.moves & ~point_cards():
            require_if_able(sieve, ~HEARTS, HEARTS_NOT_BROKEN)


cdef inline Sieve sift(const HeartsPosition* position, Mask suspect) noexcept nogil:
    cdef Sieve sieve = new_sieve(suspect)
    if position.turn.phase == PHASE_OVER:
        require(&sieve, 0, DEAL_IS_OVER)
        return sieve
    require(&sieve, position.tricks.hands[position.turn.player], NOT_HELD)
    if position.tricks.size:
        require_if_able(&sieve, position.tricks.suit_led, MUST_FOLLOW_SUIT)
        if position.tricks.finished == 0 and position.options.clean_first_trick:
            require_if_able(&sieve, ~point_cards(), NO_POINTS_ON_FIRST_TRICK)
    elif position.turn.phase == PHASE_PLAY:
        sift_leads(position, &sieve)
    return sieve


cdef inline Mask distinct_cards(const HeartsPosition* position) noexcept nogil:
    cdef Mask legal = sift(position, 0).moves
    cdef Mask special = bit(QUEEN_OF_SPADES)
    # A pick can part two touching cards, and then it matters who has the higher.
    if position.turn.phase == PHASE_PASS:
        return legal
    if position.options.jack_of_diamonds:
        special |= bit(JACK_OF_DIAMONDS)
    return without_touching(legal, cards_in_play(&position.tricks, PLAYERS), special, TWOS)


cdef inline Mask breaking_cards(const HeartsOptions* options) noexcept nogil:
    return point_cards() if options.queen_breaks_hearts else HEARTS


cdef inline void play(HeartsPosition* position, int card) noexcept nogil:
    cdef Turn* turn = &position.turn
    cdef Tricks* tricks = &position.tricks
    cdef Mask taken
    if turn.phase == PHASE_PASS:
        if pick_card(turn, tricks, &position.passing, card, PICKS_PER_SEAT, PLAYERS):
            give_first_lead(position)
        return
    if tricks.size == 0:
        tricks.suit_led = suit_of(card)
    position.hearts_broken |= has_bit(breaking_cards(&position.options), card)
    if lay_card(turn, tricks, card, strength_in_suit_led(tricks, card), PLAYERS):
        taken = collect_trick(turn, tricks)
        position.points[tricks.leader] += points_in(taken)
        # From NOBODY, without a branch.
        position.jack_taker += (tricks.leader - NOBODY) * has_bit(taken, JACK_OF_DIAMONDS)
        if tricks.finished == NUM_TRICKS:
            end_deal(turn)


cdef inline void scores(const HeartsPosition* position, int16_t* out) noexcept nogil:
    cdef const HeartsOptions* options = &position.options
    cdef bint is_over = position.turn.phase == PHASE_OVER
    cdef bint is_moon = False
    cdef int seat
    if is_over and options.moon != MOON_OFF:
        for seat in range(PLAYERS):
            is_moon |= position.points[seat] == ALL_POINTS
    for seat in range(PLAYERS):
        out[seat] = position.points[seat]
        if is_moon:
            out[seat] = (ALL_POINTS if options.moon == MOON_OTHERS else 0) - out[seat]
        elif is_over and position.tricks.won[seat] == 0:
            out[seat] += options.no_trick_bonus
        if seat == position.jack_taker:
            out[seat] += options.jack_of_diamonds


cdef inline uint64_t key(const HeartsPosition* position) noexcept nogil:
    cdef const HeartsOptions* options = &position.options
    cdef uint64_t digest = hash_tricks(&position.turn, &position.tricks)
    cdef uint64_t taken = 0
    cdef uint64_t rules = 0
    cdef int seat
    # Whether hearts are broken follows from the cards that are left.
    for seat in range(PLAYERS):
        taken = pack(taken, position.points[seat])
        taken = taken << 1 | (options.no_trick_bonus != 0 and position.tricks.won[seat] > 0)
        taken = taken << 1 | (options.jack_of_diamonds != 0 and position.jack_taker == seat)
    rules = pack(pack(options.clean_first_trick, options.open_any_club), options.must_break_hearts)
    rules = pack(pack(rules, options.queen_breaks_hearts), options.hearts_before_queen)
    rules = pack(pack(pack(rules, options.jack_of_diamonds), options.no_trick_bonus), options.moon)
    return hash_picks(hash_in(hash_in(digest, taken), rules), &position.turn, &position.passing)
