"""Positions of Quinto."""

from typing import Any

from cardcore._bindings.arguments import whole_number
from cardcore._bindings.cardset import CardSet
from cardcore._bindings.state import State
from cardcore._games.positions.reader import NOBODY, Facts, Setup
from cardcore._games.positions.tricks import TrickReader
from cardcore.errors import quote

_TRICK_VALUES = (5, 10, 20)
_TEAMS = range(2)
# More than a team's points. The points of both teams, (a, b), are numbered a * _ROW + b.
_ROW = 256


class QuintoReader(TrickReader):
    game: Any  # a Quinto, whose module imports this one
    first_leader_place = 1

    def read(
        self,
        *,
        trick_value: object = None,
        doubler: object = None,
        redoubler: object = None,
        **more: Any,
    ) -> State:
        self._calls = self._read_calls(trick_value, doubler, redoubler)
        return super().read(**more)

    @classmethod
    def facts(cls, start: State, setup: Setup) -> Facts:
        value, doubler, redoubler, _ = setup.details
        calls = {"trick_value": value, "doubler": doubler, "redoubler": redoubler}
        made = {name: item for name, item in calls.items() if item != NOBODY and value > 5}
        return super().facts(start, setup) | made

    def settle(self, points: list[int] | None) -> tuple[list[int], list[int], list[int]]:
        if (won := self.won) is None:
            raise ValueError("tricks_won is needed, since tricks score")
        if self.taken is not None:
            self.check_room([self.tricks_for(len(cards)) for cards in self.taken], won)
            own = [self._points_of(seat, cards) for seat, cards in enumerate(self.taken)]
            points = 2 * [sum(own[team::2]) for team in _TEAMS]
        possible = self._possible_points(won)
        if points is None:
            if possible.bit_count() > 1:
                raise ValueError(
                    "which quints were made? Give the cards of each seat's in taken, or the points"
                )
            points = 2 * list(divmod(possible.bit_length() - 1, _ROW))
        if points[:2] != points[2:]:
            raise ValueError(f"partners must have equal points, not {points}")
        if not possible >> points[0] * _ROW + points[1] & 1:
            gone = ", ".join(map(str, self._quints(self.in_finished_tricks))) or "none"
            raise ValueError(
                f"the teams cannot have {points[0]} and {points[1]} points, with these tricks won "
                f"and the cards of these quints gone: {gone}"
            )
        for team in _TEAMS:
            if points[team] and self.totals[team] + points[team] >= self.game.target:
                raise ValueError(f"the deal is over: seat {team}'s team has reached the target")
        return won, points, self._calls

    def _read_calls(self, value: object, doubler: object, redoubler: object) -> list[int]:
        first = NOBODY if doubler is None else self.seat(doubler, "doubler")
        second = NOBODY if redoubler is None else self.seat(redoubler, "redoubler")
        least = 20 if second != NOBODY else 10 if first != NOBODY else 5
        worth = least if value is None else whole_number(value, "trick_value")
        if worth not in _TRICK_VALUES:
            raise ValueError(f"trick_value must be 5, 10 or 20, not {quote(worth)}")
        if worth < least:
            raise ValueError(f"after these calls a trick is worth {least}, not {worth}")
        if worth > 5 and not self.game.doubling:
            raise ValueError("a trick is worth 5: this game has no doubling")
        if NOBODY not in (first, second) and (first - second) % 2 == 0:
            raise ValueError(f"only an opponent can redouble seat {first}, not seat {second}")
        return [worth, first, second]

    def _quints(self, cards: CardSet) -> list[CardSet]:
        shapes = ("2{0} 3{0}", "4{0} A{0}", "5{0}")[: 2 + self.game.fives]
        names = [shape.format(suit) for suit in "SCDH" for shape in shapes]
        quints = map(self.game.cards, names + ["BJ"] * self.game.joker)
        return [quint for quint in quints if quint <= cards]

    def _points_of(self, seat: int, cards: CardSet) -> int:
        if rest := cards - self.game.cards(sum(map(int, self._quints(cards)))):
            raise ValueError(
                f"taken[{seat}] has {rest}, of no quint: since two cards score only in one trick, "
                "give just the cards that did"
            )
        return int(self.game._points_in(cards))

    def _possible_points(self, won: list[int]) -> int:
        """A bit for each way. One card that is a quint has scored, but two may not have met."""
        steps = [step for team, step in enumerate((_ROW, 1)) if any(won[team::2])]
        possible = 1
        for quint in self._quints(self.in_finished_tricks):
            before, possible = possible, possible if len(quint) == 2 else 0
            for step in steps:
                possible |= before << step * self.game._points_in(quint)
        return possible
