# cython: language_level=3, cdivision=True
"""What the solver knows of Quinto."""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits, has_bit, highest_bit, lowest_bit
from cardcore.base.deck cimport ANY_CARD, HEARTS, SPADES, SUIT_SIZE, TWOS, suit_of
from cardcore.games.quinto.position cimport (
    ACE,
    FIVE,
    FOUR,
    JOKER,
    JOKER_POINTS,
    NUM_TRICKS,
    PLAIN_TRICK_VALUE,
    PLAYERS,
    THREE,
    QuintoPosition,
)
from cardcore.games.quinto.rules cimport quints_in, strength_of, tricks_of_team
from cardcore.parts.bounds cimport Bounds, Key, append, from_card_up, key_of_lengths, suit_with
from cardcore.parts.trick cimport Tricks, cards_in_play
from cardcore.parts.turn cimport PHASE_DOUBLE

cdef enum:
    # Both partners score, so a point's lead over the other team is worth this.
    POINT = 2
    QUINT_STEP = 5


cdef inline Mask by_strength(Mask cards) noexcept nogil:
    """The cards as bit `strength_of(card)` for each, without the joker."""
    cdef Mask higher_suits = cards & bits_below(3 * SUIT_SIZE)
    return ((cards & SPADES) >> 3 * SUIT_SIZE | higher_suits << SUIT_SIZE) << 1


cdef inline Mask from_strengths(Mask strengths) noexcept nogil:
    cdef Mask higher_suits = strengths >> (SUIT_SIZE + 1) & bits_below(3 * SUIT_SIZE)
    return higher_suits | strengths << (3 * SUIT_SIZE - 1) & SPADES


cdef inline int suit_size() noexcept nogil:
    return SUIT_SIZE


cdef inline Mask other_halves(Mask cards) noexcept nogil:
    cdef Mask twos_and_threes = (cards & TWOS) << THREE | (cards >> THREE) & TWOS
    cdef Mask fours = TWOS << FOUR
    return twos_and_threes | (cards & fours) << (ACE - FOUR) | (cards >> (ACE - FOUR)) & fours


cdef inline Mask upper_halves(Mask cards) noexcept nogil:
    """The threes and aces, moved to the places of the twos and fours."""
    return (cards >> THREE) & TWOS | (cards >> (ACE - FOUR)) & (TWOS << FOUR)


cdef inline Mask single_quints(const QuintoPosition* position) noexcept nogil:
    return bit(JOKER) | (TWOS << FIVE if position.options.fives else 0)


cdef inline Mask special_cards(const QuintoPosition* position) noexcept nogil:
    """Those that can still make a quint. Two halves in one hand never meet."""
    cdef const Tricks* tricks = &position.tricks
    cdef Mask in_play = cards_in_play(tricks, PLAYERS)
    cdef Mask odd_seats = tricks.hands[1] | tricks.hands[3]
    cdef Mask high_seats = tricks.hands[2] | tricks.hands[3]
    cdef Mask lower = in_play & upper_halves(in_play) & (
        odd_seats ^ upper_halves(odd_seats)
        | high_seats ^ upper_halves(high_seats)
        | tricks.on_table | upper_halves(tricks.on_table)
    )
    return lower | other_halves(lower) | in_play & single_quints(position)


cdef inline int quints_left(const QuintoPosition* position) noexcept nogil:
    return (
        quints_in(position, special_cards(position))
        + quints_in(position, position.tricks.face_down)
    )


cdef inline int steps_to_target(const QuintoPosition* position, int team, int left) noexcept nogil:
    """How far the team is from ending the deal, or 0 if the quints left cannot take it there."""
    cdef int short_by = position.needed[team] - position.points[team]
    return short_by // QUINT_STEP if short_by <= left else 0


cdef inline int card_of(int strength) noexcept nogil:
    return <unsigned>(strength - 1 + 3 * SUIT_SIZE) % (4 * SUIT_SIZE)


cdef inline Mask rank_over(int card, Mask theirs) noexcept nogil:
    """A card's rank counts for something only if the other team has a lower one of its suit."""
    return from_card_up(card, SUIT_SIZE) if theirs & suit_of(card) & bits_below(card) else 0


cdef inline bint wins_tricks(Mask hand, Mask theirs, int wanted, Mask* win_ranks) noexcept nogil:
    """Whether a hand's team wins so many tricks, however the cards are played.

    The hand's best cards fall in different tricks, and each better card can beat only one.
    """
    cdef Mask own = by_strength(hand)
    cdef int spare = count_bits(own) - wanted
    cdef int strength, beaten
    while own:
        strength = highest_bit(own)
        beaten = count_bits(by_strength(theirs) >> strength)
        if beaten > spare:
            break
        wanted -= 1
        if wanted + beaten <= 0:
            win_ranks[0] |= rank_over(card_of(strength), theirs)
            return True
        own ^= bit(strength)
    return False


