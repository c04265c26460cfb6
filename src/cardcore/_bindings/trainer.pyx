"""Runs the steps of training on threads, and the duels that its learning curve is made of."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, uint16_t, uint64_t

from cardcore._bindings.arguments cimport read_count, read_seed, read_threads
from cardcore._bindings.cpu cimport kernel_vtable
from cardcore._bindings.engine cimport Engine, checked_engine
from cardcore._bindings.network cimport address_of, aligned_zeros, learning_kernel, network_of
from cardcore._bindings.sharing cimport end_claim, try_claim
from cardcore._bindings.threads cimport run_in_chunks
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_LENGTH
from cardcore.base.rng cimport FOR_DEAL, Rng, seed_rng
from cardcore.base.units cimport WIDTH
from cardcore.games.history cimport World
from cardcore.games.position cimport AnyPosition
from cardcore.network.dealing cimport deal_world
from cardcore.network.gradient cimport GRADIENT_SCALE, set_table
from cardcore.network.vtable cimport Tables
from cardcore.network.self_play cimport Choice, Lesson, Workbench
from cardcore.network.features_vtable cimport Features, Network
from cardcore.parts.features.active cimport column_of

from cardcore._bindings.network import layout_of

cdef enum:
    # Each thread has a gradient of its own, and more would have too few deals to a step.
    MOST_THREADS = 64
    ROWS_PER_CHUNK = 1024
    DUELS_PER_CHUNK = 64

cdef struct Step:
    Lesson lesson
    Workbench* benches
    int num_benches
    uint64_t first
    uint64_t deals

cdef struct Duel:
    const Lesson* lesson
    const Network* policies[2]
    double* leads


cdef void learn_at_bench(void* context, uint64_t bench, uint64_t count) noexcept nogil:
    cdef const Step* step = <const Step*>context
    cdef uint64_t deal = bench
    while deal < step.deals:
        learning_kernel().learn_from_deal(&step.lesson, &step.benches[bench], step.first + deal)
        deal += step.num_benches


cdef void play_duels(void* context, uint64_t first, uint64_t count) noexcept nogil:
    """In each deal the first policy has every other seat, and then the rest."""
    cdef const Duel* duel = <const Duel*>context
    cdef const Lesson* lesson = duel.lesson
    cdef const Network* by_seat[MAX_SEATS]
    cdef double returns[MAX_SEATS]
    cdef World dealt, world
    cdef World* played = &world
    cdef Rng rng
    cdef uint64_t number
    cdef int side, seat
    for number in range(first, first + count):
        seed_rng(&rng, lesson.seed, FOR_DEAL, number)
        # Each set of options meets every dealer and direction of the pass.
        deal_world(
            lesson.rules, &lesson.games[number % lesson.num_games], number // lesson.num_games,
            &rng, &dealt,
        )
        for side in range(2):
            world = dealt
            for seat in range(MAX_SEATS):
                by_seat[seat] = duel.policies[(seat ^ side) & 1]
            learning_kernel().play_out(
                lesson.rules, by_seat, &played, 1, MAX_LENGTH, 0, &rng, NULL, NULL
            )
            lesson.rules.returns(&world.position, returns)
            for seat in range(side, world.position.turn.players, 2):
                duel.leads[number] += returns[seat]
        duel.leads[number] = 2 * duel.leads[number] / dealt.position.turn.players


cdef dict record_of(const Choice* choice, int players):
    cdef int index, column, group, seat
    shared = [choice.moves.shared[0][index] for index in range(choice.moves.num_shared[0])]
    moves = [
        shared + [choice.moves.own[index][column] for index in range(choice.moves.num_own)]
        for column in [column_of(&choice.moves, 0, group) for group in range(choice.groups.count)]
    ]
    seats = [
        [choice.seats.rows[seat][index] for index in range(choice.seats.counts[seat])]
        for seat in range(players)
    ]
    return {
        "seat": choice.seat,
        "moves": moves,
        "sizes": [choice.sizes[index] for index in range(choice.groups.count)],
        "chosen": choice.chosen,
        "seats": seats,
        "values": [choice.values[index] for index in range(players)],
        "targets": [choice.targets[index] for index in range(players)],
    }


@cython.final
cdef class Trainer:
    """A policy and its critic as floats, which start at 0. It serves one call at a time.

    `games` are one game under several sets of options.
    """

    cdef Step step
    cdef Tables tables
    cdef Engine engine
    cdef list arrays  # they own the memory that the structs point to
    cdef object gradients
    cdef bint is_busy
    cdef readonly object policy, critic
    cdef readonly object steps  # for each row of the two: 0 until it has been changed

    def __cinit__(self, games, seed, threads):
        cdef list engines = [checked_engine(game) for game in games]
        cdef AnyPosition* options = <AnyPosition*>self.own(len(engines) * sizeof(AnyPosition))
        cdef int* targets = <int*>self.own(len(engines) * sizeof(int))
        cdef int benches = min(read_threads(threads), <int>MOST_THREADS)
        cdef int index
        self.engine = engines[0]
        for index in range(len(engines)):
            options[index] = (<Engine>engines[index]).blank
            targets[index] = (<Engine>engines[index]).match_target
            if options[index].turn.kind != options[0].turn.kind:
                raise ValueError("one policy can learn only one game")
        self.step.lesson.rules = self.engine.rules
        self.step.lesson.features = <const Features*>kernel_vtable("features", options[0].turn.kind)
        self.step.lesson.games = options
        self.step.lesson.targets = targets
        self.step.lesson.num_games = len(engines)
        self.step.lesson.seed = read_seed(seed)
        self.step.num_benches = benches
        self.step.benches = <Workbench*>self.own(benches * sizeof(Workbench))
        self.make_tables(benches)

    cdef int claim(self) except -1:
        if not try_claim(&self.is_busy):
            raise RuntimeError("this trainer is in use by another call")
        return 0

    cdef void* own(self, size_t size) except NULL:
        self.arrays = [*(self.arrays or ()), np.zeros(size, np.uint8)]
        return address_of(self.arrays[-1])

    cdef int make_tables(self, int benches) except -1:
        _, policy_shape, critic_shape = layout_of(self.engine)
        cdef size_t policy_rows = policy_shape[0]
        cdef size_t rows = policy_rows + critic_shape[0]
        cdef int32_t* gradient
        cdef int index
        weights = aligned_zeros((rows, WIDTH), np.float32)
        self.policy, self.critic = weights[:policy_rows], weights[policy_rows:]
        self.steps = np.zeros(rows, np.uint16)
        self.gradients = aligned_zeros((benches, rows, WIDTH), np.int32)
        self.tables = Tables(
            weights=<float*>address_of(weights),
            squares=<float*>self.own(weights.nbytes),
            steps=<uint16_t*>address_of(self.steps),
            gradients=<int32_t*>address_of(self.gradients),
            num_rows=rows,
            num_gradients=benches,
            rate=0,
        )
        for index in range(benches):
            gradient = self.tables.gradients + index * rows * WIDTH
            self.step.benches[index].policy_gradient = gradient
            self.step.benches[index].critic_gradient = gradient + policy_rows * WIDTH
        return 0

    def play(self, first, deals, *, entropy_bonus, pull, trace_decay, least_slope, match_share=0):
        """Play so many deals from number `first` on, and add up their gradients."""
        cdef Lesson* lesson = &self.step.lesson
        self.claim()
        try:
            self.step.first = read_count(first)
            self.step.deals = read_count(deals)
            lesson.entropy_bonus = entropy_bonus
            lesson.pull = pull
            lesson.trace_decay = trace_decay
            lesson.least_slope = least_slope
            lesson.match_share = match_share
            set_table(&lesson.policy, <float*>address_of(self.policy))
            set_table(&lesson.critic, <float*>address_of(self.critic))
            run_in_chunks(
                learn_at_bench, &self.step, self.step.num_benches, 1, self.step.num_benches, False
            )
        finally:
            end_claim(&self.is_busy)

    def climb(self, float rate):
        """Take one step along the gradient, and clear it."""
        self.claim()
        try:
            self.tables.rate = rate
            run_in_chunks(
                learning_kernel().step_rows, &self.tables, self.tables.num_rows, ROWS_PER_CHUNK,
                self.step.num_benches, False,
            )
        finally:
            end_claim(&self.is_busy)

    def leads(self, one, other, deals):
        """Return the lead of one policy's best moves over another's, in each of so many deals."""
        cdef Duel duel
        leads = np.zeros(read_count(deals))
        duel.lesson = &self.step.lesson
        duel.leads = <double*>address_of(leads)
        duel.policies[0] = network_of(self.engine, one)
        duel.policies[1] = network_of(self.engine, other)
        run_in_chunks(play_duels, &duel, len(leads), DUELS_PER_CHUNK, self.step.num_benches)
        return leads

    def workings(self):
        """Return the first thread's last choices, and the gradient, to check it numerically."""
        cdef const Workbench* bench = self.step.benches
        cdef int index
        self.claim()
        try:
            choices = [
                record_of(&bench.choices[index], bench.players)
                for index in range(bench.num_choices)
            ]
            return choices, self.gradients.sum(axis=0) / GRADIENT_SCALE
        finally:
            end_claim(&self.is_busy)
