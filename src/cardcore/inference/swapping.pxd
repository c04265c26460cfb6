# cython: language_level=3, cdivision=True
"""A source of worlds after a pass, which weighs the picks that the seat never saw as well.

Fresh draws cannot do that, since so few random picks are likely. Here each world is made from the
one before by swaps of two cards, which are kept by Metropolis's rule. So, unlike other sources,
this one changes as it is drawn from, and its worlds are not independent.
"""

from libc.stdint cimport uint64_t, uint8_t

from cardcore.base.bits cimport Mask, bit, count_bits, has_bit, lowest_bit
from cardcore.base.choices cimport random_card
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MoveSet, count_moves, has_move
from cardcore.base.rng cimport Rng, random_below, random_fraction
from cardcore.belief.sampler cimport add_public_facts
from cardcore.belief.source cimport WorldSource
from cardcore.games.history cimport History, World
from cardcore.games.position cimport passing_in
from cardcore.inference.reading cimport Inference, Styles, count_in_move, in_any_style
from cardcore.parts.passing cimport Passing
from cardcore.parts.trick cimport Tricks, cards_in_play

# Chosen by how well they foretell the values of moves in Jinx Hearts for six.
cdef enum:
    SWAPS_PER_WORLD = 24
    # Swaps may get stuck, so after so many worlds they start from a fresh draw.
    WORLDS_PER_START = 64
    SWAPS_TO_SETTLE = 200

cdef struct Guess:
    History history  # of which only the deal and the moves are kept up
    World world
    double likelihoods[MAX_SEATS]

cdef struct Swapping:
    WorldSource source
    Inference inference
    uint64_t drawn
    Guess guess


cdef inline Styles styles_for_swaps() noexcept nogil:
    """More are keen than in sifting, since keen play is at a higher temperature here."""
    return Styles(keen=0.65, loose=0.15, aimless=0.2)


cdef inline bint weigh_seats(const Inference* inference, Guess* guess, Mask seats) noexcept nogil:
    """Make the world, and renew the likelihoods of these seats. False if a move is not legal."""
    cdef World* world = &guess.world
    cdef Styles styles[MAX_SEATS]
    cdef Mask unpicked = inference.received
    cdef Mask alike
    cdef int index, move, seat
    world.deal = guess.history.deal
    inference.chooser.rules.replay_with_facts(&world.position, &world.facts, &world.deal, NULL, 0)
    cdef MoveSet legal = inference.chooser.rules.legal_moves(&world.position)
    for seat in range(MAX_SEATS):
        styles[seat] = styles_for_swaps()
    for index in range(guess.history.length):
        move, seat = guess.history.moves[index], world.position.turn.player
        alike = unpicked if has_bit(inference.received, move) else 0
        if not alike and not has_move(&legal, move):
            return False
        if has_bit(seats, seat) and count_moves(&legal) > 1:
            move = count_in_move(inference, world, move, alike, &styles[seat])
        unpicked &= ~bit(move)
        inference.chooser.rules.advance(world, move, &legal)
    for seat in range(world.position.turn.players):
        if has_bit(seats, seat):
            guess.likelihoods[seat] = in_any_style(&styles[seat])
    return True


cdef inline int taker_of_pick(const World* world, int index) noexcept nogil:
    cdef const Passing* passing = passing_in(&world.position)
    return (index // passing.per_seat + passing.offset) % world.position.turn.players


cdef inline Mask pick_and_other(const World* world, Mask known, Rng* rng) noexcept nogil:
    """A pick and another card that its taker has held, or no cards. No hand changes by them."""
    cdef const Passing* passing = passing_in(&world.position)
    cdef int index = random_below(rng, passing.made)
    cdef int taker = taker_of_pick(world, index)
    cdef Mask pick = bit(passing.picks[index])
    cdef Mask held = world.position.trick_game.tricks.hands[taker] | world.facts.played[taker]
    return 0 if pick & known else pick | bit(random_card(rng, held ^ pick))


cdef inline Mask two_unseen(const World* world, Mask known, Rng* rng) noexcept nogil:
    """Two cards that may change places as far as the voids tell, or no cards."""
    cdef const Tricks* tricks = &world.position.trick_game.tricks
    cdef int players = world.position.turn.players
    cdef Mask in_hands = cards_in_play(tricks, players) ^ tricks.on_table
    cdef Mask unseen = (in_hands | tricks.face_down) & ~known
    cdef int seat
    if count_bits(unseen) < 2:
        return 0
    cdef Mask pair = bit(random_card(rng, unseen))
    pair |= bit(random_card(rng, unseen ^ pair))
    for seat in range(players):
        if tricks.hands[seat] & pair:
            if tricks.hands[seat] & pair == pair or world.facts.lacks[seat] & pair:
                return 0
    return pair


cdef inline Mask swap_cards(Guess* guess, Mask pair) noexcept nogil:
    """Swap them in the deal and in the picks. Return the seats that have held either."""
    cdef Mask* dealt = guess.history.deal.hands
    cdef uint8_t* picks = guess.history.moves
    cdef Mask seats = 0
    cdef int seat, index
    for seat in range(guess.world.position.turn.players):
        if dealt[seat] & pair:
            seats |= bit(seat)
            if dealt[seat] & pair != pair:
                dealt[seat] ^= pair
    for index in range(passing_in(&guess.world.position).made):
        if has_bit(pair, picks[index]):
            picks[index] = lowest_bit(pair ^ bit(picks[index]))
            seats |= bit(taker_of_pick(&guess.world, index))
    return seats


cdef inline void try_swap(const Inference* inference, Guess* guess, Rng* rng) noexcept nogil:
    """Each swap is tried as often as the one that undoes it, as Metropolis's rule needs."""
    cdef Mask known = guess.world.deal.hands[inference.seat] | inference.received
    cdef double odds = 1
    cdef Mask pair
    cdef int seat
    if random_below(rng, 2):
        pair = pick_and_other(&guess.world, known, rng)
    else:
        pair = two_unseen(&guess.world, known, rng)
    if pair == 0:
        return
    cdef Guess after = guess[0]
    if weigh_seats(inference, &after, swap_cards(&after, pair)):
        for seat in range(after.world.position.turn.players):
            odds *= after.likelihoods[seat] / guess.likelihoods[seat]
        if odds > random_fraction(rng):
            guess[0] = after


cdef inline void start_afresh(const Inference* inference, Guess* guess, Rng* rng) noexcept nogil:
    inference.sampler.draw_history(inference.sampler, rng, &guess.history)
    add_public_facts(inference.sampler, &guess.world)
    guess.world.position = guess.history.position
    guess.likelihoods[inference.seat] = 1
    weigh_seats(inference, guess, ~bit(inference.seat))
    for _ in range(<int>SWAPS_TO_SETTLE):
        try_swap(inference, guess, rng)


cdef inline void draw_by_swaps(const WorldSource* source, Rng* rng, World* world) noexcept nogil:
    cdef Swapping* swapping = <Swapping*>source
    if swapping.drawn % WORLDS_PER_START == 0:
        start_afresh(&swapping.inference, &swapping.guess, rng)
    for _ in range(<int>SWAPS_PER_WORLD):
        try_swap(&swapping.inference, &swapping.guess, rng)
    swapping.drawn += 1
    world[0] = swapping.guess.world
