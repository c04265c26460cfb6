"""Runs the double-dummy solver for Python."""

from libc.stdint cimport INT64_MAX

from cardcore._bindings.arguments cimport read_int
from cardcore._bindings.cpu cimport kernel_vtable
from cardcore._bindings.engine cimport read_seat
from cardcore._bindings.public_state cimport snapshot
from cardcore._bindings.state cimport State
from cardcore.base.moveset cimport MAX_MOVES, MoveSet, has_move
from cardcore.games.history cimport History
from cardcore.games.position cimport AnyPosition
from cardcore.solver.vtable cimport Solution, Solving


def solve(State state not None, seat, max_nodes):
    """Return the seat's value, the value of each legal move, and the nodes searched."""
    cdef int hero = read_seat(state.engine, seat)
    cdef Solution solution
    solution.max_nodes = read_int(max_nodes, "max_nodes", 0, INT64_MAX)
    cdef const History* history = snapshot(state)
    cdef AnyPosition position = history.position
    cdef MoveSet legal = history.legal
    cdef const Solving* kernel = <const Solving*>kernel_vtable("solver", position.turn.kind)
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
