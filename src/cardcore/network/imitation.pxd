# cython: language_level=3, cdivision=True
"""Imitation: descends the cross-entropy -sum(p[m] * log(q[m])) of a pupil q to a teacher p.

The critic takes no part.
"""

from libc.stdint cimport uint32_t, uint64_t, uint8_t

from cardcore.base.moveset cimport MAX_MOVES
from cardcore.base.rng cimport FOR_PLAYOUTS, Rng, random_word, seed_rng
from cardcore.games.history cimport History, World
from cardcore.network.forward cimport MOST_SCORES, weigh_one
from cardcore.network.gradient cimport backward_moves
from cardcore.network.self_play cimport (
    Choice,
    FixedPolicy,
    Lesson,
    Workbench,
    choose_group,
    draw_deal,
    thin_out,
    unit_draw,
)
from cardcore.network.softmax cimport best_group, forced_move, list_moves, move_in_group, share_out


cdef inline void imitate_choice(
    const Lesson* lesson, Workbench* bench, const float* wanted, Rng* rng
) noexcept nogil:
    """The pupil has made the bench's first choice. `wanted` is p, for the legal moves in order."""
    cdef const Choice* choice = bench.choices
    cdef float slopes[MAX_MOVES]
    cdef float highest = -1
    cdef int num_moves = 0
    cdef int teachers_best = 0
    cdef int pupils_best = 0
    cdef int group
    for group in range(choice.groups.count):
        slopes[group] = -choice.chances[group]
        for _ in range(choice.sizes[group]):
            slopes[group] += wanted[num_moves]
            if wanted[num_moves] > highest:
                highest, teachers_best = wanted[num_moves], group
            num_moves += 1
        if choice.log_chances[group] > choice.log_chances[pupils_best]:
            pupils_best = group
    bench.asked += 1
    bench.foretold += pupils_best == teachers_best
    if lesson.is_held_out:
        return
    for group in range(choice.groups.count):
        slopes[group] += lesson.pull * (
            <float>choice.sizes[group] / num_moves - choice.chances[group]
        )
    thin_out(slopes, choice.groups.count, lesson.least_slope, rng)
    backward_moves(
        &lesson.policy, &choice.moves, choice.groups.count, choice.of_moves, slopes,
        bench.policy_gradient,
    )


cdef inline void ask_teacher(
    const FixedPolicy* teacher, const World* world, const Choice* choice, float* wanted
) noexcept nogil:
    """Write p for the legal moves in order."""
    cdef uint64_t weights[MOST_SCORES]
    cdef float by_group[MAX_MOVES]
    cdef float total = 0
    cdef int group, best
    weigh_one(teacher.network, world, &choice.groups, teacher.inverse_temperature, weights)
    if not teacher.inverse_temperature:
        best = best_group(weights, choice.groups.count)
        for group in range(choice.groups.count):
            weights[group] = group == best
    for group in range(choice.groups.count):
        total += weights[group] * choice.sizes[group]
    for group in range(choice.groups.count):
        by_group[group] = weights[group] / total
    share_out(&choice.groups, by_group, wanted)


cdef inline void play_as_pupil(
    const Lesson* lesson, Workbench* bench, uint64_t number
) noexcept nogil:
    """The pupil plays every seat of a deal, and imitates the lesson's teacher if there is one.

    If not, the deal and its moves go to `lesson.histories`, for a teacher in Python.
    """
    cdef Choice* choice = bench.choices
    cdef float wanted[MAX_MOVES]
    cdef History* history = NULL
    cdef World world
    cdef Rng rng
    cdef uint64_t random
    cdef int move
    draw_deal(lesson, number, &rng, &world)
    if lesson.teacher.network == NULL:
        history = &lesson.histories[number - lesson.first]
        history.deal, history.length = world.deal, 0
    lesson.features.group_moves(&world.position, &world.facts, &choice.groups)
    while True:
        random = random_word(&rng)
        if choice.groups.count == 1:
            move = forced_move(&choice.groups, <uint32_t>random)
        else:
            choose_group(lesson, &world, choice, unit_draw(random))
            move = move_in_group(&choice.groups, choice.chosen, <uint32_t>random)
            if history == NULL:
                ask_teacher(&lesson.teacher, &world, choice, wanted)
                imitate_choice(lesson, bench, wanted, &rng)
        if history != NULL:
            history.moves[history.length] = move
            history.length += 1
        if not lesson.features.play_and_group(&world.position, &world.facts, move, &choice.groups):
            break


cdef inline void start_world(
    const Lesson* lesson, const History* history, int length, World* world
) noexcept nogil:
    """After so many of the history's moves, under the lesson's first options."""
    world.position, world.deal, world.target = lesson.games[0], history.deal, lesson.targets[0]
    lesson.rules.replay_with_facts(
        &world.position, &world.facts, &world.deal, history.moves, length
    )


cdef inline void imitate_example(
    const Lesson* lesson, Workbench* bench, uint64_t number
) noexcept nogil:
    """One of `lesson.histories`, which is unfinished, with its row of `lesson.wanted`."""
    cdef size_t row = number - lesson.first
    cdef Choice* choice = bench.choices
    cdef uint8_t moves[MAX_MOVES]
    cdef float wanted[MAX_MOVES]
    cdef World world
    cdef Rng rng
    cdef int index
    start_world(lesson, &lesson.histories[row], lesson.histories[row].length, &world)
    lesson.features.group_moves(&world.position, &world.facts, &choice.groups)
    if choice.groups.count > 1:
        choose_group(lesson, &world, choice, 0)
        for index in range(list_moves(&choice.groups, moves)):
            wanted[index] = lesson.wanted[row * lesson.num_moves + moves[index]]
        seed_rng(&rng, lesson.seed, FOR_PLAYOUTS, number)
        imitate_choice(lesson, bench, wanted, &rng)
