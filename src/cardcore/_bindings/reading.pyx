"""Runs the reading of rivals, for Python."""

import numpy as np

cimport cython

from cardcore._bindings.arguments cimport Output, open_output, read_int, read_seed
from cardcore._bindings.models cimport reserve
from cardcore._bindings.network cimport address_of, chooser_of
from cardcore._bindings.view cimport View, worlds_of
from cardcore.base.bits cimport bit, count_bits
from cardcore.base.interrupt cimport check_interrupt
from cardcore.base.moveset cimport count_moves
from cardcore.base.rng cimport FOR_WORLDS, Rng, seed_rng
from cardcore.belief.source cimport WorldSource
from cardcore.games.history cimport World
from cardcore.inference.reading cimport Evidence, Inference, read_world, refit_seat
from cardcore.inference.sifting cimport draw_sifted, highest_bar, merit_of
from cardcore.inference.swapping cimport Swapping, draw_by_swaps
from cardcore.search.quota cimport Quota, count_simulation, has_spent, start_quota

cdef enum:
    MOST_WORLDS_READ = 1 << 11  # in one round
    MOST_WORLDS_FOR_BAR = 64
    # Drawing a world and fitting to it cost about as much as weighing so many moves.
    MOVES_PER_DRAW = 3
    # Of the quota. The rounds of the fit end after one, three and six, and the bar has the last.
    PARTS = 7

cdef float SIFTING_TEMPERATURE = 0.4
# Later on, redone passes blur what the play has shown.
cdef double REDO_PASSES_UNTIL_SHARE_PLAYED = 0.3


cdef Quota read_quota(object count, object nanoseconds) except *:
    return start_quota(
        read_int(count, "a count", 1, 2**62), read_int(nanoseconds, "nanoseconds", 0, 2**62)
    )


cdef int read_worlds(
    const Inference* inference, Rng* rng, Quota* quota, int parts, Evidence* evidence, int most
) except -1 nogil:
    """Go on until so many parts of the quota are gone. Return how many, which is at least one."""
    cdef World world
    cdef int count = 0
    while count == 0 or (count < most and not has_spent(quota, parts, PARTS)):
        for _ in range(MOVES_PER_DRAW + read_world(inference, rng, &world, &evidence[count])):
            count_simulation(quota)
        count += 1
    return count


cdef class Reading:
    """A view's worlds, by how likely a policy would have been to make the others' moves in them."""

    def sample_hands(self, count, seed):
        """Return the hands of so many worlds, as masks."""
        cdef Swapping room
        cdef const WorldSource* source = self.open_source(&room)
        cdef int players = self.view.engine.shape.players
        shape = read_int(count, "a count", 0, 1 << 16), players
        cdef Output hands = open_output(None, shape, np.uint64)
        cdef World world
        cdef Rng rng
        cdef int row, seat
        seed_rng(&rng, read_seed(seed), FOR_WORLDS, 0)
        for row in range(shape[0]):
            check_interrupt()
            source.draw_world(source, &rng, &world)
            for seat in range(players):
                hands.array[row, seat] = self.view.engine.rules.pile(&world.position, seat)
        return hands.array

    cdef int begin(self, Inference* inference, View view, object policy) except -1:
        if view.is_over:
            raise ValueError("there is nothing to read once the deal is over")
        chooser_of(view.engine, policy, &inference.chooser)
        inference.seat, inference.received = view.info.seat, view.info.received
        self.view, self.policy, self.worlds = view, policy, worlds_of(view, None)
        inference.sampler = self.worlds.sampler
        return 0

    cdef const WorldSource* open_source(self, Swapping* room) except NULL:
        raise TypeError("a reading must be a SwapReading or a SiftReading")


@cython.final
cdef class SwapReading(Reading):
    """It reads every pass, and does all its work as worlds are drawn, each from the one before."""

    def __cinit__(self, View view not None, policy):
        self.begin(&self.inference, view, policy)
        # Out of turn, a swap could move the card that decides who leads.
        if not view.info.received or count_moves(&view.so_far.legal) == 0:
            raise ValueError("swaps need the view of a mover that has been passed cards")

    cdef const WorldSource* open_source(self, Swapping* room) except NULL:
        room.source.draw_world, room.inference, room.drawn = draw_by_swaps, self.inference, 0
        return &room.source


@cython.final
cdef class SiftReading(Reading):
    """Its worlds are independent. To make one weighs so many moves, or for so long."""

    def __cinit__(self, View view not None, seed, policy, moves, nanoseconds):
        cdef Quota quota = read_quota(moves, nanoseconds)
        cdef Rng rng
        self.begin(&self.sifting.inference, view, policy)
        self.sifting.inference.chooser.temperature = SIFTING_TEMPERATURE
        seed_rng(&rng, read_seed(seed), FOR_WORLDS, view.key())
        self.table = np.ones((view.engine.shape.players + 1, view.engine.shape.num_cards))
        self.sifting.weights = <const double*>address_of(self.table)
        self.sifting.num_cards = view.engine.shape.num_cards
        self.sifting.source.draw_world = draw_sifted
        self.allow_redoing_passes()
        self.fit_weights(&quota, &rng)
        self.set_bar(&quota, &rng)

    def weights(self):
        """Return the weights for single cards, by which worlds are drawn before they are sifted."""
        return self.table.copy()

    cdef const WorldSource* open_source(self, Swapping* room) except NULL:
        return &self.sifting.source

    cdef int allow_redoing_passes(self) except -1:
        cdef Inference* inference = &self.sifting.inference
        cdef View view = self.view
        cdef int played = count_bits(view.facts.played[inference.seat])
        cdef bint is_early = played < REDO_PASSES_UNTIL_SHARE_PLAYED * count_bits(view.info.dealt)
        inference.redoes_passes = is_early and inference.received != 0
        if inference.redoes_passes:
            inference.may_hold = view.facts.played
            for seat, card in np.argwhere(view.marginals()[:-1]).tolist():
                inference.may_hold[seat] |= bit(card)
        return 0

    cdef int fit_weights(self, Quota* quota, Rng* rng) except -1:
        cdef Inference* inference = &self.sifting.inference
        cdef Output memory = reserve(min(quota.simulations, MOST_WORLDS_READ), sizeof(Evidence))
        cdef Evidence* evidence = <Evidence*>memory.data
        cdef double* weights = <double*>address_of(self.table)
        cdef int players = self.view.engine.shape.players
        cdef int parts, count, seat
        for parts in (1, 3, 6):
            if quota.done and has_spent(quota, parts, PARTS):
                continue
            with nogil:
                count = read_worlds(inference, rng, quota, parts, evidence, MOST_WORLDS_READ)
                for seat in range(players):
                    if seat != inference.seat:
                        refit_seat(evidence, count, seat, weights + seat * self.sifting.num_cards)
            self.worlds = worlds_of(self.view, self.table)
            inference.sampler = self.worlds.sampler
        return 0

    cdef int set_bar(self, Quota* quota, Rng* rng) except -1:
        cdef Evidence evidence[MOST_WORLDS_FOR_BAR]
        cdef double merits[MOST_WORLDS_FOR_BAR]
        cdef int players = self.view.engine.shape.players
        cdef int count, index
        with nogil:
            count = read_worlds(
                &self.sifting.inference, rng, quota, PARTS, evidence, MOST_WORLDS_FOR_BAR
            )
            for index in range(count):
                merits[index] = merit_of(&self.sifting, &evidence[index], players)
            self.sifting.bar = highest_bar(merits, count)
        return 0
