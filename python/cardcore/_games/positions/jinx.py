"""Positions of Jinx Hearts."""

from typing import Any

from cardcore._bindings.state import State
from cardcore._games.positions.penalties import PenaltyReader
from cardcore._games.positions.reader import NOBODY, Facts, Setup


class JinxReader(PenaltyReader):
    game: Any  # a JinxHearts, whose module imports this one
    first_leader_place = 0

    def read(self, *, first_winner: object = None, **more: Any) -> State:
        self._first = NOBODY if first_winner is None else self.seat(first_winner, "first_winner")
        return super().read(**more)

    @classmethod
    def facts(cls, start: State, setup: Setup) -> Facts:
        first = {} if setup.details[0] == NOBODY else {"first_winner": setup.details[0]}
        return super().facts(start, setup) | first

    def settle(self, points: list[int] | None) -> tuple[list[int], list[int], list[int]]:
        points = self.share_points(points, "6*" if self.game.jinx == "extra" else self.game.jinx, 6)
        first = self._first
        if first != NOBODY and self.won and first not in self._can_be_first(self.won):
            raise ValueError(
                f"seat {first} cannot have won the first trick, "
                f"if the tricks won are {self.won} and seat {self.leader} leads"
            )
        won = self.share_tricks(
            points,
            more_cards=self.all_to(NOBODY, 0),
            at_least=self.all_to(first, self._tricks_if_first(first)),
            none_matters=False,
        )
        if first == NOBODY and self.finished:
            first, *others = self._can_be_first(won)
            if self.game._face_down_size and (others or self.won is None):
                raise ValueError("first_winner is needed, since it takes the face-down cards")
        return won, points, [first]

    def _tricks_if_first(self, seat: int) -> int:
        """The leader won the last trick too."""
        return 2 if seat == self.leader and self.finished > 1 else 1

    def _can_be_first(self, won: list[int]) -> list[int]:
        return [seat for seat in self.seats if won[seat] >= self._tricks_if_first(seat)]
