# cython: language_level=3, cdivision=True
"""The rules of Quinto. A seat's team is `seat & 1`."""

from libc.stdint cimport INT32_MAX, int16_t, int32_t, int64_t, uint64_t

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits, has_bit
from cardcore.base.deck cimport (
    ANY_CARD,
    CLUBS,
    DIAMONDS,
    HEARTS,
    SPADES,
    SUIT_SIZE,
    TWOS,
    Deal,
    dealer_of,
    suit_of,
)
from cardcore.base.rng cimport hash_in
from cardcore.games.quinto.position cimport (
    ACE,
    DOUBLE,
    FIVE,
    FOUR,
    JOKER,
    JOKER_POINTS,
    NUM_MOVES,
    NUM_TRICKS,
    OUT_OF_REACH,
    PASS,
    PLAIN_TRICK_VALUE,
    PLAYERS,
    REDOUBLE,
    TEAMS,
    THREE,
    QuintoOptions,
    QuintoPosition,
)
from cardcore.parts.match cimport leading_seats, reaches_target
from cardcore.parts.sieve cimport Sieve, new_sieve, require, require_if_able
from cardcore.parts.trick cimport (
    cards_in_play,
    collect_trick,
    give_lead,
    hash_tricks,
    lay_card,
    set_deck,
    start_tricks,
    without_touching,
)
from cardcore.parts.turn cimport (
    ALREADY_DOUBLED,
    DEAL_IS_OVER,
    DETAIL_TRICK_VALUE,
    MUST_FOLLOW_SUIT,
    MUST_PLAY_CARD,
    MUST_SPEAK,
    NO_SUCH_DETAIL,
    NOBODY,
    NOT_HELD,
    NOTHING_TO_REDOUBLE,
    PHASE_DOUBLE,
    PHASE_OVER,
    PHASE_PLAY,
    Detail,
    Shape,
    end_deal,
    left_of,
    pack,
)


cdef inline bint configure(QuintoPosition* position, const int64_t* options) noexcept nogil:
    """Take the options in the order that the Python class declares them."""
    position.turn.players = PLAYERS
    position.options = QuintoOptions(
        target=options[4],
        joker=options[0] != 0,
        free_joker=options[1] != 0,
        fives=options[2] != 0,
        doubling=options[3] != 0,
    )
    set_deck(&position.tricks, shape(position).deck)
    return 0 < options[4] <= INT32_MAX


cdef inline int num_cards(const QuintoPosition* position) noexcept nogil:
    return 4 * SUIT_SIZE + (position.options.joker != 0)


cdef inline Shape shape(const QuintoPosition* position) noexcept nogil:
    return Shape(
        PLAYERS, num_cards(position), bits_below(num_cards(position)), NUM_TRICKS, long_hands=0,
        num_moves=NUM_MOVES, score_sign=1, sides=TEAMS, picks=0,
    )


cdef inline Mask calls() noexcept nogil:
    return bit(PASS) | bit(DOUBLE) | bit(REDOUBLE)


cdef inline int strength_of(int card) noexcept nogil:
    """Suits run S < C < D < H, and the joker never wins."""
    if card == JOKER:
        return 0
    return 1 + <unsigned>(card + SUIT_SIZE) % (4 * SUIT_SIZE)


cdef inline int quints_in(const QuintoPosition* position, Mask cards) noexcept nogil:
    """What the quints among the cards of one trick are worth."""
    # Each quint is marked by one card: its two, its four or its five.
    cdef Mask marks = cards & (cards >> THREE) & TWOS
    marks |= cards & (cards >> (ACE - FOUR)) & (TWOS << FOUR)
    if position.options.fives:
        marks |= cards & (TWOS << FIVE)
    if not marks:
        return JOKER_POINTS * has_bit(cards, JOKER)
    return (
        5 * count_bits(marks & SPADES)
        + 10 * count_bits(marks & CLUBS)
        + 15 * count_bits(marks & DIAMONDS)
        + 20 * count_bits(marks & HEARTS)
        + JOKER_POINTS * has_bit(cards, JOKER)
    )


cdef inline void start(QuintoPosition* position, const Deal* deal) noexcept nogil:
    cdef int64_t short_by
    cdef int team
    start_tricks(&position.tricks, deal, PLAYERS)
    give_lead(&position.turn, &position.tricks, left_of(dealer_of(deal, PLAYERS), PLAYERS))
    position.turn.phase = PHASE_DOUBLE if position.options.doubling else PHASE_PLAY
    position.trick_value = PLAIN_TRICK_VALUE
    position.doubler = NOBODY
    for team in range(2):
        short_by = <int64_t>position.options.target - deal.totals[team]
        position.needed[team] = (min(max(short_by, 1), <int64_t>OUT_OF_REACH) + 4) // 5 * 5
        position.points[team] = 0


cdef inline void sift_calls(const QuintoPosition* position, Sieve* sieve) noexcept nogil:
    cdef bint doubled_by_opponent = (
        position.trick_value == 2 * PLAIN_TRICK_VALUE
        and (position.doubler ^ position.turn.player) & 1
    )
    require(sieve, calls(), MUST_SPEAK)
    if position.doubler != NOBODY:
        require(sieve, ~bit(DOUBLE), ALREADY_DOUBLED)
    if not doubled_by_opponent:
        require(sieve, ~bit(REDOUBLE), NOTHING_TO_REDOUBLE)


