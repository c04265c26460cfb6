# cython: language_level=3, cdivision=True
"""The rules of Jinx Hearts."""

from libc.stdint cimport int16_t, int64_t, uint64_t, uint8_t
from libc.string cimport memset

from cardcore.base.bits cimport Mask, bit, count_bits, has_bit
from cardcore.base.deck cimport Deal, dealer_of
from cardcore.base.rng cimport hash_in
from cardcore.games.jinx.position cimport (
    CLOVERS,
    EXTRA_JINX,
    FEWEST_PLAYERS,
    FULL_DECK_POINTS,
    HEARTS,
    JINX_POINTS,
    MOST_PLAYERS,
    PICKS_PER_SEAT,
    SIX_OF_CLOVERS,
    SIX_OF_DIAMONDS,
    SUIT_SIZE,
    SUIT_STARTS,
    JinxOptions,
    JinxPosition,
)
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
    MUST_FOLLOW_SUIT,
    NO_HEART_ON_FIRST_LEAD,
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


cdef inline bint configure(JinxPosition* position, const int64_t* options) noexcept nogil:
    """Take the options in the order that the Python class declares them."""
    cdef uint8_t[3] jinx_cards = [SIX_OF_CLOVERS, SIX_OF_DIAMONDS, EXTRA_JINX]
    cdef Mask deck = options[3]
    if not (FEWEST_PLAYERS <= options[0] <= MOST_PLAYERS and 0 <= options[1] < 3):
        return False
    position.turn.players = options[0]
    position.options = JinxOptions(jinx=jinx_cards[options[1]], passing=options[2] != 0)
    position.hand_size = options[4]
    position.all_points = points_in(position, deck)
    set_deck(&position.tricks, deck)
    return (
        deck < bit(num_cards(position))
        and shape(position).picks < options[4] <= count_bits(deck) // options[0]
    )


cdef inline int num_cards(const JinxPosition* position) noexcept nogil:
    return 3 * SUIT_SIZE + (position.options.jinx == EXTRA_JINX)


cdef inline Shape shape(const JinxPosition* position) noexcept nogil:
    cdef int players = position.turn.players
    cdef int cards = num_cards(position)
    return Shape(
        players, cards, deck_of(&position.tricks), position.hand_size, long_hands=0,
        num_moves=cards, score_sign=-1, sides=players,
        picks=PICKS_PER_SEAT if position.options.passing else 0,
    )


cdef inline Mask suit_of(int card) noexcept nogil:
    """The extra Jinx falls in a fourth suit, which holds no other card."""
    return CLOVERS << (<unsigned>card // SUIT_SIZE * SUIT_SIZE)


cdef inline int points_in(const JinxPosition* position, Mask cards) noexcept nogil:
    return count_bits(cards & HEARTS) + JINX_POINTS * has_bit(cards, position.options.jinx)


cdef inline void start(JinxPosition* position, const Deal* deal) noexcept nogil:
    cdef int players = position.turn.players
    start_tricks(&position.tricks, deal, players)
    start_passing(&position.turn, &position.passing, PICKS_PER_SEAT, position.options.passing)
    memset(position.points, 0, sizeof(position.points))
    position.first_winner = NOBODY
    position.tricks.leader = dealer_of(deal, players)
    if position.turn.phase == PHASE_PLAY:
        position.turn.player = position.tricks.leader


cdef inline Sieve sift(const JinxPosition* position, Mask suspect) noexcept nogil:
    cdef Sieve sieve = new_sieve(suspect)
    if position.turn.phase == PHASE_OVER:
        require(&sieve, 0, DEAL_IS_OVER)
        return sieve
    require(&sieve, position.tricks.hands[position.turn.player], NOT_HELD)
    if position.tricks.size:
        require_if_able(&sieve, position.tricks.suit_led, MUST_FOLLOW_SUIT)
    elif position.turn.phase == PHASE_PLAY and position.tricks.finished == 0:
        require_if_able(&sieve, ~HEARTS, NO_HEART_ON_FIRST_LEAD)
    return sieve


cdef inline Mask distinct_cards(const JinxPosition* position) noexcept nogil:
    cdef Mask legal = sift(position, 0).moves
    cdef Mask in_play = cards_in_play(&position.tricks, position.turn.players)
    # A pick can part two touching cards, and then it matters who has the higher.
    if position.turn.phase == PHASE_PASS:
        return legal
    return without_touching(legal, in_play, bit(position.options.jinx), SUIT_STARTS)


cdef inline void play(JinxPosition* position, int card) noexcept nogil:
    cdef Turn* turn = &position.turn
    cdef Tricks* tricks = &position.tricks
    cdef Mask taken
    if turn.phase == PHASE_PASS:
        if pick_card(turn, tricks, &position.passing, card, PICKS_PER_SEAT, turn.players):
            give_lead(turn, tricks, tricks.leader)
        return
    if tricks.size == 0:
        tricks.suit_led = suit_of(card)
    if lay_card(turn, tricks, card, strength_in_suit_led(tricks, card), turn.players):
        taken = collect_trick(turn, tricks)
        position.points[tricks.leader] += points_in(position, taken)
        if tricks.finished == 1:
            position.first_winner = tricks.leader
        if tricks.hands[0] == 0:
            end_deal(turn)


cdef inline int final_points(const JinxPosition* position, int seat) noexcept nogil:
    """What the seat is sure to score, the face-down cards included."""
    if seat == position.first_winner:
        return position.points[seat] + points_in(position, position.tricks.face_down)
    return position.points[seat]


cdef inline void scores(const JinxPosition* position, int16_t* out) noexcept nogil:
    cdef bint is_over = position.turn.phase == PHASE_OVER
    cdef int seat
    for seat in range(position.turn.players):
        out[seat] = final_points(position, seat) if is_over else position.points[seat]


cdef inline uint64_t hash_options(const JinxPosition* position, uint64_t digest) noexcept nogil:
    digest = hash_in(digest, pack(deck_of(&position.tricks), position.hand_size))
    return hash_in(digest, pack(position.options.jinx, position.options.passing))


cdef inline uint64_t key(const JinxPosition* position) noexcept nogil:
    cdef uint64_t digest = hash_tricks(&position.turn, &position.tricks)
    cdef uint64_t facts = position.options.jinx
    cdef int seat
    if position.turn.phase == PHASE_PASS:
        facts = pack(facts, position.tricks.leader)
    # Until the first trick is won, the face-down cards have the points that no hand or pick has.
    if position.tricks.finished == 0:
        digest += FULL_DECK_POINTS - position.all_points
    for seat in range(position.turn.players):
        facts = pack(facts, final_points(position, seat))
    return hash_picks(hash_in(digest, facts), &position.turn, &position.passing)
