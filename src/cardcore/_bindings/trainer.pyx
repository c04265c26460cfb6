"""Runs the steps of training on threads, and the duels that its learning curve is made of."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, uint16_t, uint64_t

from cardcore._bindings.arguments cimport read_count, read_seed, read_threads
from cardcore._bindings.batch_input cimport is_same_game
from cardcore._bindings.cpu cimport kernel_vtable
from cardcore._bindings.engine cimport Engine, checked_engine
from cardcore._bindings.network cimport address_of, aligned_zeros, learning_kernel, network_of
from cardcore._bindings.public_state cimport snapshot
from cardcore._bindings.sharing cimport end_claim, try_claim
from cardcore._bindings.state cimport State, new_state
from cardcore._bindings.threads cimport run_in_chunks
from cardcore.base.bits cimport Mask, bit, has_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_LENGTH
from cardcore.base.rng cimport FOR_DEAL, Rng, seed_rng
from cardcore.base.units cimport WIDTH
from cardcore.games.history cimport History, World
from cardcore.games.position cimport AnyPosition
from cardcore.network.dealing cimport deal_world
from cardcore.network.gradient cimport GRADIENT_SCALE, set_table
from cardcore.network.imitation cimport start_world
from cardcore.network.vtable cimport Tables, Task
from cardcore.network.self_play cimport Choice, FixedPolicy, Lesson, Workbench
from cardcore.network.softmax cimport inverse_of
from cardcore.network.features_vtable cimport Features, Network
from cardcore.parts.features.active cimport Groups, column_of
from cardcore.parts.turn cimport PHASE_OVER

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
    Task task
    uint64_t count  # of deals or examples

cdef struct Duel:
    const Lesson* lesson
    const Network* policies[2]
    double* leads


cdef void learn_at_bench(void* context, uint64_t bench, uint64_t count) noexcept nogil:
    cdef const Step* step = <const Step*>context
    cdef uint64_t item = bench
    while item < step.count:
        step.task(&step.lesson, &step.benches[bench], step.lesson.first + item)
        item += step.num_benches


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


cdef int read_fixed(Engine game, tuple given, FixedPolicy* fixed) except -1:
    """It is valid while `given` lives. No policy means uniform play."""
    policy, temperature = given
    fixed.network = NULL if policy is None else network_of(game, policy)
    fixed.inverse_temperature = inverse_of(temperature)
    return 0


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

    `games` are one game under several sets of options. States are under the first.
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
        self.step.lesson.num_moves = self.engine.shape.num_moves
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

    cdef int run(self, Task task, first, count) except -1:
        cdef Step* step = &self.step
        cdef int index
        step.task, step.lesson.first, step.count = task, read_count(first), read_count(count)
        set_table(&step.lesson.policy, <float*>address_of(self.policy))
        set_table(&step.lesson.critic, <float*>address_of(self.critic))
        for index in range(step.num_benches):
            step.benches[index].asked = step.benches[index].foretold = 0
        return run_in_chunks(learn_at_bench, step, step.num_benches, 1, step.num_benches, False)

    cdef tuple tally(self):
        """How many choices of the last run the pupil foretold, and how many there were."""
        cdef int index
        return (
            sum([self.step.benches[index].foretold for index in range(self.step.num_benches)]),
            sum([self.step.benches[index].asked for index in range(self.step.num_benches)]),
        )

    cdef int copy_history(self, State state, History* history) except -1:
        if state is None or not is_same_game(state.engine, self.engine):
            raise ValueError(f"each state must be of {self.engine!r}")
        history[0] = snapshot(state)[0]
        return 0

    def play(
        self, first, deals, *, entropy_bonus, pull, trace_decay, least_slope, match_share=0,
        tuple rivals not None=(), rotates=False,
    ):
        """Play so many deals from number `first` on, and add up their gradients.

        `rivals` has None for each seat of the learner, and else (policy or None, temperature).
        """
        cdef Lesson* lesson = &self.step.lesson
        cdef int seat
        self.claim()
        try:
            lesson.entropy_bonus = entropy_bonus
            lesson.pull = pull
            lesson.trace_decay = trace_decay
            lesson.least_slope = least_slope
            lesson.match_share = match_share
            lesson.rival_seats, lesson.rotates = 0, rotates
            for seat, rival in enumerate(rivals[:MAX_SEATS]):
                if rival is not None:
                    read_fixed(self.engine, rival, &lesson.rivals[seat])
                    lesson.rival_seats |= bit(seat)
            self.run(learning_kernel().learn_from_deal, first, deals)
        finally:
            end_claim(&self.is_busy)

    def imitate_policy(self, first, deals, teacher, *, pull, least_slope, match_share):
        """Play so many deals, and add up the gradients towards a (policy, temperature).

        Return how many of its choices were foretold, and how many there were.
        """
        cdef Lesson* lesson = &self.step.lesson
        self.claim()
        try:
            read_fixed(self.engine, teacher, &lesson.teacher)
            if lesson.teacher.network == NULL:
                raise TypeError("the teacher must be a policy")
            lesson.is_held_out = False
            lesson.pull, lesson.least_slope, lesson.match_share = pull, least_slope, match_share
            self.run(learning_kernel().play_as_pupil, first, deals)
            return self.tally()
        finally:
            end_claim(&self.is_busy)

    def played_deals(self, first, deals, *, match_share):
        """Return the states of so many deals that the policy plays. It learns nothing."""
        cdef Lesson* lesson = &self.step.lesson
        cdef Py_ssize_t count = read_count(deals)
        memory = np.empty((count, sizeof(History)), np.uint8)
        cdef History* played = <History*>address_of(memory)
        cdef Py_ssize_t row
        if lesson.num_games > 1:
            raise ValueError("only a trainer with one set of options gives states")
        self.claim()
        try:
            lesson.teacher.network, lesson.histories, lesson.match_share = NULL, played, match_share
            self.run(learning_kernel().play_as_pupil, first, count)
        finally:
            end_claim(&self.is_busy)
        return [
            new_state(self.engine, &played[row].deal, played[row].moves, played[row].length)
            for row in range(count)
        ]

    def choices_in(self, state, Mask seats):
        """Return the states before the moves of some seats that were not forced, and the moves."""
        cdef const Features* features = self.step.lesson.features
        cdef list states = [], moves = []
        cdef History history
        cdef Groups groups
        cdef World world
        cdef int index
        self.copy_history(state, &history)
        start_world(&self.step.lesson, &history, 0, &world)
        if history.length:
            features.group_moves(&world.position, &world.facts, &groups)
        for index in range(history.length):
            if groups.count > 1 and has_bit(seats, world.position.turn.player):
                states.append(new_state(self.engine, &history.deal, history.moves, index))
                moves.append(history.moves[index])
            features.play_and_group(&world.position, &world.facts, history.moves[index], &groups)
        return states, moves

    def imitate(self, first, states, wanted, *, pull=0, least_slope=0, is_held_out=False):
        """Add up the gradients towards a row of probabilities in each state, unless held out.

        `first` seeds the rounding of small slopes. Return what `imitate_policy` does.
        """
        cdef Lesson* lesson = &self.step.lesson
        cdef list listed = list(states)
        rows = np.array(wanted, np.float32, order="C").reshape(len(listed), lesson.num_moves)
        memory = np.empty((len(listed), sizeof(History)), np.uint8)
        cdef History* histories = <History*>address_of(memory)
        cdef Py_ssize_t row
        for row, state in enumerate(listed):
            self.copy_history(state, &histories[row])
            if histories[row].position.turn.phase == PHASE_OVER:
                raise ValueError("a deal that is over has no choice to imitate")
        self.claim()
        try:
            lesson.histories, lesson.wanted = histories, <const float*>address_of(rows)
            lesson.pull, lesson.least_slope, lesson.is_held_out = pull, least_slope, is_held_out
            self.run(learning_kernel().imitate_example, first, len(listed))
            return self.tally()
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
