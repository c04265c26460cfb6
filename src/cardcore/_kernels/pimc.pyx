"""Plays each move out in the same sampled worlds, and drops the worse moves as it goes."""

from libc.stdint cimport int64_t

cimport cardcore.search.playing.generic as playing
cimport cardcore.games.rules as rules
from cardcore._view cimport View, draw_world
from cardcore.base.moveset cimport MAX_MOVES, MoveSet, pop_move
from cardcore.base.rng cimport FOR_PLAYOUTS, Rng, random_word, seed_rng
from cardcore.games.hearts.position cimport HeartsPosition
from cardcore.games.position cimport KIND_HEARTS, KIND_JINX, KIND_QUINTO, AnyPosition, Position
from cardcore.parts.turn cimport NOBODY
from cardcore.search.budget cimport count_simulation, has_spent
from cardcore.search.playing.moon cimport can_shoot
from cardcore.search.root cimport Root, findings, first_moves, open_root
from cardcore.search.values cimport final_value

cdef enum:
    # The budget is spent in this many parts, with a cut after each.
    STAGES = 5
    # Four points, as a value. Good players stop a moon more often than the playouts' players do.
    MOON_HANDICAP = 16

# A move, and how the seat plays on after it.
cdef struct Plan:
    int move
    int shooter  # the seat if it plays for the moon, else NOBODY
    int64_t total  # of the seat's values


cdef int list_plans(const Position* seen, Root* root, Plan* plans) noexcept nogil:
    cdef MoveSet moves = first_moves(seen, root)
    cdef int move = pop_move(&moves)
    cdef int count = 0
    while move >= 0:
        plans[count] = Plan(move, NOBODY, 0)
        count += 1
        if Position is HeartsPosition:
            if can_shoot(seen, root.seat):
                plans[count] = Plan(move, root.seat, 0)
                count += 1
        move = pop_move(&moves)
    return count


cdef int try_in_one_world(
    const Position* seen, Root* root, Plan* plans, int count
) except -1 nogil:
    """The plans share their random numbers too, so that luck cancels out between them."""
    cdef AnyPosition world
    cdef Position position
    cdef Rng shared, rng
    cdef int index
    draw_world(root.sampler, &root.rng, &world)
    seed_rng(&shared, random_word(&root.rng), FOR_PLAYOUTS, 0)
    for index in range(count):
        position = (<Position*>&world)[0]
        rng = shared
        rules.play(&position, plans[index].move)
        playing.play_on(&position, plans[index].shooter, &rng)
        plans[index].total += final_value(&position, root.seat)
        if plans[index].shooter != NOBODY:
            plans[index].total -= MOON_HANDICAP
        count_simulation(&root.budget)
    return 0


cdef void sort_best_first(Plan* plans, int count) noexcept nogil:
    cdef int index, place
    cdef Plan plan
    for index in range(1, count):
        plan, place = plans[index], index
        while place and plans[place - 1].total < plan.total:
            plans[place] = plans[place - 1]
            place -= 1
        plans[place] = plan


cdef int compare_plans(const Position* seen, Root* root) except -1 nogil:
    cdef Plan plans[MAX_MOVES]
    cdef int count = list_plans(seen, root, plans)
    cdef int64_t worlds = 0
    cdef int index, stage
    for stage in range(1, STAGES + 1):
        while worlds == 0 or not has_spent(&root.budget, stage, STAGES):
            try_in_one_world(seen, root, plans, count)
            worlds += 1
        sort_best_first(plans, count)
        # From worst to best, so that a move is reported by its better plan.
        for index in range(count - 1, -1, -1):
            root.visits[plans[index].move] = worlds
            root.totals[plans[index].move] = plans[index].total
        count = count // 2 + 1
    return 0


def search(View view not None, seed, simulations, nanoseconds):
    """Return a dict from each move tried to its worlds and the mean return in them."""
    cdef const AnyPosition* seen = &view.so_far.position
    cdef Root root
    open_root(&root, view, seed, simulations, nanoseconds)
    with nogil:
        if seen.turn.kind == KIND_HEARTS:
            compare_plans(&seen.hearts, &root)
        elif seen.turn.kind == KIND_JINX:
            compare_plans(&seen.jinx, &root)
        elif seen.turn.kind == KIND_QUINTO:
            compare_plans(&seen.quinto, &root)
        else:
            compare_plans(&seen.four_a_four, &root)
    return findings(&root, seen.turn.players)
