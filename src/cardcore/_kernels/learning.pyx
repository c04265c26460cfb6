"""The network, as a chooser and in training. It reaches a game through its `Features`."""

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint64_t, uint8_t

from cardcore._kernels.learning_table cimport Learning, Tables
from cardcore.base.rng cimport Rng, random_word
from cardcore.base.units cimport WIDTH, WIDTH_IN_WORDS, Words, each_word
from cardcore.games.history cimport World
from cardcore.learn.gradient cimport is_blank, move_gradient, step_row
from cardcore.learn.network cimport best_move, drawn_move, list_chances, sharpness_at
from cardcore.learn.self_play cimport learn_from_deal
from cardcore.parts.features.rows cimport Groups
from cardcore.parts.turn cimport PHASE_OVER
from cardcore.search.interfaces cimport Chooser


cdef int weigh_moves(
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
    if sharpness == 0:
        return best_move(chooser.network, world, groups)
    return drawn_move(chooser.network, world, groups, sharpness, random_word(rng))


cdef int choose(const World* world, const Chooser* chooser, Rng* rng) noexcept nogil:
    cdef Groups groups
    chooser.network.features.group_moves(&world.position, &world.facts, &groups)
    return next_move(world, chooser, &groups, sharpness_at(chooser.temperature), rng)


cdef void play_out(World* world, const Chooser* chooser, Rng* rng) noexcept nogil:
    cdef uint64_t sharpness = sharpness_at(chooser.temperature)
    cdef Groups groups
    if world.position.turn.phase == PHASE_OVER:
        return
    chooser.network.features.group_moves(&world.position, &world.facts, &groups)
    while chooser.network.features.play_and_group(
        &world.position, &world.facts, next_move(world, chooser, &groups, sharpness, rng), &groups
    ):
        pass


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
learning.chooser.weigh_moves = weigh_moves
learning.chooser.choose = choose
learning.chooser.play_out = play_out
learning.learn_from_deal = learn_from_deal
learning.step_rows = step_rows


def table(int kind):
    """Return a capsule that points to the table, which is the same for every kind of game."""
    return PyCapsule_New(&learning, NULL, NULL)
