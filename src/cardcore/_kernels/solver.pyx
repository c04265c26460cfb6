"""Exact values with all cards known: alpha-beta, as a series of yes-or-no searches."""

from libc.stdint cimport INT16_MAX, INT16_MIN, uint64_t

cimport cardcore.games.bounds as solving
cimport cardcore.games.rules as rules
from cardcore._kernels.solver_table cimport Solution, Solving
from cardcore.base.bits cimport highest_bit
from cardcore.base.interrupt cimport count_step
from cardcore.base.moveset cimport MAX_MOVES, MoveSet, count_moves, has_move, nth_move, pop_move
from cardcore.games.position cimport Position
from cardcore.parts.bounds cimport Bounds, Key
from cardcore.search.transposition cimport (
    NO_CHOICE,
    Entry,
    Transpositions,
    close_transpositions,
    open_transpositions,
    recall,
    remember,
)
from cardcore.search.values cimport final_value

from cardcore.errors import SearchLimit

ctypedef Solving KernelTable

cdef enum:
    FAILED = -100000  # no value: an exception is set
    UNBOUNDED = 10000
    TRY_FIRST = 2000

cdef struct Solver:
    Transpositions known
    uint64_t nodes
    uint64_t max_nodes
    int steps
    int hero


cdef inline int count_node(Solver* solver) except -1 nogil:
    solver.nodes += 1
    if solver.nodes > solver.max_nodes:
        return give_up(solver.max_nodes)
    return count_step(&solver.steps)


cdef int give_up(uint64_t max_nodes) except -1 with gil:
    raise SearchLimit(f"the position is not solved within max_nodes={max_nodes:,}")


cdef inline int take_best(int* ranked, int count) noexcept nogil:
    """Remove and return the greatest of the first `count`."""
    cdef int best = ranked[count - 1]
    cdef int index, other
    for index in range(count - 1):
        other = ranked[index]
        ranked[index] = min(best, other)
        best = max(best, other)
    return best


cdef inline int try_moves(
    Solver* solver, const Position* position, MoveSet moves, int goal, int* choice
) except FAILED nogil:
    """Search the moves, `choice` first, until one settles the goal. That one becomes `choice`."""
    cdef int ranked[MAX_MOVES]
    cdef bint is_for_hero = solving.is_for_hero(position, solver.hero)
    cdef int best = -UNBOUNDED if is_for_hero else UNBOUNDED
    cdef int count = count_moves(&moves)
    cdef Position child
    cdef int place, move, order, value, taken
    for place in range(count):
        move = pop_move(&moves)
        order = TRY_FIRST if place == choice[0] else solving.move_order(position, solver.hero, move)
        ranked[place] = (order + TRY_FIRST) << 16 | place << 8 | move
    while count:
        taken = take_best(ranked, count)
        count -= 1
        child = position[0]
        rules.play(&child, taken & 255)
        value = search(solver, &child, goal)
        if (value >= goal) == is_for_hero:
            choice[0] = taken >> 8 & 255
            return value
        best = max(best, value) if is_for_hero else min(best, value)
    return best


cdef int search(Solver* solver, Position* position, int goal) except FAILED nogil:
    """Find whether the hero can force `goal`. Forced moves are made in `position` itself.

    A result of `goal` or more is a lower bound on the value, and any other an upper bound.
    """
    cdef int choice = NO_CHOICE
    cdef uint64_t nodes_before
    cdef MoveSet moves
    cdef Bounds bounds
    cdef Entry entry
    cdef Key key
    cdef int value
    while True:
        count_node(solver)
        if rules.is_over(position):
            return final_value(position, solver.hero)
        if solving.has_key(position):
            bounds = solving.bounds(position, solver.hero)
            if bounds.least >= goal:
                return bounds.least
            if bounds.most < goal:
                return bounds.most
        moves = rules.distinct_moves(position)
        if count_moves(&moves) > 1:
            break
        rules.play(position, nth_move(&moves, 0))
    if not solving.has_key(position):
        return try_moves(solver, position, moves, goal, &choice)

    key = solving.key(position)
    entry = recall(&solver.known, &key)
    if entry.least + bounds.banked >= goal:
        return entry.least + bounds.banked
    if entry.most + bounds.banked < goal:
        return entry.most + bounds.banked
    choice = entry.choice
    nodes_before = solver.nodes
    value = try_moves(solver, position, moves, goal, &choice)
    if value >= goal:
        entry.least = value - bounds.banked
    else:
        entry.most = value - bounds.banked
    entry.choice = choice
    entry.effort = max(entry.effort, 1 + highest_bit(solver.nodes - nodes_before))
    remember(&solver.known, &entry)
    return value


cdef int value_of(Solver* solver, const Position* position, int guess) except FAILED nogil:
    """Close in on the value: each search asks for just more, or less, than the last one found."""
    cdef int least = INT16_MIN
    cdef int most = INT16_MAX
    cdef int goal = guess
    cdef Position copy
    cdef int bound
    while least < most:
        copy = position[0]
        bound = search(solver, &copy, goal)
        if bound >= goal:
            least = bound
            goal = bound + 1
        else:
            most = bound
            goal = bound
    return least


cdef int value_moves(
    Solver* solver, const Position* position, int* move_values
) except FAILED nogil:
    """Fill in the value of each legal move, and return that of the position."""
    cdef MoveSet legal = rules.legal_moves(position)
    cdef MoveSet distinct = rules.distinct_moves(position)
    cdef int sign = 1 if solving.is_for_hero(position, solver.hero) else -1
    cdef int best = -UNBOUNDED
    cdef int value = 0
    cdef int move = pop_move(&legal)
    cdef Position child
    count_node(solver)
    if rules.is_over(position):
        return final_value(position, solver.hero)
    while move >= 0:
        # A move that is not distinct is worth the same as the legal move below it.
        if has_move(&distinct, move):
            child = position[0]
            rules.play(&child, move)
            value = value_of(solver, &child, value)
        move_values[move] = value
        best = max(best, sign * value)
        move = pop_move(&legal)
    return sign * best


cdef int solve(const Position* position, int hero, Solution* solution) except -1 nogil:
    cdef Solver solver
    solver.hero = hero
    solver.max_nodes = solution.max_nodes
    solver.nodes = 0
    solver.steps = 0
    if not open_transpositions(&solver.known):
        with gil:
            raise MemoryError("there is no memory for the solver's positions")
    try:
        solution.value = value_moves(&solver, position, solution.move_values)
    finally:
        close_transpositions(&solver.known)
    solution.nodes = solver.nodes
    return 0


include "instances/solver.pxi"