cdef inline int gain_by_last_trick(
    const QuintoPosition* position, int team, Mask theirs, Mask* win_ranks
) noexcept nogil:
    """The points in a last trick that is sure, or else 0.

    It is sure if a seat has a card that the other team cannot beat, in a suit where it is longest.
    """
    cdef const Tricks* tricks = &position.tricks
    cdef Mask own = tricks.hands[team] | tricks.hands[team + 2]
    if by_strength(own) < by_strength(theirs):
        return 0
    cdef int top = card_of(highest_bit(by_strength(own)))
    cdef Mask suit = suit_of(top)
    cdef int first = count_bits(tricks.hands[team] & suit)
    cdef int seat = team if first > count_bits(tricks.hands[team + 2] & suit) else team + 2
    # A hand that plays the joker instead of following keeps a card of the suit.
    cdef Mask followers = suit | <Mask>position.options.free_joker << JOKER
    cdef int longest = 0
    cdef int step
    for step in range(1, PLAYERS):
        longest = max(longest, count_bits(tricks.hands[seat ^ step] & followers))
    own = tricks.hands[seat] & suit
    if count_bits(own) <= longest or own < theirs & suit:
        return 0
    win_ranks[0] |= rank_over(highest_bit(own), theirs)
    # The partner can keep the joker until then.
    return (
        position.trick_value
        + quints_in(position, tricks.face_down)
        + JOKER_POINTS * has_bit(tricks.hands[seat ^ 2], JOKER)
    )


cdef inline int sure_gain(
    const QuintoPosition* position, int team, int wanted, Mask* win_ranks
) noexcept nogil:
    """How much better than by losing all a team is sure to do: `wanted` or more, or else 0."""
    cdef const Tricks* tricks = &position.tricks
    cdef Mask theirs = tricks.hands[1 - team] | tricks.hands[3 - team]
    cdef int swing = 2 * POINT * position.trick_value
    cdef Mask needed = 0
    cdef int gain = 2 * POINT * gain_by_last_trick(position, team, theirs, &needed)
    cdef int count = (wanted - gain + swing - 1) // swing if wanted > gain else 0
    if count == 0 or count <= NUM_TRICKS - tricks.finished and (
        wins_tricks(tricks.hands[team], theirs, count, &needed)
        or wins_tricks(tricks.hands[team + 2], theirs, count, &needed)
    ):
        win_ranks[0] |= needed
        return gain + swing * count
    return 0


cdef inline Bounds bounds(const QuintoPosition* position, int hero, int goal) noexcept nogil:
    cdef int team = hero & 1
    cdef int left = quints_left(position)
    cdef int lead = position.points[team] - position.points[1 - team]
    cdef int tricks_ahead = tricks_of_team(position, team) - tricks_of_team(position, 1 - team)
    cdef int tricks_left = NUM_TRICKS + 1 - position.tricks.finished
    cdef bint is_doubling = position.turn.phase == PHASE_DOUBLE
    cdef int trick = 4 * PLAIN_TRICK_VALUE if is_doubling else position.trick_value
    cdef int banked = lead + trick * tricks_ahead
    cdef Bounds found = Bounds(
        POINT * banked,
        POINT * (banked - trick * tricks_left - left),
        POINT * (banked + trick * tricks_left + left),
        0,
    )
    if not is_doubling and position.tricks.size == 0 and found.least < goal <= found.most:
        found.least += sure_gain(position, team, goal - found.least, &found.win_ranks)
        found.most -= sure_gain(position, 1 - team, found.most - goal + 1, &found.win_ranks)
    # A team that reaches the target wipes out the tricks, so until then they are not banked.
    if steps_to_target(position, 0, left) or steps_to_target(position, 1, left):
        found.banked = POINT * lead
        found.least = min(found.least, POINT * (lead - left))
        found.most = max(found.most, POINT * (lead + left))
    return found


cdef inline uint64_t low_ranks(Mask cards) noexcept nogil:
    """The twos to fives among some cards, in 16 bits."""
    return cards & 0xF | cards >> 9 & 0xF0 | cards >> 18 & 0xF00 | cards >> 27 & 0xF000


cdef inline Mask below_any(Mask low_cards) noexcept nogil:
    """The cards of the same suit below some twos to fives."""
    return (low_cards >> 1 | low_cards >> 2 | low_cards >> 3) & TWOS * 7


