# cython: language_level=3, cdivision=True
"""The rules of 4A4. Which combinations there are, and what beats what, is in holding.pxd."""

from libc.stdint cimport int16_t, int64_t, uint64_t

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits, has_bit, highest_bit, lowest_bit
from cardcore.base.deck cimport Deal, dealer_of
from cardcore.base.moveset cimport MOVE_WORDS, MoveSet, add_moves, has_move, moves_from_mask
from cardcore.base.rng cimport Rng, hash_in, random_below
from cardcore.games.four_a_four.holding cimport (
    FIRST_DRAGON,
    FIRST_SINGLE,
    FIRST_SMALL_BOMB,
    FORK,
    HOOK,
    NUM_MOVES,
    PASS,
    RANK_SMALL_JOKER,
    ROCKET,
    Holding,
    after_playing,
    cards_left,
    combinations_in,
    has_both_jokers,
    has_rocket,
    held_at_least,
    holding_of,
    moves_that_beat,
    without,
)
from cardcore.games.four_a_four.position cimport (
    NOTHING,
    NUM_CARDS,
    PLAYERS,
    SETTLE_ALL,
    SETTLE_WITH_WINNER,
    SHORT_HAND,
    THREE_OF_HEARTS,
    FourAFourOptions,
    FourAFourPosition,
)
from cardcore.parts.turn cimport (
    ALLOWED,
    DEAL_IS_OVER,
    DETAIL_LAST_PLAYER,
    DETAIL_TO_BEAT,
    DOES_NOT_BEAT,
    LEADER_MAY_NOT_PASS,
    MUST_ANSWER,
    NO_MOVE,
    NO_SUCH_DETAIL,
    NOBODY,
    NOT_ASKED,
    NOT_HELD,
    PHASE_FORK,
    PHASE_HOOK,
    PHASE_OVER,
    PHASE_PLAY,
    Detail,
    Refusal,
    Shape,
    end_deal,
    left_of,
    pack,
    pack_turn,
)


cdef inline bint configure(FourAFourPosition* position, const int64_t* options) noexcept nogil:
    """Take the options in the order that the Python class declares them."""
    position.turn.players = PLAYERS
    position.options = FourAFourOptions(settlement=options[0], forks=options[1] != 0)
    return SETTLE_ALL <= options[0] <= SETTLE_WITH_WINNER


cdef inline Shape shape(const FourAFourPosition* position) noexcept nogil:
    return Shape(
        PLAYERS, NUM_CARDS, bits_below(NUM_CARDS), SHORT_HAND, long_hands=2, num_moves=NUM_MOVES,
        score_sign=1, sides=PLAYERS, picks=0,
    )


cdef inline void deal_spare_cards(Deal* deal, Rng* rng) noexcept nogil:
    """The two cards that do not go round evenly go to the two seats after the dealer."""
    cdef int first = left_of(dealer_of(deal, PLAYERS), PLAYERS)
    cdef Mask spare = bits_below(NUM_CARDS)
    cdef int seat, card
    for seat in range(PLAYERS):
        spare ^= deal.hands[seat]
    card = highest_bit(spare) if random_below(rng, 2) else lowest_bit(spare)
    deal.hands[first] |= bit(card)
    deal.hands[left_of(first, PLAYERS)] |= spare ^ bit(card)


cdef inline void lead_anew(FourAFourPosition* position, int seat) noexcept nogil:
    cdef int word
    position.turn.phase = PHASE_PLAY
    position.turn.player = seat
    position.last_player = seat
    position.to_beat = NOTHING
    position.passes = 0
    for word in range(MOVE_WORDS):
        position.answers.words[word] = ~(<Mask>0)


cdef inline void start(FourAFourPosition* position, const Deal* deal) noexcept nogil:
    cdef int leader = 0
    cdef int seat
    for seat in range(PLAYERS):
        position.dealt[seat] = deal.hands[seat]
        position.holdings[seat] = holding_of(deal.hands[seat])
        leader += seat * has_bit(deal.hands[seat], THREE_OF_HEARTS)
    position.has_played = 0
    lead_anew(position, leader)


cdef inline Mask hand(const FourAFourPosition* position, int seat) noexcept nogil:
    return cards_left(position.dealt[seat], position.holdings[seat])


cdef inline int declining_move() noexcept nogil:
    return PASS


cdef inline bint beats(int move, int other) noexcept nogil:
    if not FIRST_SINGLE <= other <= ROCKET:
        return False
    cdef MoveSet answers = moves_that_beat(other)
    return has_move(&answers, move)


cdef inline MoveSet legal_moves(const FourAFourPosition* position) noexcept nogil:
    cdef MoveSet moves = moves_from_mask(0)
    cdef bint is_leading = position.to_beat == NOTHING
    cdef int word
    if position.turn.phase == PHASE_PLAY:
        moves = combinations_in(
            position.holdings[position.turn.player],
            is_leading or FIRST_DRAGON <= position.to_beat < FIRST_SMALL_BOMB,
        )
        for word in range(MOVE_WORDS):
            moves.words[word] &= position.answers.words[word]
        add_moves(&moves, PASS, not is_leading)
    elif position.turn.phase != PHASE_OVER:
        add_moves(&moves, PASS, True)
        add_moves(&moves, FORK, position.turn.phase == PHASE_FORK)
        add_moves(&moves, HOOK, position.turn.phase == PHASE_HOOK)
    return moves


