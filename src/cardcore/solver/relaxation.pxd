# cython: language_level=3, cdivision=True
"""A relaxation bound for a hero that ducks: any rival that follows suit may take the trick.

That relaxes the rules for the rivals alone, so its value is a lower bound on the real one. It is
far quicker to find, since a rival never needs a high card: it sheds those first, and only its ranks
against the hero's matter. A lower bound also holds wherever the suit lengths are the same and the
rivals' cards are higher.
"""

cimport cardcore.games.bounds as solving
cimport cardcore.games.rules as rules
from cardcore.base.bits cimport Mask, bit, bits_below, count_bits, has_bit, highest_bit, lowest_bit
from cardcore.base.deck cimport ANY_CARD, SUITS
from cardcore.games.position cimport TrickGamePosition
from cardcore.parts.bounds cimport from_card_up
from cardcore.parts.trick cimport Tricks, cards_in_play
from cardcore.parts.turn cimport left_of
from cardcore.solver.transposition_table cimport CardLayout

cdef enum:
    FEWEST_TRICKS = 4  # with fewer left, the real game is as quick
    UNBEATEN = 255


cdef inline bint is_worth_relaxing(const TrickGamePosition* position, int hero) noexcept nogil:
    """Between tricks. The first has rules that name cards. Two seats overflow `find_heights`."""
    return (
        solving.is_ducking(position)
        and position.tricks.finished
        and rules.num_players(position) > 2
        and count_bits(position.tricks.hands[hero]) >= FEWEST_TRICKS
    )


cdef inline Mask tops_of_runs(Mask cards, Mask dividers, int suit_size) noexcept nogil:
    """The highest of each run of cards of one suit that has no divider in it."""
    cdef Mask tops = 0
    cdef int index, card
    for index in range(SUITS):
        dividers |= bit(index * suit_size)
    while cards:
        card = highest_bit(cards)
        tops |= bit(card)
        cards &= bits_below(highest_bit(dividers & bits_below(card + 1)))
    return tops


cdef inline Mask cards_to_try(const TrickGamePosition* position, int hero) noexcept nogil:
    """Of cards that do the same in this trick, the highest is the best to be rid of."""
    cdef const Tricks* tricks = &position.tricks
    cdef Mask legal = rules.sift(position, 0).moves
    cdef Mask special = solving.special_cards(position)
    cdef Mask winning = bit(tricks.winning_strength) >> 1
    cdef Mask can_win = tricks.suit_led & -winning if tricks.size else ANY_CARD
    cdef Mask dividers
    if position.turn.player == hero:
        dividers = cards_in_play(tricks, rules.num_players(position)) & ~tricks.hands[hero]
    elif count_bits(tricks.hands[hero]) == count_bits(tricks.hands[position.turn.player]):
        dividers = tricks.hands[hero]
    else:
        dividers = winning if tricks.winner == hero else 0
    return legal & special | tops_of_runs(
        legal & ~special, dividers & can_win, solving.suit_size(position)
    )


cdef inline Mask possible_takers(
    const TrickGamePosition* position, int hero, int last_card
) noexcept nogil:
    """The seats that the rivals can give the trick to."""
    cdef const Tricks* tricks = &position.tricks
    cdef int players = rules.num_players(position)
    cdef int seat = tricks.leader
    cdef bint follows = has_bit(tricks.suit_led, last_card)
    cdef Mask takers = <Mask>follows << position.turn.player
    cdef int winner = tricks.winner
    cdef int place
    for place in range(players - 1):
        takers |= <Mask>has_bit(tricks.suit_led, tricks.cards[place]) << seat
        seat = left_of(seat, players)
    if follows and last_card >= tricks.winning_strength:
        winner = position.turn.player
    return takers & ~bit(hero) | bit(winner)


cdef inline void give_trick(TrickGamePosition* position, int seat) noexcept nogil:
    """Before its last card is played."""
    position.tricks.winner = seat
    position.tricks.winning_strength = UNBEATEN


cdef inline void find_heights(
    const TrickGamePosition* position, int hero, CardLayout* heights
) noexcept nogil:
    """For each of the hero's cards, count each rival's lower cards in four bits."""
    cdef int players = rules.num_players(position)
    cdef Mask hand = position.tricks.hands[hero]
    cdef Mask counts, rest, theirs
    cdef int rival
    cdef int seat = hero
    heights.words[0] = heights.words[1] = heights.words[2] = 0
    for rival in range(players - 1):
        seat = left_of(seat, players)
        theirs, counts, rest = position.tricks.hands[seat], heights.words[rival % 3], hand
        while rest:
            counts = counts << 4 | count_bits(theirs & ~rest & (rest - 1))
            rest &= rest - 1
        heights.words[rival % 3] = counts


cdef inline Mask relaxed_win_ranks(const TrickGamePosition* position, int hero) noexcept nogil:
    """In each suit, the order of the cards up to the first of the other side is of no account."""
    cdef int size = solving.suit_size(position)
    cdef Mask in_play = cards_in_play(&position.tricks, rules.num_players(position))
    cdef Mask win_ranks = 0
    cdef Mask own, theirs
    cdef int index
    for index in range(SUITS):
        own = position.tricks.hands[hero] & bits_below(size) << index * size
        theirs = in_play & ~own & bits_below(size) << index * size
        if own and theirs:
            win_ranks |= from_card_up(max(lowest_bit(own), lowest_bit(theirs)), size)
    return win_ranks