cdef inline Key key(const QuintoPosition* position) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef Mask special = special_cards(position)
    cdef Mask in_play = cards_in_play(tricks, PLAYERS)
    cdef int left = quints_left(position)
    cdef uint64_t steps = append(
        steps_to_target(position, 0, left), 6, steps_to_target(position, 1, left)
    )
    cdef uint64_t facts = append(steps, 4, tricks_of_team(position, 0) if steps else 0)
    cdef Mask low_cards = special & TWOS * 15
    cdef Mask odd_seats = special & (tricks.hands[1] | tricks.hands[3])
    cdef Mask high_seats = special & (tricks.hands[2] | tricks.hands[3])
    # Which of the twos to fives are special, and which cards lie below those, fixes their places.
    cdef Mask below = in_play & below_any(low_cards)
    facts = append(facts, 3, position.trick_value // PLAIN_TRICK_VALUE)
    facts = append(facts, 1, position.turn.phase == PHASE_DOUBLE and position.doubler & 1)
    facts = append(facts, 16, low_ranks(below | (high_seats >> ACE & TWOS) << FIVE))
    cdef Key found = key_of_lengths(&position.turn, tricks, PLAYERS, SUIT_SIZE, facts)
    # Four seats' lengths leave this word free, and tell who holds the joker. No six to king is
    # special, so their bits are free too.
    found.words[1] = odd_seats | (high_seats & low_cards) << 4 | low_cards << 8
    return found


cdef inline Mask answers(const Tricks* tricks, int seat, Mask led) noexcept nogil:
    """What a seat can play to a trick, but for a free joker."""
    cdef Mask hand = tricks.hands[seat & 3]
    return hand & (led | -<Mask>(hand & led == 0))


cdef inline int move_order(const QuintoPosition* position, int hero, int card) noexcept nogil:
    """Lead to win, with quints. A lead that leaves few answers is the quickest to search."""
    if position.turn.phase == PHASE_DOUBLE:
        return 0
    cdef const Tricks* tricks = &position.tricks
    cdef int mover = position.turn.player
    cdef Mask led = ANY_CARD if card == JOKER else suit_of(card)
    cdef Mask ours = bit(card) | answers(tricks, mover + 2, led)
    cdef Mask theirs = answers(tricks, mover + 1, led) | answers(tricks, mover + 3, led)
    cdef Mask half = other_halves(bit(card))
    cdef int quints = quints_in(position, bit(card))
    cdef Mask opponents = tricks.hands[mover ^ 1] | tricks.hands[mover ^ 3]
    cdef int order = -26 * count_bits(theirs)
    if by_strength(ours) <= by_strength(theirs):
        return order - 4 * quints + (8 if half & opponents else 0)
    # A card that no opponent can beat wins later too.
    if by_strength(bit(card)) > by_strength(opponents):
        order -= 50
    return order + 124 + 2 * quints + (50 if half & ours else 68 if half & opponents else 0)


cdef inline bint follows_by_rule() noexcept nogil:
    return True


cdef inline Mask prefer(Mask cards, Mask wanted) noexcept nogil:
    return cards & wanted if cards & wanted else cards


cdef inline int next_follower(const QuintoPosition* position, Mask cards) noexcept nogil:
    """Win as cheaply as can be, and put quints only on the team's own tricks."""
    if not cards & (cards - 1):
        return lowest_bit(cards)
    cdef const Tricks* tricks = &position.tricks
    cdef int mover = position.turn.player
    cdef Mask led = tricks.suit_led
    # The cards that the others have in the trick, or may add.
    cdef Mask theirs = bit(tricks.cards[tricks.size - 1]) | (
        bit(tricks.cards[0]) if tricks.size == 3 else answers(tricks, mover + 1, led)
    )
    cdef Mask partners = (
        bit(tricks.cards[tricks.size - 2]) if tricks.size > 1 else answers(tricks, mover + 2, led)
    )
    cdef Mask weaker = bits_below(highest_bit(by_strength(theirs) | 1) + 1)
    cdef bint partner_wins = by_strength(partners) > weaker
    cdef Mask winners = cards if partner_wins else cards & from_strengths(~weaker)
    cdef Mask quints = single_quints(position) | other_halves(
        tricks.on_table | (partners if winners else theirs)
    )
    # Breaking up a quint leaves fewer positions to tell apart, but is not worth discarding an ace.
    cdef Mask halves = other_halves(cards_in_play(tricks, PLAYERS) & ~tricks.hands[mover])
    cdef Mask aces = TWOS << ACE
    cards = prefer(prefer(winners, quints), bit(JOKER)) if winners else prefer(cards, ~quints)
    if partner_wins or not winners:
        cards = prefer(cards, halves & ~aces & ~HEARTS)
    cards &= SPADES if cards & SPADES else suit_with(lowest_bit(cards), SUIT_SIZE)
    return lowest_bit(prefer(cards, halves & (led | ~aces)))
