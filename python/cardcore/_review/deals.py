"""Reviewed deals, and what both the terminal and the page say of them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cardcore._bindings.state import State
from cardcore._review import Choice, Judged
from cardcore.phase import Phase


@dataclass
class ReviewedDeal:
    place: int  # in its file or match, from 1
    state: State
    judged: list[Judged] = field(default_factory=list)


class SeatTotal(NamedTuple):
    seat: int
    choices: int
    loss: float
    error: float


def worst_of(deals: Iterable[ReviewedDeal], count: int) -> list[tuple[ReviewedDeal, Choice]]:
    lossy = [(deal, choice) for deal in deals for choice, _ in deal.judged if choice.loss >= 0.01]
    return sorted(lossy, key=lambda pair: -pair[1].loss)[:count]


def totals_of(deals: Sequence[ReviewedDeal]) -> list[SeatTotal]:
    by_seat: dict[int, list[Choice]] = {}
    for deal in deals:
        for choice, _ in deal.judged:
            by_seat.setdefault(choice.seat, []).append(choice)
    return [
        SeatTotal(
            seat,
            len(choices),
            sum(choice.loss for choice in choices),
            math.hypot(*(choice.error for choice in choices)),
        )
        for seat, choices in sorted(by_seat.items())
    ]


def stage_of(before: State) -> str:
    """Where in its deal a move comes, such as "trick 5"."""
    if before.phase == Phase.PLAY and before.game._has_tricks:
        return f"trick {sum(before.tricks_won) + 1}"
    if before.phase == Phase.PLAY:
        return "lead" if before.to_beat is None else f"on {before.game.move_name(before.to_beat)}"
    return "call" if before.phase == Phase.DOUBLE else str(before.phase)


def with_error(loss: float, error: float, ascii_only: bool = False) -> str:
    sign = "+-" if ascii_only else "±"
    return f"{loss:.2f}" + ("" if math.isnan(error) else f" {sign} {error:.2f}")