cdef inline Sieve sift(const QuintoPosition* position, Mask suspect) noexcept nogil:
    cdef Sieve sieve = new_sieve(suspect)
    cdef Mask following = position.tricks.suit_led
    if position.turn.phase == PHASE_OVER:
        require(&sieve, 0, DEAL_IS_OVER)
    elif position.turn.phase == PHASE_DOUBLE:
        sift_calls(position, &sieve)
    else:
        require(&sieve, ~calls(), MUST_PLAY_CARD)
        require(&sieve, position.tricks.hands[position.turn.player], NOT_HELD)
        if position.options.free_joker and sieve.moves & following:
            following |= bit(JOKER)
        require_if_able(&sieve, following, MUST_FOLLOW_SUIT)
    return sieve


cdef inline Mask distinct_cards(const QuintoPosition* position) noexcept nogil:
    cdef Mask legal = sift(position, 0).moves
    cdef Mask in_play, others, special
    if position.turn.phase != PHASE_PLAY:
        return legal
    in_play = cards_in_play(&position.tricks, PLAYERS)
    # Half of a quint is worth something only while the other half can meet it in a trick.
    others = in_play & ~position.tricks.hands[position.turn.player]
    special = bit(JOKER) | (TWOS << FIVE if position.options.fives else 0)
    special |= (others & TWOS) << THREE | (others >> THREE) & TWOS
    special |= (others & (TWOS << FOUR)) << (ACE - FOUR) | (others >> (ACE - FOUR)) & (TWOS << FOUR)
    return without_touching(legal, in_play, special, TWOS)


cdef inline void speak(QuintoPosition* position, int call) noexcept nogil:
    if call == DOUBLE:
        position.doubler = position.turn.player
    if call != PASS:
        position.trick_value *= 2
    position.turn.player = left_of(position.turn.player, PLAYERS)
    if position.turn.player == position.tricks.leader:
        position.turn.phase = PHASE_PLAY


cdef inline bint score_quints(QuintoPosition* position, int team, Mask cards) noexcept nogil:
    """Score the quints of a trick, and say whether they bring the team to the target."""
    position.points[team] += quints_in(position, cards)
    return position.points[team] >= position.needed[team]


cdef inline int tricks_of_team(const QuintoPosition* position, int team) noexcept nogil:
    return position.tricks.won[team] + position.tricks.won[team + 2]


cdef inline void finish_trick(QuintoPosition* position) noexcept nogil:
    cdef Mask taken = collect_trick(&position.turn, &position.tricks)
    cdef int winners = position.tricks.leader & 1
    cdef int team
    if score_quints(position, winners, taken):
        end_deal(&position.turn)
    elif position.tricks.finished == NUM_TRICKS:
        end_deal(&position.turn)
        position.tricks.won[position.tricks.leader] += 1
        if not score_quints(position, winners, position.tricks.face_down):
            for team in range(2):
                position.points[team] += position.trick_value * tricks_of_team(position, team)


cdef inline void play(QuintoPosition* position, int move) noexcept nogil:
    if position.turn.phase == PHASE_DOUBLE:
        speak(position, move)
        return
    if position.tricks.size == 0:
        position.tricks.suit_led = ANY_CARD if move == JOKER else suit_of(move)
    if lay_card(&position.turn, &position.tricks, move, strength_of(move), PLAYERS):
        finish_trick(position)


cdef inline void scores(const QuintoPosition* position, int16_t* out) noexcept nogil:
    cdef int seat
    for seat in range(PLAYERS):
        out[seat] = position.points[seat & 1]


cdef inline Mask winners(int players, const int32_t* totals, int target) noexcept nogil:
    cdef bint is_won = reaches_target(totals, players, target) and totals[0] != totals[1]
    return leading_seats(totals, players, 1) if is_won else 0


cdef inline int detail(const QuintoPosition* position, Detail which) noexcept nogil:
    return <int>position.trick_value if which == DETAIL_TRICK_VALUE else <int>NO_SUCH_DETAIL


cdef inline uint64_t hash_options(const QuintoPosition* position, uint64_t digest) noexcept nogil:
    cdef const QuintoOptions* options = &position.options
    cdef uint64_t rules = pack(pack(options.target, options.joker), options.free_joker)
    return hash_in(digest, pack(pack(rules, options.fives), options.doubling))


cdef inline uint64_t key(const QuintoPosition* position) noexcept nogil:
    cdef uint64_t digest = hash_tricks(&position.turn, &position.tricks)
    cdef uint64_t facts = pack(position.options.free_joker, position.options.fives)
    cdef int team
    digest = hash_in(digest, position.points[0] << 16 | position.points[1])
    if position.turn.phase == PHASE_OVER:
        return digest
    for team in range(2):
        facts = pack(pack(facts, position.needed[team]), tricks_of_team(position, team))
    facts = pack(facts, position.trick_value)
    if position.turn.phase == PHASE_DOUBLE:
        facts = pack(facts, 2 * position.tricks.leader + (position.doubler & 1))
    return hash_in(hash_in(digest, facts), quints_in(position, position.tricks.face_down))
