# cython: language_level=3, cdivision=True
"""Compresses a history for a slot, and rebuilds the `World` that a tensor or a policy reads.

A world does not fit in a cardcore_position, and keeping its facts would slow every `play`. So a
slot only lists the cards played, and the facts are worked out when they are needed.
"""

from libc.string cimport memcpy, memset

from cardcore.base.bits cimport Mask, bit, count_bits
from cardcore.base.choices cimport random_set_bit
from cardcore.base.deck cimport MAX_SEATS, Deal, dealer_of
from cardcore.base.rng cimport FOR_WORLDS, Rng, seed_rng
from cardcore.c_api.types cimport CompactHistory, Slot, CardsPlayed
from cardcore.games.four_a_four.facts cimport recall_seat
from cardcore.games.history cimport History, World
from cardcore.games.position cimport AnyPosition, has_tricks, passing_in
from cardcore.games.vtable cimport Rules
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.passing cimport Passing, giver_to, picked_by
from cardcore.parts.turn cimport NOBODY, PHASE_PASS


cdef inline int count_cards_played(const History* history) noexcept nogil:
    cdef const Mask* held = &history.position.trick_game.tricks.hands[0]
    cdef int count = 0
    cdef int seat
    if history.position.turn.phase != PHASE_PASS:
        for seat in range(history.position.turn.players):
            count += count_bits(history.deal.hands[seat]) - count_bits(held[seat])
    return count


cdef inline void compress_history(
    const Rules* rules, const History* history, int target, CompactHistory* compact
) noexcept nogil:
    cdef CardsPlayed* played = &compact.play.played
    cdef AnyPosition opened = history.position
    cdef int on_table = history.deal.setup.trick_size
    cdef int before_cards = 0
    cdef PublicFacts facts
    memset(compact, 0, sizeof(CompactHistory))
    if has_tricks(&opened):
        before_cards = history.length - count_cards_played(history)
    rules.replay_with_facts(&opened, &facts, &history.deal, history.moves, before_cards)
    compact.gone = facts.gone
    memcpy(compact.totals, history.deal.totals, sizeof(compact.totals))
    compact.target = target
    compact.dealer = dealer_of(&history.deal, opened.turn.players)
    compact.marked_seat = facts.marked_seat
    if not has_tricks(&opened):
        compact.play.legal = history.legal
        return
    played.legal = history.legal.words[0]
    played.length = on_table + history.length - before_cards
    memcpy(played.cards, history.deal.setup.trick, on_table)
    memcpy(played.cards + on_table, history.moves + before_cards, history.length - before_cards)
    played.first_leader = opened.trick_game.tricks.leader
    played.viewer = NOBODY


cdef inline void replay_cards(const Rules* rules, const Slot* slot, World* world) noexcept nogil:
    """What a card shows does not depend on the hands, so they can be blank."""
    cdef const CardsPlayed* played = &slot.compact.play.played
    cdef AnyPosition replayed = slot.position
    cdef Deal blank = world.deal
    cdef int index
    blank.setup.is_given = True
    blank.setup.leader = played.first_leader
    blank.setup.gone = slot.compact.gone
    for index in range(min(<int>played.length, <int>MAX_SEATS)):
        blank.setup.gone &= ~bit(played.cards[index])
    blank.setup.won[0] = count_bits(blank.setup.gone) // replayed.turn.players
    rules.replay_with_facts(&replayed, &world.facts, &blank, played.cards, played.length)


cdef inline void draw_unseen_picks(const CardsPlayed* played, World* world) noexcept nogil:
    """The deal must have the hands as they were after the pass, so the draw is always the same."""
    cdef Passing* passing = passing_in(&world.position)
    cdef int players = world.position.turn.players
    cdef int taker, giver, index
    cdef Mask pool
    cdef Rng rng
    seed_rng(&rng, played.seed_of_picks, FOR_WORLDS, 0)
    for taker in range(players):
        giver = giver_to(passing, taker, players)
        if played.viewer != taker and played.viewer != giver:
            pool = world.deal.hands[taker]
            for index in range(giver * passing.per_seat, (giver + 1) * passing.per_seat):
                passing.picks[index] = random_set_bit(&rng, pool)
                pool ^= bit(passing.picks[index])


cdef inline void give_picks_back(World* world) noexcept nogil:
    cdef const Passing* passing = passing_in(&world.position)
    cdef int players = world.position.turn.players
    cdef Mask picks
    cdef int giver
    for giver in range(players):
        picks = picked_by(passing, giver)
        world.deal.hands[giver] ^= picks
        if world.position.turn.phase != PHASE_PASS:
            world.deal.hands[(giver + passing.offset) % players] ^= picks


cdef inline void rebuild_tricks(const Rules* rules, const Slot* slot, World* world) noexcept nogil:
    cdef const Mask* held = &slot.position.trick_game.tricks.hands[0]
    cdef int seat
    replay_cards(rules, slot, world)
    for seat in range(slot.position.turn.players):
        world.facts.hand_sizes[seat] = count_bits(held[seat])
        world.deal.hands[seat] = held[seat] | (world.facts.played[seat] & ~slot.compact.gone)
    if passing_in(&slot.position) != NULL:
        if slot.compact.play.played.viewer != NOBODY:
            draw_unseen_picks(&slot.compact.play.played, world)
        give_picks_back(world)


cdef inline void rebuild_ranks(World* world) noexcept nogil:
    cdef int seat
    memset(&world.facts, 0, sizeof(PublicFacts))
    for seat in range(world.position.turn.players):
        recall_seat(&world.position.four_a_four, &world.facts, seat)
        world.deal.hands[seat] = world.position.four_a_four.dealt[seat]


cdef inline void rebuild_world(const Rules* rules, const Slot* slot, World* world) noexcept nogil:
    """Of the deal's number it knows only the dealer, and of its set-up only what is gone."""
    world.position = slot.position
    world.target = slot.compact.target
    memset(&world.deal, 0, sizeof(Deal))
    world.deal.number = slot.compact.dealer
    memcpy(world.deal.totals, slot.compact.totals, sizeof(world.deal.totals))
    if has_tricks(&slot.position):
        rebuild_tricks(rules, slot, world)
    else:
        rebuild_ranks(world)
    world.facts.gone = slot.compact.gone
    world.facts.marked_seat = slot.compact.marked_seat
