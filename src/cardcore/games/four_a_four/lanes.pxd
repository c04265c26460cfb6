# cython: language_level=3, cdivision=True
"""4A4 in lanes, one move at a time. Each lane makes the very move that `random_move` would.

A combination is a *form* and its lowest rank. The form is the set of its ranks, moved down to start
at bit 0, plus ONE_COPY for each copy of them that it takes. So a dragon of three has the form
ONE_COPY + 0b111, and its ranks are the lowest one's bit times 0b111.
"""

from cardcore.base.bits cimport bit, bits_below
from cardcore.base.shorts cimport (
    below,
    count_bits,
    each,
    equal,
    get_lane,
    greater,
    is_value,
    keep_in_memory,
    larger,
    nth_member,
    set_lane,
    where,
)
from cardcore.base.vector cimport Shorts, any_nonzero
from cardcore.games.four_a_four.holding cimport (
    BOTH_JOKERS,
    DRAGON_RANKS,
    RANK_ACE,
    RANK_FOUR,
    RANK_SMALL_JOKER,
    Combination,
    Holding,
    all_copies_of,
    combination_of,
    held_at_least,
)
from cardcore.games.four_a_four.position cimport NOTHING, PLAYERS, SHORT_HAND, FourAFourPosition
from cardcore.parts.lanes.row_rngs cimport RowRngs, choose_below
from cardcore.parts.turn cimport PHASE_FORK, PHASE_HOOK, end_deal

# The forms, in an order in which each kind of bomb beats all before some point.
cdef enum:
    ONE_COPY = 0x1000
    SHORTEST_RUN = 0b111
    NO_FORM = 0
    SINGLE = ONE_COPY + 1
    PAIR = 2 * ONE_COPY + 1
    DOUBLE_DRAGON = 2 * ONE_COPY + SHORTEST_RUN  # the shortest
    SMALL_BOMB = 3 * ONE_COPY + 1
    BIG_BOMB = 4 * ONE_COPY + 1
    # In place of a form to beat, while a seat is asked out of turn.
    ASKED_TO_FORK = 5 * ONE_COPY
    ASKED_TO_HOOK = 6 * ONE_COPY

cdef enum:
    # These two count as big bombs of the ranks above the three, in the order of their moves.
    JOKERS_RANK = RANK_SMALL_JOKER
    ROCKET_RANK = JOKERS_RANK + 1
    DRAGON_LENGTHS = 9

cdef struct LanePositions:
    # The ranks that each seat holds at least once, and twice.
    Shorts ones[PLAYERS]
    Shorts twos[PLAYERS]
    # Only one seat can hold three or four of a rank, so the seats share these.
    Shorts threes
    Shorts fours
    Shorts player
    Shorts last_player
    Shorts form  # to beat
    Shorts rank  # the lowest to beat, as a set of one

# The legal moves of one form.
cdef struct Offer:
    Shorts ranks
    Shorts form
    Shorts moves_before

cdef struct Play:
    Shorts form  # NO_FORM for a pass
    Shorts rank


cdef inline void load_lane(
    const FourAFourPosition* position, LanePositions* lanes, int lane
) noexcept nogil:
    cdef int form = NO_FORM
    cdef int rank = 0
    cdef Holding any_seat = 0
    cdef Combination last
    cdef int seat
    for seat in range(PLAYERS):
        set_lane(&lanes.ones[seat], lane, held_at_least(position.holdings[seat], 1))
        set_lane(&lanes.twos[seat], lane, held_at_least(position.holdings[seat], 2))
        any_seat |= position.holdings[seat]
    set_lane(&lanes.threes, lane, held_at_least(any_seat, 3))
    set_lane(&lanes.fours, lane, held_at_least(any_seat, 4))
    if position.to_beat >= BOTH_JOKERS:
        form, rank = BIG_BOMB, bit(JOKERS_RANK + position.to_beat - BOTH_JOKERS)
    elif position.to_beat != NOTHING:
        last = combination_of(position.to_beat)
        rank = last.ranks & -last.ranks
        form = last.copies * ONE_COPY + <int>last.ranks // rank
    if position.turn.phase == PHASE_FORK:
        form = ASKED_TO_FORK
    elif position.turn.phase == PHASE_HOOK:
        form = ASKED_TO_HOOK
    set_lane(&lanes.player, lane, position.turn.player)
    set_lane(&lanes.last_player, lane, position.last_player)
    set_lane(&lanes.form, lane, form)
    set_lane(&lanes.rank, lane, rank)


