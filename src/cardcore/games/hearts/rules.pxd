# cython: language_level=3, cdivision=True
"""The rules of Hearts."""

from libc.stdint cimport int16_t, int32_t, int64_t, uint64_t
from libc.string cimport memset

from cardcore.base.bits cimport Mask, bit, count_bits, has_bit, lowest_bit
from cardcore.base.compiler cimport unreachable
from cardcore.base.deck cimport CLUBS, HEARTS, TWOS, Deal, suit_of
from cardcore.base.rng cimport hash_in
from cardcore.games.hearts.position cimport (
    FEWEST_PLAYERS,
    JACK_OF_DIAMONDS,
    LARGEST_BONUS,
    LEFT_ACROSS_RIGHT,
    LEFT_RIGHT_ACROSS,
    MOON_OFF,
    MOON_OTHERS,
    MOST_PLAYERS,
    NEVER_PASS,
    NUM_CARDS,
    PICKS_PER_SEAT,
    QUEEN_OF_SPADES,
    QUEEN_POINTS,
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
    deck_of,
    give_lead,
    hash_tricks,
    lay_card,
    set_deck,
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
    MUST_OPEN_WITH_LOWEST_CLUB,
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


cdef inline Mask point_cards() noexcept nogil:
    return HEARTS | bit(QUEEN_OF_SPADES)


cdef inline int points_in(Mask cards) noexcept nogil:
    return count_bits(cards & HEARTS) + QUEEN_POINTS * has_bit(cards, QUEEN_OF_SPADES)


cdef inline bint configure(HeartsPosition* position, const int64_t* options) noexcept nogil:
    """Take the options in the order that the Python class declares them."""
    cdef int64_t players = options[11]
    cdef Mask deck = options[12]
    if not FEWEST_PLAYERS <= players <= MOST_PLAYERS:
        return False
    position.turn.players = players
    position.hand_size = count_bits(deck) // players
    position.all_points = points_in(deck)
    set_deck(&position.tricks, deck)
    position.options = HeartsOptions(
        pass_order=LEFT_ACROSS_RIGHT + (options[1] != 0) if options[0] else <int>NEVER_PASS,
        clean_first_trick=options[2] != 0,
        open_any_club=options[3] != 0,
        must_break_hearts=options[4] != 0,
        queen_breaks_hearts=options[5] != 0,
        hearts_before_queen=options[6] != 0,
        jack_of_diamonds=options[7] if has_bit(deck, JACK_OF_DIAMONDS) else 0,
        no_trick_bonus=options[8],
        moon=options[9],
    )
    return (
        -LARGEST_BONUS <= options[7] <= 0
        and -LARGEST_BONUS <= options[8] <= 0
        and MOON_OTHERS <= options[9] <= MOON_OFF
        and deck < bit(NUM_CARDS)
        and count_bits(deck) % players == 0
        and position.hand_size > shape(position).picks
        and deck & CLUBS != 0
        and position.all_points > 0
    )


cdef inline Shape shape(const HeartsPosition* position) noexcept nogil:
    cdef int players = position.turn.players
    if not FEWEST_PLAYERS <= players <= MOST_PLAYERS:
        unreachable()
    return Shape(
        players, NUM_CARDS, deck_of(&position.tricks), position.hand_size, long_hands=0,
        num_moves=NUM_CARDS, score_sign=-1, sides=players,
        picks=0 if position.options.pass_order == NEVER_PASS else PICKS_PER_SEAT,
    )


cdef inline int opening_card(const HeartsPosition* position) noexcept nogil:
    """The deck's lowest club."""
    return lowest_bit(deck_of(&position.tricks))


cdef inline int offset_of_pass(int pass_order, int nth, int players) noexcept nogil:
    """How many seats to the left the nth pass of a round goes. The 0th is the deal with none."""
    if pass_order == LEFT_RIGHT_ACROSS and nth >= 2:
        return players - 1 if nth == 2 else nth - 1
    return 0 if pass_order == NEVER_PASS else nth


cdef inline void give_first_lead(HeartsPosition* position) noexcept nogil:
    cdef int card = opening_card(position)
    cdef int holder = 0
    cdef int seat
    for seat in range(1, MOST_PLAYERS):  # the hands of absent seats are empty
        holder += seat * has_bit(position.tricks.hands[seat], card)
    give_lead(&position.turn, &position.tricks, holder)


cdef inline void start(HeartsPosition* position, const Deal* deal) noexcept nogil:
    cdef int players = shape(position).players
    cdef int nth = (deal.number + 1) % <unsigned>players
    cdef int offset = offset_of_pass(position.options.pass_order, nth, players)
    start_tricks(&position.tricks, deal, players)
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
            require(sieve, bit(opening_card(position)), MUST_OPEN_WITH_LOWEST_CLUB)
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
    return without_touching(legal, cards_in_play(&position.tricks, MOST_PLAYERS), special, TWOS)


cdef inline Mask breaking_cards(const HeartsOptions* options) noexcept nogil:
    return point_cards() if options.queen_breaks_hearts else HEARTS


cdef inline void play(HeartsPosition* position, int card) noexcept nogil:
    cdef Turn* turn = &position.turn
    cdef Tricks* tricks = &position.tricks
    cdef Mask taken
    if turn.phase == PHASE_PASS:
        if pick_card(turn, tricks, &position.passing, card, PICKS_PER_SEAT, turn.players):
            give_first_lead(position)
        return
    if tricks.size == 0:
        tricks.suit_led = suit_of(card)
    if not position.hearts_broken and has_bit(point_cards(), card):
        position.hearts_broken = has_bit(breaking_cards(&position.options), card)
    if lay_card(turn, tricks, card, strength_in_suit_led(tricks, card), turn.players):
        taken = collect_trick(turn, tricks)
        position.points[tricks.leader] += points_in(taken)
        # From NOBODY, without a branch.
        position.jack_taker += (tricks.leader - NOBODY) * has_bit(taken, JACK_OF_DIAMONDS)
        if tricks.finished == position.hand_size:
            end_deal(turn)


cdef inline void scores_among(
    const HeartsPosition* position, int players, int16_t* out
) noexcept nogil:
    cdef const HeartsOptions* options = &position.options
    cdef bint is_over = position.turn.phase == PHASE_OVER
    cdef bint is_moon = False
    cdef int seat
    if is_over and options.moon != MOON_OFF:
        for seat in range(players):
            is_moon |= position.points[seat] == position.all_points
    for seat in range(players):
        out[seat] = position.points[seat]
        if is_moon:
            out[seat] = (position.all_points if options.moon == MOON_OTHERS else 0) - out[seat]
        elif is_over and position.tricks.won[seat] == 0:
            out[seat] += options.no_trick_bonus
        if seat == position.jack_taker:
            out[seat] += options.jack_of_diamonds


cdef inline void scores(const HeartsPosition* position, int16_t* out) noexcept nogil:
    scores_among(position, shape(position).players, out)


cdef inline Mask winners(int players, const int32_t* totals, int target) noexcept nogil:
    cdef Mask leaders = leading_seats(totals, players, -1)
    return leaders if reaches_target(totals, players, target) and count_bits(leaders) == 1 else 0


cdef inline int detail(const HeartsPosition* position, Detail which) noexcept nogil:
    return <int>position.hearts_broken if which == DETAIL_HEARTS_BROKEN else <int>NO_SUCH_DETAIL


cdef inline uint64_t pack_rules_of_play(const HeartsOptions* options) noexcept nogil:
    cdef uint64_t rules = pack(options.clean_first_trick, options.open_any_club)
    rules = pack(pack(rules, options.must_break_hearts), options.queen_breaks_hearts)
    rules = pack(pack(rules, options.hearts_before_queen), options.jack_of_diamonds)
    return pack(pack(rules, options.no_trick_bonus), options.moon)


cdef inline uint64_t hash_options(const HeartsPosition* position, uint64_t digest) noexcept nogil:
    digest = hash_in(digest, pack(deck_of(&position.tricks), position.options.pass_order))
    return hash_in(digest, pack_rules_of_play(&position.options))


cdef inline uint64_t key(const HeartsPosition* position) noexcept nogil:
    cdef const HeartsOptions* options = &position.options
    cdef uint64_t digest = hash_tricks(&position.turn, &position.tricks)
    cdef uint64_t taken = 0
    cdef int seat
    # The moon's worth, and whether hearts are broken, follow from the points and the cards left.
    for seat in range(shape(position).players):
        taken = pack(taken, position.points[seat])
        taken = taken << 1 | (options.no_trick_bonus != 0 and position.tricks.won[seat] > 0)
        taken = taken << 1 | (options.jack_of_diamonds != 0 and position.jack_taker == seat)
    digest = hash_in(hash_in(digest, taken), pack_rules_of_play(options))
    return hash_picks(digest, &position.turn, &position.passing)
