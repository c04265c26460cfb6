"""Reviewed deals, and what both the terminal and the page say of them."""

import math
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


class Summary:
    """The costliest moves and each seat's total, in memory that does not grow with the deals."""

    def __init__(self, most_listed: int) -> None:
        self.deals = 0
        self.worst: list[tuple[ReviewedDeal, Choice]] = []
        self._most_listed = most_listed
        self._totals: dict[int, SeatTotal] = {}

    def add(self, deal: ReviewedDeal) -> None:
        self.deals += 1
        for choice, _, signed_loss, its_error in deal.judged:
            seat, count, loss, error = self._totals.get(choice.seat, (choice.seat, 0, 0.0, 0.0))
            self._totals[seat] = SeatTotal(
                seat, count + 1, loss + signed_loss, math.hypot(error, its_error)
            )
        self.worst += [(deal, choice) for choice, *_ in deal.judged if choice.loss >= 0.01]
        self.worst.sort(key=lambda pair: -pair[1].loss)
        del self.worst[self._most_listed :]

    @property
    def totals(self) -> list[SeatTotal]:
        return sorted(self._totals.values())


def stage_of(before: State) -> str:
    """Where in its deal a move comes, such as "trick 5"."""
    if before.phase == Phase.PLAY and before.game._has_tricks:
        return f"trick {sum(before.tricks_won) + 1}"
    if before.phase == Phase.PLAY:
        return "lead" if before.to_beat is None else f"on {before.game.move_name(before.to_beat)}"
    return "call" if before.phase == Phase.DOUBLE else str(before.phase)


def with_error(loss: float, error: float, ascii_only: bool = False) -> str:
    sign = "+-" if ascii_only else "±"
    return f"{loss:.2f} {sign} {error:.2f}"
