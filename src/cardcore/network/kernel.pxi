"""The network, as a chooser, as an evaluator and in training.

It reaches a game through its `Features`.
"""

from cpython.pycapsule cimport PyCapsule_New
from libc.math cimport logf
from libc.stdint cimport uint32_t, uint64_t, uint8_t

from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_LENGTH, MAX_MOVES, MoveSet
from cardcore.base.rng cimport Rng, random_word
from cardcore.base.units cimport WIDTH, WIDTH_IN_WORDS, Words, each_word
from cardcore.games.history cimport World
from cardcore.network.gradient cimport is_blank, move_gradient, step_row
from cardcore.network.vtable cimport Learning, Logits, Tables
from cardcore.network.network cimport (
    best_move,
    find_odds,
    list_chances,
    move_by_odds,
    score_seats,
    sharpness_at,
)
from cardcore.network.self_play cimport learn_from_deal
from cardcore.network.shared_prefix cimport play_out_in_company
from cardcore.network.features_vtable cimport Features, Network
from cardcore.games.vtable cimport Rules
from cardcore.network.values cimport add_scores
from cardcore.parts.features.rows cimport Groups
from cardcore.parts.turn cimport PHASE_OVER, Shape
from cardcore.search.interfaces cimport Chooser, Evaluator, choose_evenly, value_by_playout


cdef int move_probabilities(
    const World* world, const Chooser* chooser, uint8_t* moves, float* chances
) noexcept nogil:
    cdef uint64_t sharpness = sharpness_at(chooser.temperature)
    cdef Groups groups
    chooser.network.features.group_moves(&world.position, &world.facts, &groups)
    return list_chances(chooser.network, world, &groups, sharpness, moves, chances)


cdef int next_move(
    const World* world, const Chooser* chooser, const Groups* groups, uint64_t sharpness, Rng* rng
) noexcept nogil:
    """A forced move takes a random number too, so playouts that share them stay in step."""
    cdef uint32_t odds[MAX_MOVES]
    if sharpness == 0:
        return best_move(chooser.network, world, groups)
    cdef uint32_t total = find_odds(chooser.network, world, groups, sharpness, odds)
    return move_by_odds(groups, odds, total, random_word(rng))


cdef int choose(const World* world, const Chooser* chooser, Rng* rng) noexcept nogil:
    cdef Groups groups
    chooser.network.features.group_moves(&world.position, &world.facts, &groups)
    return next_move(world, chooser, &groups, sharpness_at(chooser.temperature), rng)


cdef inline bint play_to_horizon(
    World* world, const Chooser* chooser, Rng* rng, int horizon
) noexcept nogil:
    """Make so many moves, and then the forced ones. Say whether the deal goes on."""
    cdef const Features* features = chooser.network.features
    cdef uint64_t sharpness = sharpness_at(chooser.temperature)
    cdef Groups groups
    cdef int move
    if world.position.turn.phase == PHASE_OVER:
        return False
    features.group_moves(&world.position, &world.facts, &groups)
    while horizon > 0 or groups.count == 1:
        move = next_move(world, chooser, &groups, sharpness, rng)
        if not features.play_and_group(&world.position, &world.facts, move, &groups):
            return False
        horizon -= 1
    return True


cdef void play_out(World* world, const Chooser* chooser, Rng* rng) noexcept nogil:
    play_to_horizon(world, chooser, rng, MAX_LENGTH)


cdef void value_by_critic(
    World* world, const Evaluator* evaluator, Rng* rng, float* values
) noexcept nogil:
    """It judges only real choices, since it has learned only those."""
    cdef const Chooser* chooser = evaluator.chooser
    cdef Shape shape = chooser.rules.shape(&world.position)
    cdef float unit = chooser.network.features.feature_set(&world.position).return_unit
    cdef int seat
    if not play_to_horizon(world, chooser, rng, evaluator.horizon):
        value_by_playout(world, evaluator, rng, values)
        return
    score_seats(chooser.network.critic, world, values)
    add_scores(chooser.rules, world, &shape, shape.score_sign / unit, values)
    for seat in range(shape.players):
        values[seat] *= unit