cdef inline Refusal refusal(const FourAFourPosition* position, int move) noexcept nogil:
    cdef MoveSet moves = legal_moves(position)
    if has_move(&moves, move):
        return ALLOWED
    if position.turn.phase == PHASE_OVER:
        return DEAL_IS_OVER
    if position.turn.phase != PHASE_PLAY:
        return MUST_ANSWER
    if move == FORK or move == HOOK:
        return NOT_ASKED
    if move == PASS:
        return LEADER_MAY_NOT_PASS
    moves = combinations_in(position.holdings[position.turn.player], True)
    return DOES_NOT_BEAT if has_move(&moves, move) else NOT_HELD


cdef inline int other_holder(const FourAFourPosition* position, int copies) noexcept nogil:
    """The seat, other than the last to play, with so many of the single's rank; or NOBODY."""
    cdef int rank = position.to_beat - FIRST_SINGLE
    cdef Mask seats = 0
    cdef int seat
    for seat in range(PLAYERS):
        seats |= has_bit(held_at_least(position.holdings[seat], copies), rank) << seat
    seats &= ~bit(position.last_player)
    return lowest_bit(seats) if seats else NOBODY


cdef inline bint goes_out(FourAFourPosition* position, Holding left) noexcept nogil:
    """Leave the mover with `left`, and end the deal if that is nothing."""
    cdef int seat = position.turn.player
    position.holdings[seat] = left
    position.has_played |= 1 << seat
    position.last_player = seat
    if left == 0:
        end_deal(&position.turn)
    return left == 0


cdef inline void play_combination(FourAFourPosition* position, int move) noexcept nogil:
    cdef int forker
    position.to_beat = move
    position.answers = moves_that_beat(move)
    position.passes = 0
    if goes_out(position, after_playing(position.holdings[position.turn.player], move)):
        return
    position.turn.player = left_of(position.last_player, PLAYERS)
    if position.options.forks and move < FIRST_SINGLE + RANK_SMALL_JOKER:
        forker = other_holder(position, 2)
        if forker != NOBODY:
            position.turn.phase = PHASE_FORK
            position.turn.player = forker


cdef inline void fork_or_hook(FourAFourPosition* position, int move) noexcept nogil:
    cdef Mask rank = bit(position.to_beat - FIRST_SINGLE)
    cdef Holding holding = position.holdings[position.turn.player]
    cdef int hooker
    if goes_out(position, without(holding, rank, 2 if move == FORK else 1)):
        return
    # After a hook no card of the rank is left, so nobody is asked again.
    hooker = other_holder(position, 1)
    if hooker == NOBODY:
        lead_anew(position, position.last_player)
    else:
        position.turn.phase = PHASE_HOOK
        position.turn.player = hooker


cdef inline void play(FourAFourPosition* position, int move) noexcept nogil:
    if position.turn.phase == PHASE_PLAY:
        if move != PASS:
            play_combination(position, move)
        elif position.passes == PLAYERS - 2:
            lead_anew(position, position.last_player)
        else:
            position.passes += 1
            position.turn.player = left_of(position.turn.player, PLAYERS)
    elif move != PASS:
        fork_or_hook(position, move)
    elif position.turn.phase == PHASE_FORK:
        position.turn.phase = PHASE_PLAY
        position.turn.player = left_of(position.last_player, PLAYERS)
    else:
        lead_anew(position, position.last_player)


cdef inline int penalty_of(const FourAFourPosition* position, int seat) noexcept nogil:
    cdef Holding holding = position.holdings[seat]
    cdef int doublings = has_rocket(holding) | has_both_jokers(holding)
    doublings += not has_bit(position.has_played, seat)
    return count_bits(holding) << doublings


cdef inline void scores(const FourAFourPosition* position, int16_t* out) noexcept nogil:
    cdef int penalties[PLAYERS]
    cdef int total = 0
    cdef int seat
    for seat in range(PLAYERS):
        penalties[seat] = penalty_of(position, seat) if position.turn.phase == PHASE_OVER else 0
        total += penalties[seat]
    for seat in range(PLAYERS):
        if position.options.settlement == SETTLE_ALL:
            out[seat] = total - PLAYERS * penalties[seat]
        else:
            out[seat] = total if seat == position.last_player else -penalties[seat]


cdef inline int detail(const FourAFourPosition* position, Detail which) noexcept nogil:
    cdef bint is_lead = position.to_beat == NOTHING
    if which == DETAIL_TO_BEAT:
        return NO_MOVE if is_lead or position.turn.phase == PHASE_OVER else <int>position.to_beat
    if which == DETAIL_LAST_PLAYER:
        return NOBODY if is_lead else <int>position.last_player
    return NO_SUCH_DETAIL


cdef inline uint64_t hash_options(
    const FourAFourPosition* position, uint64_t digest
) noexcept nogil:
    return hash_in(digest, pack(position.options.settlement, position.options.forks))


cdef inline uint64_t key(const FourAFourPosition* position) noexcept nogil:
    cdef uint64_t digest = hash_in(0, pack_turn(&position.turn))
    cdef uint64_t facts = pack(position.options.settlement, position.options.forks)
    cdef int seat
    for seat in range(PLAYERS):
        digest = hash_in(digest, position.holdings[seat])
    facts = pack(facts, position.has_played)
    # The number of passes follows from the mover and the last to play.
    if position.turn.phase != PHASE_OVER:
        facts = pack(pack(facts, position.to_beat), position.last_player)
    return hash_in(digest, facts)
