# cython: language_level=3, cdivision=True
"""One name for each rule, over the positions of all games.

A position holds its options and no pointer, so a plain copy is a new position. Nothing here
checks its arguments. Each dispatch ends in `else` with one game's own type, so that a game that
is added to `Position` and forgotten here does not compile.
"""

from libc.stdint cimport int16_t, int32_t, uint64_t

from cardcore.bits cimport Mask, bit, count_bits, nth_bit
from cardcore.deck cimport MAX_SEATS, Deal, shuffle_hands
from cardcore.moveset cimport MoveSet, count_moves, moves_from_mask, nth_move
from cardcore.rng cimport Rng, random_below
from cardcore.rules cimport four_a_four, hearts, holding, jinx, quinto
from cardcore.rules.four_a_four cimport FourAFourPosition
from cardcore.rules.hearts cimport HeartsPosition
from cardcore.rules.jinx cimport JinxPosition
from cardcore.rules.quinto cimport QuintoPosition
from cardcore.rules.sieve cimport Sieve
from cardcore.rules.trick cimport TrickPosition
from cardcore.rules.turn cimport PHASE_OVER, Refusal, Shape, Turn

ctypedef fused Position:
    HeartsPosition
    JinxPosition
    QuintoPosition
    FourAFourPosition

ctypedef fused TrickGamePosition:
    HeartsPosition
    JinxPosition
    QuintoPosition

# Room for any game's position. `turn.kind` tells which it is.
cdef union AnyPosition:
    Turn turn
    TrickPosition trick_game
    HeartsPosition hearts
    JinxPosition jinx
    QuintoPosition quinto
    FourAFourPosition four_a_four

cdef enum:
    # 4A4's bound: 51 plays, three passes after all but the last, and two refused forks a rank.
    MAX_LENGTH = 227


cdef inline bint configure(Position* position, const int32_t* options) noexcept nogil:
    """Set the options of a zeroed position, and say whether they are in range."""
    if Position is HeartsPosition:
        return hearts.configure(position, options)
    elif Position is JinxPosition:
        return jinx.configure(position, options)
    elif Position is QuintoPosition:
        return quinto.configure(position, options)
    else:
        return four_a_four.configure(position, options)


cdef inline Shape shape(const Position* position) noexcept nogil:
    if Position is HeartsPosition:
        return hearts.shape(position)
    elif Position is JinxPosition:
        return jinx.shape(position)
    elif Position is QuintoPosition:
        return quinto.shape(position)
    else:
        return four_a_four.shape(position)


cdef inline int num_players(const Position* position) noexcept nogil:
    """A constant wherever the game allows, so that loops over seats unroll."""
    return shape(position).players


cdef inline void shuffle(const Position* position, Deal* deal, Rng* rng) noexcept nogil:
    """Fill in the hands of a deal that has its number."""
    cdef Shape sizes = shape(position)
    shuffle_hands(deal, rng, sizes.num_cards, sizes.players, sizes.hand_size)
    if Position is FourAFourPosition:
        four_a_four.deal_spare_cards(deal, rng)


cdef inline void start(Position* position, const Deal* deal) noexcept nogil:
    """Begin a deal. Of what the position held, only its options stay."""
    if Position is HeartsPosition:
        hearts.start(position, deal)
    elif Position is JinxPosition:
        jinx.start(position, deal)
    elif Position is QuintoPosition:
        quinto.start(position, deal)
    else:
        four_a_four.start(position, deal)


cdef inline bint is_over(const Position* position) noexcept nogil:
    return position.turn.phase == PHASE_OVER


cdef inline Mask pile(const Position* position, int index) noexcept nogil:
    """A seat's hand, or for index `players` the face-down cards."""
    if Position in TrickGamePosition:
        if index == num_players(position):
            return position.tricks.face_down
        return position.tricks.hands[index]
    else:
        if index == num_players(position):
            return 0
        return holding.cards_left(position.dealt[index], position.holdings[index])


cdef inline Sieve sift(const TrickGamePosition* position, Mask suspect) noexcept nogil:
    if TrickGamePosition is HeartsPosition:
        return hearts.sift(position, suspect)
    elif TrickGamePosition is JinxPosition:
        return jinx.sift(position, suspect)
    else:
        return quinto.sift(position, suspect)


cdef inline MoveSet legal_moves(const Position* position) noexcept nogil:
    if Position in TrickGamePosition:
        return moves_from_mask(sift(position, 0).moves)
    else:
        return four_a_four.legal_moves(position)


cdef inline MoveSet distinct_moves(const Position* position) noexcept nogil:
    if Position is HeartsPosition:
        return moves_from_mask(hearts.distinct_cards(position))
    elif Position is JinxPosition:
        return moves_from_mask(jinx.distinct_cards(position))
    elif Position is QuintoPosition:
        return moves_from_mask(quinto.distinct_cards(position))
    else:
        return four_a_four.legal_moves(position)


cdef inline Refusal refusal(const Position* position, int move) noexcept nogil:
    """The rule that forbids a move in range(num_moves), or ALLOWED."""
    if Position in TrickGamePosition:
        return sift(position, bit(move)).refusal
    else:
        return four_a_four.refusal(position, move)


cdef inline void play(Position* position, int move) noexcept nogil:
    """Make a legal move."""
    if Position is HeartsPosition:
        hearts.play(position, move)
    elif Position is JinxPosition:
        jinx.play(position, move)
    elif Position is QuintoPosition:
        quinto.play(position, move)
    else:
        four_a_four.play(position, move)


cdef inline int random_move(const Position* position, Rng* rng) noexcept nogil:
    """A uniform choice among the legal moves of an unfinished deal."""
    cdef MoveSet moves = legal_moves(position)
    if Position in TrickGamePosition:
        return nth_bit(moves.words[0], random_below(rng, count_bits(moves.words[0])))
    else:
        return nth_move(&moves, random_below(rng, count_moves(&moves)))


cdef inline void play_out(Position* position, Rng* rng) noexcept nogil:
    """Finish the deal with random moves."""
    while not is_over(position):
        play(position, random_move(position, rng))


cdef inline void scores(const Position* position, int16_t* out) noexcept nogil:
    if Position is HeartsPosition:
        hearts.scores(position, out)
    elif Position is JinxPosition:
        jinx.scores(position, out)
    elif Position is QuintoPosition:
        quinto.scores(position, out)
    else:
        four_a_four.scores(position, out)


cdef inline void returns(const Position* position, double* out) noexcept nogil:
    """Scores less their mean, signed so that more is better. Zeros before the end."""
    cdef int16_t points[MAX_SEATS]
    cdef int players = num_players(position)
    cdef int sign = shape(position).score_sign if is_over(position) else 0
    cdef int total = 0
    cdef int seat
    scores(position, points)
    for seat in range(players):
        total += points[seat]
    for seat in range(players):
        out[seat] = <double>(sign * (players * points[seat] - total)) / players


cdef inline uint64_t key(const Position* position) noexcept nogil:
    """A hash below 2**63 of all that bears on later moves and final scores."""
    if Position is HeartsPosition:
        return hearts.key(position) >> 1
    elif Position is JinxPosition:
        return jinx.key(position) >> 1
    elif Position is QuintoPosition:
        return quinto.key(position) >> 1
    else:
        return four_a_four.key(position) >> 1