cdef inline Chooser chooser_for(const Network* policy, float temperature) noexcept nogil:
    cdef Chooser chooser = learning.chooser
    chooser.rules = policy.rules
    chooser.network = policy
    chooser.temperature = temperature
    return chooser


cdef void logits_of_worlds(
    const Network* policy, const World* const* worlds, int count, Logits* out
) noexcept nogil:
    cdef Chooser chooser = chooser_for(policy, 1)
    cdef int row, index
    for row in range(count):
        out[row].count = 0
        if worlds[row].position.turn.phase != PHASE_OVER:
            out[row].count = move_probabilities(
                worlds[row], &chooser, out[row].moves, out[row].logits
            )
        for index in range(out[row].count):
            out[row].logits[index] = logf(out[row].logits[index])


cdef void choose_in_worlds(
    const Network* policy, const World* const* worlds, int count, float temperature, Rng* rngs,
    uint8_t* moves,
) noexcept nogil:
    cdef Chooser chooser = chooser_for(policy, temperature)
    cdef int row
    for row in range(count):
        moves[row] = choose(worlds[row], &chooser, &rngs[row])


cdef void play_out_worlds(
    const Rules* rules, const Network* const* by_seat, World* const* worlds, int count,
    int horizon, float temperature, Rng* rngs, uint8_t* moves, int* lengths,
) noexcept nogil:
    cdef Chooser chooser
    cdef World* world
    cdef MoveSet legal
    cdef int row, length, move
    chooser.rules = rules
    chooser.temperature = temperature
    for row in range(count):
        world = worlds[row]
        length = 0
        while length < horizon and world.position.turn.phase != PHASE_OVER:
            chooser.network = by_seat[world.position.turn.player]
            if chooser.network == NULL:
                move = choose_evenly(world, &chooser, &rngs[row])
            else:
                move = choose(world, &chooser, &rngs[row])
            rules.advance(world, move, &legal)
            if moves != NULL:
                moves[<size_t>row * MAX_LENGTH + length] = move
            length += 1
        if moves != NULL:
            lengths[row] = length


cdef void values_of_worlds(
    const Network* critic, const World* const* worlds, int count, float* out
) noexcept nogil:
    cdef Chooser chooser = chooser_for(critic, 0)
    cdef double returns[MAX_SEATS]
    cdef float* values
    cdef World world
    cdef Shape shape
    cdef float unit
    cdef int row, seat
    for row in range(count):
        world = worlds[row][0]
        values = out + <size_t>row * MAX_SEATS
        shape = critic.rules.shape(&world.position)
        unit = critic.features.feature_set(&world.position).return_unit
        if play_to_horizon(&world, &chooser, NULL, 0):
            score_seats(critic, &world, values)
            add_scores(critic.rules, &world, &shape, shape.score_sign / unit, values)
            for seat in range(shape.players):
                values[seat] *= unit
        else:
            critic.rules.returns(&world.position, returns)
            for seat in range(shape.players):
                values[seat] = returns[seat]


cdef void step_rows(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef Tables* tables = <Tables*>context
    cdef Words total[WIDTH_IN_WORDS]
    cdef size_t row
    cdef int part, index
    for row in range(first, first + count):
        for part in range(WIDTH_IN_WORDS):
            total[part] = each_word(0)
        for index in range(tables.num_gradients):
            move_gradient(
                <Words*>(tables.gradients + (index * tables.num_rows + row) * WIDTH), total
            )
        if not is_blank(total):
            step_row(
                tables.weights + row * WIDTH, tables.squares + row * WIDTH, &tables.steps[row],
                total, tables.rate,
            )


cdef Learning learning
learning.logits = logits_of_worlds
learning.choose = choose_in_worlds
learning.play_out = play_out_worlds
learning.values = values_of_worlds
learning.chooser.move_probabilities = move_probabilities
learning.chooser.choose = choose
learning.chooser.play_out = play_out
learning.value_by_critic = value_by_critic
learning.play_out_in_company = play_out_in_company
learning.learn_from_deal = learn_from_deal
learning.step_rows = step_rows


def table(int kind):
    """Return a capsule that points to the table, which is the same for every kind of game."""
    return PyCapsule_New(&learning, NULL, NULL)
