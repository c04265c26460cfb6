"""The network in play and in training. It reaches a game through its `Features`."""

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint64_t, uint8_t

from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_MOVES
from cardcore.base.rng cimport Rng
from cardcore.base.units cimport WIDTH, WIDTH_IN_WORDS, Words, each_word
from cardcore.games.history cimport World
from cardcore.games.vtable cimport Rules
from cardcore.network.features_vtable cimport Network, decision_in
from cardcore.network.forward cimport MOST_SCORES, score_seats, weigh_moves
from cardcore.network.gradient cimport is_blank, move_gradient, step_row
from cardcore.network.imitation cimport imitate_example, play_as_pupil
from cardcore.network.rollouts cimport (
    CHUNK,
    choose_in_rows,
    group_unfinished,
    play_forced_moves,
    play_out,
    sort_by_groups,
)
from cardcore.network.self_play cimport learn_from_deal
from cardcore.network.shared_prefix cimport play_out_from
from cardcore.network.softmax cimport (
    Softmax,
    add_up_weights,
    inverse_of,
    list_moves,
    share_out,
    total_weight,
)
from cardcore.network.values cimport add_scores
from cardcore.network.vtable cimport Learning, Tables
from cardcore.parts.features.active cimport Decision, Groups
from cardcore.parts.turn cimport Shape
from cardcore.policies.priors cimport Priors


cdef void write_probabilities(
    const Network* policy, const World* const* worlds, int count, Priors* const* out
) noexcept nogil:
    cdef uint64_t inverse_temperature = inverse_of(1)
    cdef uint64_t all_weights[MOST_SCORES]
    cdef const uint64_t* weights = all_weights
    cdef float by_group[MAX_MOVES]
    cdef Groups groups[CHUNK]
    cdef Decision decisions[CHUNK]
    cdef uint8_t listed[CHUNK]
    cdef uint8_t rows[CHUNK]
    cdef Softmax softmax
    cdef double total
    cdef int size, num_rows, forced, scored, index, row, group
    while count:
        size = min(count, <int>CHUNK)
        for row in range(size):
            out[row].count = 0
        num_rows = group_unfinished(policy.features, worlds, size, groups, listed)
        scored = forced = sort_by_groups(groups, listed, num_rows, rows)
        for index in range(forced):
            row = rows[index]
            out[row].count = list_moves(&groups[row], out[row].moves)
            by_group[0] = <float>1 / out[row].count
            share_out(&groups[row], by_group, out[row].chances)
        for index in range(forced, num_rows):
            decisions[index] = decision_in(worlds[rows[index]], &groups[rows[index]])
        for index in range(forced, num_rows):
            if index == scored:
                scored += weigh_moves(
                    policy, decisions + index, num_rows - index, inverse_temperature, all_weights
                )
                weights = all_weights
            row = rows[index]
            out[row].count = list_moves(&groups[row], out[row].moves)
            add_up_weights(&groups[row], weights, &softmax)
            total = total_weight(&groups[row], &softmax)
            for group in range(groups[row].count):
                by_group[group] = weights[group] / total
            share_out(&groups[row], by_group, out[row].chances)
            weights += groups[row].count
        count, worlds, out = count - size, worlds + size, out + size


cdef void choose_moves(
    const Network* policy, const World* const* worlds, int count, float temperature, Rng* rngs,
    uint8_t* moves,
) noexcept nogil:
    cdef uint64_t inverse_temperature = inverse_of(temperature)
    cdef Groups groups[CHUNK]
    cdef uint8_t rows[CHUNK]
    cdef int size, num_rows
    while count:
        size = min(count, <int>CHUNK)
        num_rows = group_unfinished(policy.features, worlds, size, groups, rows)
        choose_in_rows(policy, worlds, groups, rows, num_rows, inverse_temperature, rngs, moves)
        count, worlds, moves = count - size, worlds + size, moves + size
        if inverse_temperature:
            rngs += size


cdef void play_out_worlds(
    const Rules* rules, const Network* const* by_seat, World* const* worlds, int count,
    int horizon, float temperature, Rng* rngs, uint8_t* moves, int* lengths,
) noexcept nogil:
    play_out(rules, by_seat, worlds, count, horizon, inverse_of(temperature), rngs, moves, lengths)


cdef void write_returns(const Rules* rules, const World* world, float* values) noexcept nogil:
    cdef double returns[MAX_SEATS]
    cdef int seat
    rules.returns(&world.position, returns)
    for seat in range(world.position.turn.players):
        values[seat] = returns[seat]


cdef void value_next_choice(const Network* critic, World* world, float* values) noexcept nogil:
    """The critic has learned only real choices, so the forced moves are made first."""
    cdef Shape shape = critic.rules.shape(&world.position)
    cdef float unit = critic.features.feature_set(&world.position).return_unit
    cdef int seat
    if not play_forced_moves(critic.features, world):
        write_returns(critic.rules, world, values)
        return
    score_seats(critic, world, values)
    add_scores(critic.rules, world, &shape, shape.score_sign / unit, values)
    for seat in range(shape.players):
        values[seat] *= unit


cdef void write_values(
    const Network* critic, const World* const* worlds, int count, float* out
) noexcept nogil:
    cdef World world
    cdef int row
    for row in range(count):
        world = worlds[row][0]
        value_next_choice(critic, &world, out + <size_t>row * MAX_SEATS)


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
learning.probabilities = write_probabilities
learning.choose = choose_moves
learning.play_out = play_out_worlds
learning.values = write_values
learning.play_out_from = play_out_from
learning.learn_from_deal = learn_from_deal
learning.play_as_pupil = play_as_pupil
learning.imitate_example = imitate_example
learning.step_rows = step_rows


def vtable(int kind):
    """Return a capsule that points to the table, which is the same for every kind of game."""
    return PyCapsule_New(&learning, NULL, NULL)
