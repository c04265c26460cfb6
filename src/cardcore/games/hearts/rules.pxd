# cython: language_level=3, cdivision=True
"""The rules of Hearts."""

from libc.stdint cimport int16_t, int32_t, uint64_t
from libc.string cimport memset

from cardcore.base.bits cimport Mask, bit, count_bits, has_bit
from cardcore.base.deck cimport CLUBS, HEARTS, TWOS, Deal, suit_of
from cardcore.base.rng cimport hash_in
from cardcore.games.hearts.position cimport (
    ALL_POINTS,
    JACK_OF_DIAMONDS,
    MOON_OFF,
    MOON_OTHERS,
    NUM_CARDS,
    NUM_TRICKS,
    PICKS_PER_SEAT,
    PLAYERS,
    QUEEN_OF_SPADES,
    QUEEN_POINTS,
    TWO_OF_CLUBS,
    HeartsOptions,
    HeartsPosition,
)
from cardcore.parts.match cimport leading_seats, reaches_target
from cardcore.parts.passing cimport hash_picks, pick_card, start_passing
from cardcore.parts.sieve cimport Sieve, new_sieve, require, require_if_able
from cardcore.parts.trick cimport (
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
from cardcore.parts.turn cimport (
    DEAL_IS_OVER,
    DETAIL_HEARTS_BROKEN,
    HEARTS_NOT_BROKEN,
    MUST_FOLLOW_SUIT,
    MUST_OPEN_WITH_CLUB,
    MUST_OPEN_WITH_TWO,
    NO_POINTS_ON_FIRST_TRICK,
    NO_SUCH_DETAIL,
    NOBODY,
    NOT_HELD,
    PHASE_OVER,
    PHASE_PASS,
    PHASE_PLAY,
    Detail,
    Shape,
    Turn,
    end_deal,
    pack,
)


cdef inline bint configure(HeartsPosition* position, const int32_t* options) noexcept nogil:
    """Take the options in the order that the Python class declares them."""
    position.turn.players = PLAYERS
    position.options = HeartsOptions(
        passing=options[0] != 0,
        clean_first_trick=options[2] != 0,
        open_any_club=options[3] != 0,
        must_break_hearts=options[4] != 0,
        queen_breaks_hearts=options[5] != 0,
        hearts_before_queen=options[6] != 0,
        jack_of_diamonds=options[7],
        no_trick_bonus=options[8],
        moon=options[9],
        right_before_across=options[1] != 0,
    )
    return (
        -ALL_POINTS <= options[7] <= 0
        and -ALL_POINTS <= options[8] <= 0
        and MOON_OTHERS <= options[9] <= MOON_OFF
    )


cdef inline Shape shape(const HeartsPosition* position) noexcept nogil:
    return Shape(
        PLAYERS, NUM_CARDS, NUM_TRICKS, long_hands=0, num_moves=NUM_CARDS, score_sign=-1,
        sides=PLAYERS, picks=PICKS_PER_SEAT if position.options.passing else 0,
    )


cdef inline Mask point_cards() noexcept nogil:
    return HEARTS | bit(QUEEN_OF_SPADES)


cdef inline int points_in(Mask cards) noexcept nogil:
    return count_bits(cards & HEARTS) + QUEEN_POINTS * has_bit(cards, QUEEN_OF_SPADES)


cdef inline int opening_card() noexcept nogil:
    return TWO_OF_CLUBS


cdef inline int in_pass_order(const HeartsOptions* options, int offset) noexcept nogil:
    """Let across and right, which are 2 and 3, change places if the option says so."""
    return offset ^ (offset >> 1 & options.right_before_across)


cdef inline void give_first_lead(HeartsPosition* position) noexcept nogil:
    cdef int holder = 0
    cdef int seat
    for seat in range(1, PLAYERS):
        holder += seat * has_bit(position.tricks.hands[seat], TWO_OF_CLUBS)
    give_lead(&position.turn, &position.tricks, holder)


cdef inline void start(HeartsPosition* position, const Deal* deal) noexcept nogil:
    # Left, across, right, and then no pass.
    cdef int offset = (deal.number + 1) % PLAYERS if position.options.passing else 0
    offset = in_pass_order(&position.options, offset)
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


cdef inline Mask winners(const int32_t* totals, int target) noexcept nogil:
    cdef Mask leaders = leading_seats(totals, PLAYERS, -1)
    return leaders if reaches_target(totals, PLAYERS, target) and count_bits(leaders) == 1 else 0


cdef inline int detail(const HeartsPosition* position, Detail which) noexcept nogil:
    return <int>position.hearts_broken if which == DETAIL_HEARTS_BROKEN else <int>NO_SUCH_DETAIL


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
