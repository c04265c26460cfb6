"""The double-dummy solver's driver: MTD(f), a series of the null-window searches of alpha_beta.pxi.

Each search raises the lower bound on the value or lowers the upper one, and the next asks for just
more, or just less, than it found. So the bounds hold wherever the series stops.
"""

from libc.math cimport floor
from libc.stdlib cimport free, malloc

from cardcore.base.moveset cimport MAX_LENGTH, has_move
from cardcore.solver.transposition_table cimport close_table, open_table
from cardcore.solver.vtable cimport NO_FAILURE, OUT_OF_MEMORY, Solving

ctypedef Solving KernelVTable


cdef int value_at_most(double limit, int players) noexcept nogil:
    """The greatest value whose return is `limit` or less, as a caller would compare them."""
    cdef int value = <int>floor(min(max(limit * players, -UNBOUNDED), UNBOUNDED)) + 1
    while value > -UNBOUNDED and value / <double>players > limit:
        value -= 1
    return value


cdef inline Range first_bounds(const Position* position, int hero) noexcept nogil:
    cdef Bounds bounds
    if rules.is_over(position):
        bounds.least = bounds.most = final_value(position, hero)
    else:
        bounds = solving.bounds(position, hero, -UNBOUNDED)
    return Range(bounds.least, bounds.most)


cdef Range mtdf(Solver* solver, const Position* position, int goal, Range window) noexcept nogil:
    """Bounds that meet, or else show that the value is not strictly inside the window."""
    cdef Range values = first_bounds(position, solver.hero)
    cdef Position copy
    cdef Mask win_ranks = 0
    cdef int bound
    while window.least < values.most and values.least < min(values.most, window.most):
        goal = min(max(goal, values.least + 1, window.least + 1), values.most, window.most)
        copy = position[0]
        bound = search(solver, solver.plies, &copy, goal, &win_ranks)
        if solver.query.failure:
            break
        if bound >= goal:
            values.least = bound
        else:
            values.most = bound
        goal = bound
    return values


cdef Range value_moves(Solver* solver, const Position* position, int* move_values) noexcept nogil:
    """Fill in the value of each legal move, and return that of the position."""
    cdef MoveSet legal = rules.legal_moves(position)
    cdef MoveSet distinct = rules.distinct_moves(position)
    cdef int sign = 1 if solving.is_for_hero(position, solver.hero) else -1
    cdef int best = -UNBOUNDED
    cdef int value = 0
    cdef int move = pop_move(&legal)
    cdef Position child
    if count_node(solver) or rules.is_over(position):
        return first_bounds(position, solver.hero)
    while move >= 0:
        # A move that is not distinct is worth the same as the legal move below it.
        if has_move(&distinct, move):
            child = position[0]
            rules.play(&child, move)
            value = mtdf(solver, &child, value, Range(-UNBOUNDED, UNBOUNDED)).least
        move_values[move] = value
        best = max(best, sign * value)
        move = pop_move(&legal)
    return Range(sign * best, sign * best)


cdef void solve(const Position* position, Query* query) noexcept nogil:
    cdef int players = rules.num_players(position)
    cdef Range window = Range(
        value_at_most(query.low, players), -value_at_most(-query.high, players)
    )
    cdef Range values
    cdef Solver solver
    solver.query, solver.hero, solver.nodes = query, query.hero, 0
    solver.next_poll = min(<uint64_t>NODES_BETWEEN_POLLS, query.max_nodes)
    solver.plies = <Ply*>malloc(MAX_LENGTH * sizeof(Ply))
    query.failure = NO_FAILURE
    if not open_table(&solver.table) or solver.plies == NULL:
        query.failure = OUT_OF_MEMORY
        values = first_bounds(position, query.hero)
    elif query.move_values == NULL:
        values = mtdf(&solver, position, 0, window)
    else:
        values = value_moves(&solver, position, query.move_values)
    close_table(&solver.table)
    free(solver.plies)
    query.low, query.high = values.least / <double>players, values.most / <double>players
    query.nodes = solver.nodes
