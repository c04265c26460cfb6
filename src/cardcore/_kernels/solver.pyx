"""Exact values with all cards known: alpha-beta, as a series of yes-or-no searches."""

from libc.stdint cimport INT16_MAX, INT16_MIN, INT64_MAX, uint64_t

cimport cardcore.search.solving.generic as solving
from cardcore.cpython._arguments cimport read_int
from cardcore.cpython._engine cimport read_seat
from cardcore._state cimport State
from cardcore.bits cimport highest_bit
from cardcore.interrupt cimport count_step
from cardcore.moveset cimport MAX_MOVES, MoveSet, count_moves, has_move, nth_move, pop_move
from cardcore.rules cimport generic as rules
from cardcore.rules.generic cimport AnyPosition, Position
from cardcore.rules.turn cimport KIND_HEARTS, KIND_JINX, KIND_QUINTO
from cardcore.search.solving.memo cimport (
    NO_CHOICE,
    Entry,
    Key,
    Memo,
    close_memo,
    open_memo,
    recall,
    remember,
)
from cardcore.search.solving.outlook cimport Outlook
from cardcore.search.values cimport final_value

from cardcore.errors import SearchLimit

cdef enum:
    FAILED = -100000  # no value: an exception is set
    UNBOUNDED = 10000
    TRY_FIRST = 2000

cdef struct Solver:
    Memo memo
    uint64_t nodes
    uint64_t max_nodes
    int steps
    int hero
    int move_values[MAX_MOVES]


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
    cdef int place, move, promise, value, taken
    for place in range(count):
        move = pop_move(&moves)
        promise = TRY_FIRST if place == choice[0] else solving.promise(position, solver.hero, move)
        ranked[place] = (promise + TRY_FIRST) << 16 | place << 8 | move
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
    cdef Outlook outlook
    cdef Entry entry
    cdef Key key
    cdef int value
    while True:
        count_node(solver)
        if rules.is_over(position):
            return final_value(position, solver.hero)
        if solving.has_key(position):
            outlook = solving.outlook(position, solver.hero)
            if outlook.least >= goal:
                return outlook.least
            if outlook.most < goal:
                return outlook.most
        moves = rules.distinct_moves(position)
        if count_moves(&moves) > 1:
            break
        rules.play(position, nth_move(&moves, 0))
    if not solving.has_key(position):
        return try_moves(solver, position, moves, goal, &choice)

    key = solving.key(position)
    entry = recall(&solver.memo, &key)
    if entry.least + outlook.banked >= goal:
        return entry.least + outlook.banked
    if entry.most + outlook.banked < goal:
        return entry.most + outlook.banked
    choice = entry.choice
    nodes_before = solver.nodes
    value = try_moves(solver, position, moves, goal, &choice)
    if value >= goal:
        entry.least = value - outlook.banked
    else:
        entry.most = value - outlook.banked
    entry.choice = choice
    entry.effort = max(entry.effort, 1 + highest_bit(solver.nodes - nodes_before))
    remember(&solver.memo, &entry)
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


cdef int value_moves(Solver* solver, const Position* position) except FAILED nogil:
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
        solver.move_values[move] = value
        best = max(best, sign * value)
        move = pop_move(&legal)
    return sign * best


cdef int value_any_game(Solver* solver, AnyPosition* position) except FAILED nogil:
    if position.turn.kind == KIND_HEARTS:
        return value_moves(solver, &position.hearts)
    elif position.turn.kind == KIND_JINX:
        return value_moves(solver, &position.jinx)
    elif position.turn.kind == KIND_QUINTO:
        return value_moves(solver, &position.quinto)
    else:
        return value_moves(solver, &position.four_a_four)


def solve(State state not None, seat, max_nodes):
    """Return the seat's value, the value of each legal move, and the nodes searched."""
    cdef Solver solver
    solver.hero = read_seat(state.engine, seat)
    solver.max_nodes = read_int(max_nodes, "max_nodes", 0, INT64_MAX)
    solver.nodes = 0
    solver.steps = 0
    cdef AnyPosition position = state.course.position
    cdef MoveSet legal = state.course.legal
    cdef double players = position.turn.players
    cdef int value, move
    if not open_memo(&solver.memo):
        raise MemoryError("there is no memory for the solver's table")
    try:
        with nogil:
            value = value_any_game(&solver, &position)
    finally:
        close_memo(&solver.memo)
    move_values = {
        move: solver.move_values[move] / players
        for move in range(MAX_MOVES)
        if has_move(&legal, move)
    }
    return value / players, move_values, solver.nodes
