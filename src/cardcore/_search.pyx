"""Runs the searches for Python."""

from libc.stdint cimport INT64_MAX

from cardcore._cpu cimport kernel_table
from cardcore._kernels.solver_table cimport Solution, Solving
from cardcore._state cimport State
from cardcore.base.moveset cimport MAX_MOVES, MoveSet, has_move
from cardcore.cpython._arguments cimport read_int
from cardcore.cpython._engine cimport read_seat
from cardcore.games.position cimport AnyPosition


def solve(State state not None, seat, max_nodes):
    """Return the seat's value, the value of each legal move, and the nodes searched."""
    cdef int hero = read_seat(state.engine, seat)
    cdef Solution solution
    solution.max_nodes = read_int(max_nodes, "max_nodes", 0, INT64_MAX)
    cdef AnyPosition position = state.so_far.position
    cdef MoveSet legal = state.so_far.legal
    cdef const Solving* kernel = <const Solving*>kernel_table("solver", position.turn.kind)
    cdef double players = position.turn.players
    cdef int move
    with nogil:
        kernel.solve(&position, hero, &solution)
    move_values = {
        move: solution.move_values[move] / players
        for move in range(MAX_MOVES)
        if has_move(&legal, move)
    }
    return solution.value / players, move_values, solution.nodes