cdef inline void finish_from_lane(
    FourAFourPosition* position, const LanePositions* lanes, int lane
) noexcept nogil:
    """Bring the position that the lane started from to its end, as far as the scores need."""
    cdef Holding bombs = get_lane(&lanes.threes, lane) | get_lane(&lanes.fours, lane) << 16
    cdef Holding left
    cdef int seat
    for seat in range(PLAYERS):
        left = all_copies_of(get_lane(&lanes.twos[seat], lane)) & (bombs << 16 | 0xFFFF) << 16
        left |= get_lane(&lanes.ones[seat], lane)
        position.has_played |= (left != position.holdings[seat]) << seat
        position.holdings[seat] = left
    position.last_player = get_lane(&lanes.last_player, lane)
    end_deal(&position.turn)


cdef inline Shorts jokers_and_rocket(const Shorts* held) noexcept nogil:
    cdef Shorts jokers = held[0] & held[0] >> 1 & each(bit(JOKERS_RANK))
    return jokers | (held[0] >> RANK_ACE & held[1] >> RANK_FOUR & each(1)) << ROCKET_RANK


cdef inline Offer offer(Shorts* count, Shorts ranks, Shorts form) noexcept nogil:
    cdef Offer made
    made.ranks, made.form, made.moves_before = ranks, form, count[0]
    count[0] += count_bits(ranks)
    return made


cdef inline Offer* offer_dragons(
    Offer* end, Shorts* count, Shorts ranks, int copies, Shorts any_length, Shorts to_beat,
    Shorts higher,
) noexcept nogil:
    """Append an offer for each length, up to the longest that some lane has."""
    cdef Shorts form = each(copies * ONE_COPY + SHORTEST_RUN)
    cdef Shorts next_rank = each(SHORTEST_RUN + 1)
    cdef Shorts starts = ranks & each(bits_below(DRAGON_RANKS)) & (any_length | higher)
    starts &= starts >> 1 & starts >> 2
    while any_nonzero(starts):
        end[0] = offer(count, starts & (any_length | equal(to_beat, form)), form)
        end += 1
        starts &= starts >> 1
        form += next_rank
        next_rank += next_rank
    return end


cdef inline void reach(Offer* chosen, const Offer* later, Shorts n) noexcept nogil:
    """Go on to a later offer, in the lanes whose nth move does not come before it."""
    cdef Shorts stays = greater(later.moves_before, n)
    chosen.ranks = where(stays, chosen.ranks, later.ranks)
    chosen.form = where(stays, chosen.form, later.form)
    chosen.moves_before = larger(chosen.moves_before, later.moves_before & ~stays)


cdef inline Play choose_play(
    const LanePositions* lanes, const Shorts* held, RowRngs* rngs
) noexcept nogil:
    """List the legal moves in the order of their ids, and draw one."""
    cdef Shorts to_beat = lanes.form
    cdef Shorts leads = is_value(to_beat, NO_FORM)
    cdef Shorts is_dragon = greater(to_beat, each(SINGLE)) & below(to_beat, PAIR)
    cdef Shorts is_double = greater(to_beat, each(PAIR)) & below(to_beat, SMALL_BOMB)
    cdef Shorts higher = -(lanes.rank + lanes.rank)
    cdef Shorts count = leads + each(1)  # the pass
    cdef Offer singles, pairs, small_bombs, big_bombs, chosen
    cdef Offer dragons[2 * DRAGON_LENGTHS]
    cdef Offer* end = dragons
    cdef Offer* dragon = dragons
    cdef Shorts allowed, n
    cdef Play play

    allowed = is_value(to_beat, SINGLE) & higher | is_value(to_beat, ASKED_TO_HOOK) & lanes.rank
    singles = offer(&count, held[0] & (allowed | leads), each(SINGLE))
    allowed = is_value(to_beat, PAIR) & higher | is_value(to_beat, ASKED_TO_FORK) & lanes.rank
    pairs = offer(&count, held[1] & (allowed | leads), each(PAIR))
    end = offer_dragons(end, &count, held[0], 1, leads, to_beat, is_dragon & higher)
    end = offer_dragons(end, &count, held[1], 2, leads | is_dragon, to_beat, is_double & higher)
    allowed = is_value(to_beat, SMALL_BOMB) & higher | below(to_beat, DOUBLE_DRAGON)
    small_bombs = offer(&count, held[2] & allowed, each(SMALL_BOMB))
    allowed = is_value(to_beat, BIG_BOMB) & higher | below(to_beat, BIG_BOMB)
    big_bombs = offer(&count, (held[3] | jokers_and_rocket(held)) & allowed, each(BIG_BOMB))

    n = choose_below(rngs, count)
    chosen.ranks = chosen.form = chosen.moves_before = each(0)  # the pass
    reach(&chosen, &singles, n)
    reach(&chosen, &pairs, n)
    while dragon != end:
        reach(&chosen, dragon, n)
        dragon += 1
    reach(&chosen, &small_bombs, n)
    reach(&chosen, &big_bombs, n)
    play.form = chosen.form
    play.rank = nth_member(chosen.ranks, n - chosen.moves_before, SHORT_HAND + 1)
    return play


