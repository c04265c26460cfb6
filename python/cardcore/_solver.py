"""Double-dummy values: the exact values of positions with all cards known."""

from dataclasses import dataclass
from typing import SupportsIndex

from cardcore._bindings import solver
from cardcore._bindings.state import State
from cardcore._bindings.threads import call_on_large_stack
from cardcore.errors import quote


@dataclass(frozen=True)
class Solution:
    """What `solve` found. Values are returns, as in `State.returns`, of the seat solved for.

    `value` is that of the position, and `move_values` has that of each legal move, whoever is to
    move. `nodes` counts the positions searched.
    """

    value: float
    move_values: dict[int, float]
    nodes: int


def solve(
    state: State, seat: SupportsIndex | None = None, max_nodes: SupportsIndex | None = None
) -> Solution:
    """Find the return that a seat can force when all cards are known.

    Its partner helps, and every other seat plays against it. `seat` is by default the mover, so a
    finished deal needs one. A search that needs more than `max_nodes` raises `SearchLimit`.
    """
    if not isinstance(state, State):
        raise TypeError(
            f"state must be a State, with all cards known, not {quote(state)}; "
            "to solve a view, sample it first"
        )
    state = state.clone()
    if seat is None and state.is_over:
        raise ValueError("the deal is over, so there is no mover: say which seat to solve for")
    hero = state.player if seat is None else seat
    return Solution(*call_on_large_stack(solver.solve, state, hero, max_nodes))