cdef inline void find_losses(const Shorts* held, Play play, Shorts* lost) noexcept nogil:
    """The ranks that a play takes out of each set of `held`."""
    cdef Shorts ranks = play.rank * (play.form & each(ONE_COPY - 1))
    cdef Shorts big_bomb = play.rank & is_value(play.form, BIG_BOMB)
    cdef Shorts is_rocket = is_value(big_bomb, bit(ROCKET_RANK))
    cdef Shorts played[4]  # the ranks that are played at least once, twice, and so on
    cdef int copies, spare
    # Both jokers go as if they were big bombs.
    played[3] = big_bomb & ~is_rocket | (big_bomb & each(bit(JOKERS_RANK))) << 1
    ranks ^= big_bomb
    played[2] = played[3] | ranks & greater(play.form, each(3 * ONE_COPY))
    played[1] = played[3] | is_rocket & each(bit(RANK_FOUR))
    played[0] = played[1] | is_rocket & each(bit(RANK_ACE)) | ranks
    played[1] |= ranks & greater(play.form, each(2 * ONE_COPY))
    for copies in range(4):
        # A rank goes if more copies are played than are held beyond this set.
        lost[copies] = played[3 - copies]
        for spare in range(3 - copies):
            lost[copies] |= played[spare] & ~held[copies + spare + 1]
        lost[copies] &= held[copies]


cdef inline void pass_turn(LanePositions* lanes, Play play, bint has_forks) noexcept nogil:
    """Go on to the next seat, or to one that may fork or hook."""
    cdef Shorts passed = is_value(play.form, NO_FORM)
    cdef Shorts was_fork = is_value(lanes.form, ASKED_TO_FORK)
    cdef Shorts was_hook = is_value(lanes.form, ASKED_TO_HOOK)
    cdef Shorts forked = was_fork & ~passed
    # After a hook no card of the rank is left, so nobody is asked again.
    cdef Shorts sought = play.rank & (forked | is_value(play.form, SINGLE) & each(-has_forks))
    cdef Shorts holder = lanes.player
    cdef Shorts enough, player, form, none_asked
    cdef int seat
    # Too few cards of the rank are left for two seats to have enough.
    for seat in range(PLAYERS):
        enough = lanes.twos[seat] | lanes.ones[seat] & forked
        holder = where(is_value(enough & sought, 0), holder, each(seat))
    none_asked = equal(holder, lanes.player)
    lanes.last_player = where(passed, lanes.last_player, lanes.player)
    lanes.rank = where(passed, lanes.rank, play.rank)
    player = (where(was_fork, lanes.last_player, lanes.player) + each(1)) & each(PLAYERS - 1)
    player = where(forked | was_hook, lanes.last_player, player)
    form = where(passed, where(was_fork, each(SINGLE), lanes.form), play.form)
    form &= ~equal(player, lanes.last_player)  # who leads anew
    lanes.player = where(none_asked, player, holder)
    lanes.form = where(none_asked, form, where(forked, each(ASKED_TO_HOOK), each(ASKED_TO_FORK)))


cdef inline Shorts play_random_moves(
    const FourAFourPosition* options, LanePositions* lanes, RowRngs* rngs
) noexcept nogil:
    """Make one move in each lane, and flag the lanes whose deal it ends."""
    cdef Shorts held[4]  # the ranks that the mover holds at least once, twice, and so on
    cdef Shorts lost[4]
    cdef int seat
    held[0] = held[1] = each(0)
    for seat in range(PLAYERS):
        held[0] |= is_value(lanes.player, seat) & lanes.ones[seat]
        held[1] |= is_value(lanes.player, seat) & lanes.twos[seat]
    held[2] = held[1] & lanes.threes
    held[3] = held[1] & lanes.fours
    cdef Play play = choose_play(lanes, held, rngs)
    keep_in_memory(lanes)
    find_losses(held, play, lost)
    for seat in range(PLAYERS):
        lanes.ones[seat] ^= is_value(lanes.player, seat) & lost[0]
        lanes.twos[seat] ^= is_value(lanes.player, seat) & lost[1]
    lanes.threes ^= lost[2]
    lanes.fours ^= lost[3]
    keep_in_memory(lanes)
    pass_turn(lanes, play, options.options.forks)
    return equal(held[0], lost[0])
